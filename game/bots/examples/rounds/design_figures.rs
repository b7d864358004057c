//! The figures by which the design of a round is judged. `docs/balance.md` explains them.

use std::ops::RangeInclusive;

use gloam_rules::taming::{Chain, Content, Profile, RunEnd, RunReport, foresight};
use gloam_rules::units::secs;
use gloam_rules::{MAX_SEATS, Tuning, seeded};

use crate::career::ticks_to_level_20;
use crate::run::{Manner, RunLog, Table};

/// Of the seats that come alone. Hunters fill the rest.
const MANNERS: [Manner; 6] = {
    use Manner::*;
    [Newcomer, Newcomer, Hider, Quitter, Hunter, Hunter]
};
const DUELS_A_ROUND: u32 = 4;
const ROUNDS_A_CAREER: u64 = 14;
/// The least that the results, the queue and its countdown take.
const REQUEUE_TICKS: u32 = secs(15);
/// A catch is valued at this for each step of rarity and each level, in gold.
const CATCH_WORTH: [u32; 2] = [25, 5];

/// Each with its name and its target.
#[derive(Debug)]
pub struct DesignFigures(pub Vec<(&'static str, f64, RangeInclusive<f64>)>);

impl DesignFigures {
    /// From this many rounds, with duels and careers in proportion.
    pub fn measure(rounds: u64, first_seed: u64, tuning: Tuning) -> Self {
        let table = Table::new(tuning);
        let mut runs = Vec::new();
        for mut rng in (first_seed..first_seed + rounds).map(seeded) {
            let mut profiles = [(); MAX_SEATS].map(|()| Profile::new(table.rules(), &mut rng));
            runs.extend(MANNERS.into_iter().zip(table.play(
                &MANNERS,
                MANNERS.len(),
                &mut profiles,
                &mut rng,
            )));
        }
        let of = |manner| runs.iter().filter(move |(it, _)| *it == manner).map(|(_, log)| log);
        let newcomers = || of(Manner::Newcomer);
        let is_out =
            |log: &&RunLog| log.report.as_ref().is_some_and(|it| it.end == RunEnd::Extracted);
        let pay = |manner| {
            let reports = of(manner).filter_map(|log| log.report.as_ref());
            let gold: u32 = reports.map(|report| worth(report, &table.content)).sum();
            f64::from(gold)
                / of(manner).map(|log| f64::from(log.ticks + REQUEUE_TICKS)).sum::<f64>()
        };
        let duels = rounds as u32 * DUELS_A_ROUND;
        let planner_wins = foresight::planner_wins(duels, first_seed, table.rules());
        let careers = (first_seed..).take((rounds / ROUNDS_A_CAREER) as usize);
        let career_ticks = median(careers.map(|seed| ticks_to_level_20(&table, seed)));

        let extracted = newcomers().filter(is_out).count() as f64 / newcomers().count() as f64;
        let lull_ticks = median(newcomers().map(|log| log.longest_lull_ticks));
        let met = median(newcomers().chain(of(Manner::Hunter)).map(|log| log.met.len() as u32));
        Self(vec![
            ("newcomer_extraction_pct", 100.0 * extracted, 60.0..=85.0),
            ("longest_lull_s", lull_ticks / f64::from(secs(1)), 0.0..=45.0),
            ("players_met", met, 3.0..=15.0),
            ("hider_earnings_pct", 100.0 * pay(Manner::Hider) / pay(Manner::Hunter), 0.0..=20.0),
            (
                "quitter_earnings_pct",
                100.0 * pay(Manner::Quitter) / pay(Manner::Hunter),
                0.0..=60.0,
            ),
            ("planner_wins_pct", 100.0 * f64::from(planner_wins) / f64::from(duels), 70.0..=100.0),
            ("hours_to_level_20", career_ticks / f64::from(secs(3600)), 3.0..=8.0),
        ])
    }

    pub fn missed(&self) -> Vec<&'static str> {
        let missed = self.0.iter().filter(|(_, value, target)| !target.contains(value));
        missed.map(|(name, ..)| *name).collect()
    }
}

/// All that a run kept, in gold. Essence lifts a chain for about as much gold as it would cost.
fn worth(report: &RunReport, content: &Content) -> u32 {
    let price = |chain: &Chain| {
        let kind = content.chain_of(&chain.kind);
        let gold = content.chain_of_tier(kind.tier).and_then(|it| it.gold).unwrap_or(0);
        gold * u32::from(chain.charges) / u32::from(kind.charges)
    };
    let catches = report.caught.iter().map(|monster| {
        let rarity = content.species_of(&monster.species).rarity;
        CATCH_WORTH[0] * u32::from(rarity) + CATCH_WORTH[1] * u32::from(monster.level)
    });
    let goods: u32 = report.chains_banked.iter().map(price).chain(catches).sum();
    report.earned().gold + report.earned().essence + goods
}

/// Not a number if there are none.
fn median(values: impl Iterator<Item = u32>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_unstable();
    values.get(values.len() / 2).map_or(f64::NAN, |&value| value.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Too few rounds for a career, or for the two shares that need many runs.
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
