//! The figures by which the design of a round is judged. `docs/balance.md` explains them.

use std::ops::RangeInclusive;

use gloam_rules::taming::{Chain, Content, Profile, RunEnd, RunReport, foresight};
use gloam_rules::units::secs;
use gloam_rules::{MAX_SEATS, Tuning, seeded};

use crate::career::ticks_to_level_20;
use crate::simulator::{PlayStyle, RunLog, Simulator};

/// The styles of the players who are measured. They come alone, and hunters fill the other seats.
const STYLES: [PlayStyle; 6] = {
    use PlayStyle::*;
    [Newcomer, Newcomer, Hider, Quitter, Hunter, Hunter]
};
/// How many duels are fought, apart from the rounds, for each round that is played.
const DUELS_A_ROUND: u32 = 4;
/// One career is played for each this many rounds.
const ROUNDS_A_CAREER: u64 = 14;
/// The least time that the results, the queue and its countdown take.
const REQUEUE_TICKS: u32 = secs(15);
// What a caught monster is worth, in gold.
const GOLD_PER_RARITY: u32 = 25;
const GOLD_PER_LEVEL: u32 = 5;

pub struct DesignFigures {
    pub all: Vec<Figure>,
}

pub struct Figure {
    pub name: &'static str,
    pub value: f64,
    pub target: RangeInclusive<f64>,
}

impl DesignFigures {
    /// Measures over this many rounds, with duels and careers in proportion.
    pub fn measure(rounds: u64, first_seed: u64, tuning: Tuning) -> Self {
        let simulator = Simulator::new(tuning);
        let mut runs = Vec::new();
        for mut rng in (first_seed..first_seed + rounds).map(seeded) {
            let mut profiles = [(); MAX_SEATS].map(|()| Profile::new(simulator.rules(), &mut rng));
            runs.extend(STYLES.into_iter().zip(simulator.play(
                &STYLES,
                STYLES.len(),
                &mut profiles,
                &mut rng,
            )));
        }
        let runs_of =
            |style| runs.iter().filter(move |(played, _)| *played == style).map(|(_, log)| log);
        let newcomers = || runs_of(PlayStyle::Newcomer);
        let has_extracted = |log: &&RunLog| {
            log.report.as_ref().is_some_and(|report| report.end == RunEnd::Extracted)
        };
        let gold_per_tick = |style| {
            let reports = runs_of(style).filter_map(|log| log.report.as_ref());
            let gold: u32 = reports.map(|report| worth(report, &simulator.content)).sum();
            f64::from(gold)
                / runs_of(style).map(|log| f64::from(log.ticks + REQUEUE_TICKS)).sum::<f64>()
        };
        let duels = rounds as u32 * DUELS_A_ROUND;
        let planner_wins = foresight::planner_wins(duels, first_seed, simulator.rules());
        let careers = (first_seed..).take((rounds / ROUNDS_A_CAREER) as usize);
        let career_ticks = median(careers.map(|seed| ticks_to_level_20(&simulator, seed)));

        let extracted =
            newcomers().filter(has_extracted).count() as f64 / newcomers().count() as f64;
        let lull_ticks = median(newcomers().map(|log| log.longest_lull_ticks));
        let met =
            median(newcomers().chain(runs_of(PlayStyle::Hunter)).map(|log| log.met.len() as u32));
        let rows = [
            ("newcomer_extraction_pct", 100.0 * extracted, 60.0..=85.0),
            ("longest_lull_s", lull_ticks / f64::from(secs(1)), 0.0..=45.0),
            ("players_met", met, 3.0..=15.0),
            (
                "hider_earnings_pct",
                100.0 * gold_per_tick(PlayStyle::Hider) / gold_per_tick(PlayStyle::Hunter),
                0.0..=20.0,
            ),
            (
                "quitter_earnings_pct",
                100.0 * gold_per_tick(PlayStyle::Quitter) / gold_per_tick(PlayStyle::Hunter),
                0.0..=60.0,
            ),
            ("planner_wins_pct", 100.0 * f64::from(planner_wins) / f64::from(duels), 70.0..=100.0),
            ("hours_to_level_20", career_ticks / f64::from(secs(3600)), 3.0..=8.0),
        ];
        Self { all: rows.map(|(name, value, target)| Figure { name, value, target }).into() }
    }

    /// Returns the names of the figures that miss their targets.
    pub fn missed(&self) -> Vec<&'static str> {
        let missed = self.all.iter().filter(|figure| !figure.target.contains(&figure.value));
        missed.map(|figure| figure.name).collect()
    }
}

/// Returns the worth in gold of all that a run kept. One essence counts as one gold, which is about
/// what it saves when it upgrades a chain.
fn worth(report: &RunReport, content: &Content) -> u32 {
    let price = |chain: &Chain| {
        let kind = content.chain_of(&chain.kind);
        let gold = content.chain_of_tier(kind.tier).and_then(|kind| kind.gold).unwrap_or(0);
        gold * u32::from(chain.charges) / u32::from(kind.charges)
    };
    let catches = report.caught.iter().map(|monster| {
        let rarity = content.species_of(&monster.species).rarity;
        GOLD_PER_RARITY * u32::from(rarity) + GOLD_PER_LEVEL * u32::from(monster.level)
    });
    let goods: u32 = report.chains_banked.iter().map(price).chain(catches).sum();
    report.earned().gold + report.earned().essence + goods
}

/// Returns NaN if there are no values.
fn median(values: impl Iterator<Item = u32>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_unstable();
    values.get(values.len() / 2).map_or(f64::NAN, |&value| value.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The test plays too few rounds to measure these figures.
    const UNSURE: [&str; 3] =
        ["hours_to_level_20", "newcomer_extraction_pct", "quitter_earnings_pct"];

    #[test]
    fn a_round_is_full_and_an_empty_cave_is_found_out() {
        let missed = |rounds, tuning| {
            let mut missed = DesignFigures::measure(rounds, 1, tuning).missed();
            missed.retain(|name| !UNSURE.contains(name));
            missed
        };
        assert_eq!(missed(6, Tuning::default()), [""; 0]);
        let mut empty = Tuning::default();
        empty.wild.monsters = 0;
        empty.round.chests = 0;
        empty.landmark.geodes = 0;
        assert!(missed(1, empty).contains(&"longest_lull_s"));
    }
}
