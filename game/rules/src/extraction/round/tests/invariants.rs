//! Checks invariants over whole rounds of players who act at random, on links that stall.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;

use super::*;
use crate::extraction::player::Activity;
use crate::stalls::{Pace, Stalls};
use crate::{MAX_SEATS, SeededRng};

/// A short round in a small, crowded cave, so that every kind of encounter happens.
struct Brawl {
    round: Round,
    rng: SeededRng,
    inputs: [Input; MAX_SEATS],
    stalls: Stalls,
    /// Each player's profile, which is taken out when their run ends.
    profiles: Vec<Option<Profile>>,
    fights: Vec<Option<FightView>>,
    duellists: BTreeSet<Vec<Seat>>,
    /// Counts catches, to check that every monster that is gone from the cave was beaten or caught.
    catches: usize,
    /// Each lure adds a monster to the cave.
    lures_used: u16,
    has_shared_a_fight: bool,
    ends: BTreeSet<RunEnd>,
}

impl Brawl {
    const MONSTERS: u16 = 60;

    fn new(seed: u64) -> Self {
        let mut tuning =
            Tuning::default().with_round_seconds(60).unwrap().with_map_tiles(32).unwrap();
        tuning.wild.monsters = Self::MONSTERS;
        tuning.wild.middle_highest_level = 8;
        tuning.round.portal_interval_ticks = secs(10);
        // In some rounds the storm is slow, so that the clock ends some runs.
        tuning.round.danger_fill_ticks = secs(if seed.is_multiple_of(3) { 30 } else { 3 });
        tuning.taming.camp.vault_size = 2;
        let rules = Rules::new(&tuning, &CONTENT);
        let mut rng = seeded(seed);
        let profiles: Vec<Profile> = (0..MAX_SEATS).map(|_| veteran(rules, &mut rng)).collect();
        // The first half of the players are in parties of four.
        let parties = (0..).map(|seat| Seat(if seat < 8 { seat / 4 * 4 } else { seat }));
        let entrants =
            parties.zip(profiles.iter().map(|profile| Expedition::begin(profile, rules))).collect();
        let map = Arc::new(Map::generate(seed, &tuning));
        Self {
            round: Round::with_parties(map, Arc::new(tuning), CONTENT.clone(), seed, entrants),
            rng,
            inputs: Default::default(),
            stalls: Stalls::new(seed),
            profiles: profiles.into_iter().map(Some).collect(),
            fights: vec![None; MAX_SEATS],
            duellists: BTreeSet::new(),
            catches: 0,
            lures_used: 0,
            has_shared_a_fight: false,
            ends: BTreeSet::new(),
        }
    }

    fn play(mut self) -> Self {
        for _ in 0..self.round.context.tuning.round.length_ticks {
            self.round.seats().for_each(|seat| self.misbehave(seat));
            let before = PublishedState::of(&self.round);
            let steps = self.stalls.deliver(&self.inputs);
            self.round.advance(|seat| &steps[seat.index()], &mut BuiltIn, |_| false);
            PublishedState::of(&self.round).check_follows(&before, &self.round.context.tuning);
            for event in self.round.drain_events().collect::<Vec<_>>() {
                self.receive(event);
            }
            check_state(&self.round);
        }
        assert!(self.profiles.iter().all(Option::is_none), "every run ends");
        assert!(self.round.encounters.is_empty(), "every fight ends");
        let survivors = self.round.wilds.near(Vec2::ZERO, px(9000)).count();
        let landmark = &self.round.context.tuning.landmark;
        let placed = Self::MONSTERS
            + self.lures_used
            + u16::from(landmark.hoards + landmark.geodes * landmark.geode_monsters);
        assert!(survivors + self.catches <= placed.into(), "no monster is duplicated");
        self
    }

    fn misbehave(&mut self, seat: Seat) {
        let rng = &mut self.rng;
        if rng.random_ratio(1, 15) {
            self.inputs[seat.index()] = Input {
                heading: rng.random::<bool>().then_some(Angle(rng.random())),
                sprint: rng.random(),
                aim: Angle(rng.random()),
                primary_presses: rng.random(),
                view_lag_quarter_ticks: rng.random(),
                ..Input::default()
            };
        }
        if rng.random_ratio(1, 8000) {
            self.round.leave(seat);
        }
        if rng.random_ratio(1, 4) {
            let action = any_action(self.fights[seat.index()].as_ref(), rng);
            let verdict = self.round.act(seat, action.clone());
            assert!(verdict.is_err() || self.round.outcome(seat).is_none());
            let repeated = self.round.act(seat, action.clone());
            assert!(repeated.is_err() || !matches!(action, Action::Fight { .. }));
        }
    }

