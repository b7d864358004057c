//! Plays one bot through run after run, from a new character on, alone with a server's bots.

use std::collections::{BTreeMap, BTreeSet};

use gloam_bots::{Personality, camp_action};
use gloam_rules::taming::{CampAction, Key, Monster, Origin, Profile, Rules, RunReport};
use gloam_rules::units::secs;
use gloam_rules::{SeededRng, seeded};

use crate::run_log::RunLog;
use crate::simulator::{Person, PlayStyle, Simulator};

const WANTED_LEVEL: u8 = 20;
/// The time spent on the results, in camp and in the queue.
const BETWEEN_RUNS_TICKS: u32 = secs(45);
pub const HOUR_TICKS: u32 = secs(3600);

pub struct Career {
    pub seed: u64,
    pub runs: Vec<CareerRun>,
    /// The character before its first run.
    first_profile: Profile,
    /// The moves that the character's monsters have known, by the first form of each one's line.
    moves_known: BTreeMap<Key, BTreeSet<Key>>,
    rng: SeededRng,
}

pub struct CareerRun {
    pub log: RunLog,
    /// The career's time when the bot was ready for its next run.
    pub ended_at_tick: u32,
    /// Whether the run, or the camp after it, brought the career a species, a form, a move, a kind
    /// of item, a badge or a cosmetic for the first time. Purchases do not count.
    pub has_first: bool,
    pub has_first_besides_a_move: bool,
    /// Whether the bot had the badges and the gold for the best chain as it came into camp.
    pub could_buy_best_chain: bool,
    /// The character, ready for its next run.
    pub profile: Profile,
}

impl Career {
    /// Plays until the character has reached the ending, or for `longest_ticks`.
    pub fn to_the_ending(simulator: &Simulator, seed: u64, longest_ticks: u32) -> Self {
        let mut career = Self::begin(simulator, seed);
        while career.ticks() < longest_ticks
            && !career.profile().journal.has_reached_ending(&simulator.content)
        {
            career.play_run(career.profile().clone(), simulator);
        }
        career
    }

    /// Plays until the starter that leads the team has extracted at level 20, or for
    /// `longest_ticks`. If the team is lost, the clock runs on, and a new starter leads the next.
    pub fn to_level_20(simulator: &Simulator, seed: u64, longest_ticks: u32) -> Self {
        let mut career = Self::begin(simulator, seed);
        let is_first = |monster: &Monster| monster.history.origin == Origin::Chosen;
        while career.ticks() < longest_ticks {
            let mut profile = career.profile().clone();
            match profile.team.iter().position(is_first) {
                Some(place) if profile.team[place].level >= WANTED_LEVEL => break,
                Some(place) => profile.team[..=place].rotate_right(1),
                None => profile = with_new_starter(profile, simulator.rules(), &mut career.rng),
            }
            career.play_run(profile, simulator);
        }
        career
    }

    pub fn ticks(&self) -> u32 {
        self.runs.last().map_or(0, |run| run.ended_at_tick)
    }

    /// The time at the end of the first run that meets a test, or the career's length if none does.
    pub fn ticks_until(&self, is_met: impl Fn(&CareerRun) -> bool) -> u32 {
        self.runs.iter().find(|run| is_met(run)).map_or(self.ticks(), |run| run.ended_at_tick)
    }

    /// The character as it set out on the run with this index.
    pub fn profile_before(&self, run: usize) -> &Profile {
        self.runs[..run].last().map_or(&self.first_profile, |run| &run.profile)
    }

    fn profile(&self) -> &Profile {
        self.profile_before(self.runs.len())
    }

    fn begin(simulator: &Simulator, seed: u64) -> Self {
        let rules = simulator.rules();
        let mut rng = seeded(seed);
        let first_profile = after_camp(Profile::new(rules, &mut rng), rules);
        let mut moves_known = BTreeMap::new();
        note_moves(&mut moves_known, first_profile.monsters(), rules);
        Self { seed, runs: Vec::new(), first_profile, moves_known, rng }
    }

    fn play_run(&mut self, profile: Profile, simulator: &Simulator) {
        let rules = simulator.rules();
        let species_before = profile.species_owned();
        let team_before = Vec::from_iter(profile.team.iter().map(|monster| monster.id));
        let mut people = [Person { style: PlayStyle::Collector(Personality::STEADY), profile }];
        let log = simulator.play(&mut people, &mut self.rng).remove(0);
        let [Person { profile, .. }] = people;
        let could_buy_best_chain = can_buy_best_chain(&profile, rules);
        let profile = after_camp(profile, rules);

        // Only what a monster learns counts, and not what a catch happens to know.
        let was_in_team = |monster: &&Monster| team_before.contains(&monster.id);
        let veterans = profile.monsters().filter(was_in_team);
        let has_new_move = note_moves(&mut self.moves_known, veterans, rules);
        note_moves(&mut self.moves_known, profile.monsters(), rules);
        // An evolution into a new form adds a species.
        let has_first_besides_a_move = profile.species_owned() > species_before
            || log.report.as_ref().is_some_and(has_new_item_badge_or_cosmetic);
        let has_first = has_first_besides_a_move || has_new_move;
        let ended_at_tick = self.ticks() + log.ticks + BETWEEN_RUNS_TICKS;
        self.runs.push(CareerRun {
            log,
            ended_at_tick,
            has_first,
            has_first_besides_a_move,
            could_buy_best_chain,
            profile,
        });
    }
}

fn after_camp(mut profile: Profile, rules: Rules) -> Profile {
    while let Some(action) = camp_action(&profile, rules) {
        profile = action.apply(&profile, rules).expect("a bot asks only for what is legal");
    }
    profile
}

/// Puts a level 1 starter at the head of the team, and sends the team's last monster to the vault.
fn with_new_starter(mut profile: Profile, rules: Rules, rng: &mut SeededRng) -> Profile {
    let mut starter = Profile::new(rules, rng).team.remove(0);
    profile.last_id += 1;
    starter.id.0 = profile.last_id;
    starter.history.origin = Origin::Chosen;
    profile.vault.extend(profile.team.pop());
    profile.team.insert(0, starter);
    after_camp(profile, rules)
}

fn can_buy_best_chain(profile: &Profile, rules: Rules) -> bool {
    let sold = rules.content.chains.iter().filter(|kind| kind.gold.is_some());
    let Some(best) = sold.max_by_key(|kind| kind.tier) else { return false };
    let buyer =
        Profile { purse: profile.purse, journal: profile.journal.clone(), ..Profile::default() };
    CampAction::Buy { kind: best.key.clone() }.apply(&buyer, rules).is_ok()
}

/// Adds these monsters' moves to those of their lines, and returns whether any was new to its line.
fn note_moves<'a>(
    moves_known: &mut BTreeMap<Key, BTreeSet<Key>>,
    monsters: impl Iterator<Item = &'a Monster>,
    rules: Rules,
) -> bool {
    let mut has_new_move = false;
    for monster in monsters {
        let Some(first_form) = rules.content.forms_of(&monster.species).last() else { continue };
        let of_line = moves_known.entry(first_form.key.clone()).or_default();
        for key in monster.known_moves(rules.content) {
            has_new_move |= of_line.insert(key.clone());
        }
    }
    has_new_move
}

fn has_new_item_badge_or_cosmetic(report: &RunReport) -> bool {
    let achievements = &report.achievements;
    [&achievements.new_items, &achievements.badges, &achievements.new_cosmetics]
        .iter()
        .any(|keys| !keys.is_empty())
}
