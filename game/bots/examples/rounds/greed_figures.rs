//! Compares a bot that goes deep and stays late with a cautious one that has the same team.

use std::ops::Range;

use gloam_bots::{Filler, Personality};
use gloam_rules::seeded;
use gloam_rules::units::secs;

use crate::design_figures::REQUEUE_TICKS;
use crate::figure::Figure;
use crate::simulator::{Person, PlayStyle, Simulator};
use crate::workers::Workers;
use crate::worth::wealth;

/// The rounds take these levels in turn, for both bots and for those that fill the room.
const TEAM_LEVELS: [u8; 4] = [8, 16, 24, 32];
/// Each round has this many teams, and each team is played once in each way.
const TEAMS_A_ROUND: usize = 2;
const PERSONALITIES: [Personality; 2] = [Personality::GREEDY, Personality::CAUTIOUS];

/// The sum of the runs of one personality.
#[derive(Clone, Copy, Default)]
struct Takings {
    runs: u32,
    defeats: u32,
    net_gold: f64,
    minutes: f64,
}

pub fn measure(simulator: &Simulator, seeds: Range<u64>, workers: Workers) -> [Figure; 2] {
    let rounds = workers.map(seeds, |seed| play(simulator, seed));
    let [greedy, cautious] = [0, 1].map(|personality| {
        let runs = rounds.iter().flatten().skip(personality).step_by(PERSONALITIES.len());
        runs.fold(Takings::default(), Takings::plus)
    });
    let greedy_rate = greedy.net_gold / greedy.minutes;
    let cautious_rate = cautious.net_gold / cautious.minutes;
    // If the cautious bot was never defeated, one defeat is assumed, which understates the figure.
    let defeats_pct = 100.0 * f64::from(greedy.defeats) / f64::from(cautious.defeats.max(1));
    [
        Figure {
            detail: format!("{greedy_rate:.0} and {cautious_rate:.0} gold a minute"),
            ..Figure::new("greed_earnings_pct", 100.0 * greedy_rate / cautious_rate, 130.0..=250.0)
        },
        Figure {
            detail: format!("{} and {} of {} runs", greedy.defeats, cautious.defeats, greedy.runs),
            ..Figure::new("greed_defeats_pct", defeats_pct, 200.0..=f64::INFINITY)
        },
    ]
}

/// Plays one round, and returns its runs, in which the personalities take turns.
fn play(simulator: &Simulator, seed: u64) -> Vec<Takings> {
    let Simulator { tuning, content } = simulator;
    let mut rng = seeded(seed);
    let level = TEAM_LEVELS[seed as usize % TEAM_LEVELS.len()];
    let mut people = Vec::new();
    for _ in 0..TEAMS_A_ROUND {
        let profile = Filler::new(level, tuning, content, &mut rng).profile;
        people.extend(PERSONALITIES.map(|personality| Person {
            style: PlayStyle::Collector(personality),
            profile: profile.clone(),
        }));
    }
    let before = Vec::from_iter(people.iter().map(|person| wealth(&person.profile, content)));
    let logs = simulator.play(&mut people, &mut rng);
    Vec::from_iter(people.iter().zip(before).zip(logs).map(|((person, before), log)| Takings {
        runs: 1,
        defeats: u32::from(!log.has_extracted()),
        net_gold: f64::from(wealth(&person.profile, content)) - f64::from(before),
        minutes: f64::from(log.ticks + REQUEUE_TICKS) / f64::from(secs(60)),
    }))
}

impl Takings {
    fn plus(self, other: &Self) -> Self {
        Self {
            runs: self.runs + other.runs,
            defeats: self.defeats + other.defeats,
            net_gold: self.net_gold + other.net_gold,
            minutes: self.minutes + other.minutes,
        }
    }
}