    fn receive(&mut self, event: Event) {
        match event {
            Event::Notice { seat, notice } => {
                assert!(self.profiles[seat.index()].is_some(), "nothing follows a run's end");
                if let Notice::UsedItem(item) = &notice {
                    let effect = CONTENT.item_of(item).unwrap().effect;
                    self.lures_used += u16::from(matches!(effect, ItemEffect::Lure { .. }));
                }
                if let Notice::Fight(view) = notice {
                    self.receive_view(seat, *view);
                }
            }
            Event::RunEnded { seat, end, expedition } => {
                let before = self.profiles[seat.index()].take().expect("a run ends once");
                assert_eq!(end == RunEnd::Wipe, expedition.is_wiped());
                assert!(self.fights[seat.index()].is_none(), "a fight's last view has its outcome");
                check_result(&before, &expedition, end, self.round.context.rules());
                self.catches += expedition.team.len() + expedition.satchel.len();
                self.catches -= before.team.len();
                self.ends.insert(end);
            }
        }
    }

    fn receive_view(&mut self, seat: Seat, view: FightView) {
        let is_new = self.fights[seat.index()].is_none();
        self.has_shared_a_fight |= view.ally.is_some();
        assert!(
            view.other_tamer.is_none_or(|other| self.round.are_friends(seat, other) != view.duel)
        );
        let mut encounters = self.round.encounters.iter();
        if let Some(duel) =
            encounters.find(|encounter| encounter.corner_of(seat) == Some(Corner::First))
            && is_new
            && view.duel
        {
            let pair =
                self.round.seats().filter(|&other| duel.corner_of(other).is_some()).collect();
            assert!(self.duellists.insert(pair), "two players duel once");
        }
        self.fights[seat.index()] = view.outcome.is_none().then_some(view);
    }
}

/// The state that players may have been sent by the end of a tick, which later ticks must not
/// contradict.
struct PublishedState {
    paces: Vec<Pace>,
    outcomes: Vec<Option<RunEnd>>,
    chests_and_monsters: BTreeSet<ThingId>,
}

impl PublishedState {
    fn of(round: &Round) -> Self {
        let paces = round.players.iter().map(|player| Pace {
            position: player.position(),
            shown_at: player.shown().position,
            timeline: player.timeline,
        });
        let monsters = round.wilds.near(Vec2::ZERO, px(9000)).map(|(_, creature)| creature.id);
        let chests = round.chests.iter().map(|chest| chest.as_thing().id);
        Self {
            paces: paces.collect(),
            outcomes: round.seats().map(|seat| round.outcome(seat)).collect(),
            chests_and_monsters: monsters.chain(chests).collect(),
        }
    }

    fn check_follows(&self, before: &Self, tuning: &Tuning) {
        let fastest_pct = Biome::ALL.map(|biome| tuning.biomes[biome].speed_pct).into_iter().max();
        let top_speed = tuning.movement.sprint_px_per_s * fastest_pct.unwrap() / 100 + 2;
        for (pace, &before) in self.paces.iter().zip(&before.paces) {
            pace.check(before, top_speed);
        }
        let mut outcomes = before.outcomes.iter().zip(&self.outcomes);
        assert!(outcomes.all(|(then, now)| then.is_none() || then == now), "an end was undone");
        // Geodes and hoards add chests and monsters, which must have new ids.
        let mut new = self.chests_and_monsters.difference(&before.chests_and_monsters);
        assert!(new.all(|id| Some(id) > before.chests_and_monsters.last()), "one came back");
    }
}

/// A character with any size of team, some wounds and a good chain.
fn veteran(rules: Rules, rng: &mut SeededRng) -> Profile {
    let mut profile = Profile::new(rules, rng);
    profile.vault = profile.team.split_off(rng.random_range(2..=4));
    profile.team[0].wounds = rng.random_range(0..10);
    profile.chains[0] = Chain::new(profile.chains[0].id, rules.content.chain_of_tier(5).unwrap());
    profile.journal.runs = 10;
    profile.bag = (0..rng.random_range(0..=6)).map(|_| any_item(rng)).collect();
    profile
}

fn any_item(rng: &mut SeededRng) -> Key {
    CONTENT.items[rng.random_range(0..CONTENT.items.len())].key.clone()
}

/// A random action. Most are illegal or out of turn, but enough are sensible for fights to
/// progress.
fn any_action(fight: Option<&FightView>, rng: &mut SeededRng) -> Action {
    let turn = rng.random_range(0..6);
    let chain = ChainId(rng.random_range(0..10));
    let monster = MonsterId(rng.random_range(0..10));
    match (rng.random_range(0..9), fight) {
        (0, Some(view)) => Action::Fight { turn: view.turn, action: view.sensible_action() },
        (1, Some(view)) => Action::Fight { turn: view.turn, action: view.sensible_attack() },
        (2, _) => Action::Fight { turn, action: FightAction::Catch(chain) },
        (3, _) => Action::Fight { turn, action: FightAction::Swap(rng.random_range(0..9)) },
        (4, _) => Action::Fight { turn, action: FightAction::Attack(MoveChoice::LastResort) },
        (5, _) => Action::Fight { turn, action: FightAction::Flee },
        (6, _) => Action::HoldChain(chain),
        (7, _) => match rng.random_range(0..8) {
            0 => Action::DropItem(any_item(rng)),
            1 => Action::FreeCatch(monster),
            2 | 3 => Action::Lead(monster),
            _ => Action::UseItem { item: any_item(rng), patient: Some(monster) },
        },
        _ => Action::NextChain,
    }
}

fn check_state(round: &Round) {
    for player in &round.players {
        let fights =
            round.encounters.iter().filter(|encounter| encounter.corner_of(player.seat).is_some());
        let expected = usize::from(player.activity() == Activity::Fighting);
        assert_eq!(fights.count(), expected, "a player does one thing at a time");
        assert!(player.expedition.bag.len() <= round.context.tuning.taming.growth.bag_slots.into());
        assert_eq!(player.runner.held, !player.is_roaming());
        assert!(round.map().is_walkable(player.position().tile()));
    }
    for (index, creature) in round.wilds.near(Vec2::ZERO, px(9000)) {
        let fights = round
            .encounters
            .iter()
            .flat_map(|encounter| &encounter.foes)
            .filter(|&&foe| foe == index);
        let expected = usize::from(creature.mood == Mood::Fighting);
        assert_eq!(fights.count(), expected, "a monster is in one fight, or in the cave");
        assert!(round.map().is_walkable(creature.position.tile()));
    }
    let things = round.sight(Seat((round.elapsed_ticks() % 16) as u8)).things;
    assert!(things.is_sorted_by(|first, second| first.id < second.id), "ids are unique");
    let is_hidden =
        |thing: &Thing| matches!(thing.kind, ThingKind::Monster { mood: Mood::Lurking, .. });
    assert!(!things.iter().any(is_hidden), "hidden monsters stay hidden");
}

fn check_result(before: &Profile, expedition: &Expedition, end: RunEnd, rules: Rules) {
    let mut after = before.clone();
    end_run(&mut after, expedition, end, rules, &mut seeded(0));
    let ids: BTreeSet<MonsterId> = after.monsters().map(|monster| monster.id).collect();
    assert_eq!(ids.len(), after.monsters().count(), "a monster has one id and one place");
    assert!(after.vault.len() <= rules.tuning.camp.vault_size.into(), "the vault has its limit");
    if end != RunEnd::Extracted {
        assert_eq!(after.purse, before.purse.plus(expedition.loot), "a defeat earns nothing");
    }
    let healed = CampAction::Heal.apply(&after, rules).unwrap();
    assert_eq!(healed.readiness(rules), Ok(Readiness::Fit), "a character can queue again");
    assert!(!healed.chains.is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nothing_that_players_do_breaks_a_round(seed in any::<u64>().no_shrink()) {
        Brawl::new(seed).play();
    }
}

#[test]
fn brawls_reach_duels_catches_and_every_end() {
    let brawls: Vec<Brawl> = (0..12).map(|seed| Brawl::new(seed).play()).collect();
    assert!(brawls.iter().any(|brawl| !brawl.duellists.is_empty()));
    assert!(brawls.iter().any(|brawl| brawl.catches > 0 && brawl.has_shared_a_fight));
    let ends: BTreeSet<RunEnd> = brawls.into_iter().flat_map(|brawl| brawl.ends).collect();
    assert_eq!(ends, RunEnd::ALL.into());
}

#[test]
fn a_seed_replays_the_same_round() {
    let sights = |seed| Brawl::new(seed).play().round.sight(PLAYER);
    assert_eq!(sights(3), sights(3));
    assert_ne!(sights(3), sights(4));
}

#[test]
#[should_panic(expected = "a monster is in one fight")]
fn the_checker_notices_a_monster_in_two_fights() {
    let mut round = Brawl::new(1).round;
    round.start_fight(PLAYER, vec![0], Opening::Thrown);
    round.start_fight(RIVAL, vec![0], Opening::Thrown);
    check_state(&round);
}
