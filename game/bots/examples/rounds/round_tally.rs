//! Totals over rounds of Extraction that only bots play.

use std::collections::BTreeMap;

use gloam_rules::taming::{Profile, RunEnd};
use gloam_rules::{MAX_SEATS, Tuning, seeded};

use crate::simulator::{RunLog, Simulator};

/// What happened in some rounds of 16 bots with new characters, half of them in pairs.
#[derive(Debug, Default)]
pub struct RoundTally {
    pub ends: BTreeMap<RunEnd, u32>,
    /// A fight is counted once for each player in it, here and in the next two fields.
    pub wild_fights: u32,
    /// The wild fights that two friends saw to their end.
    pub shared_fights: u32,
    pub duels: u32,
    pub chests: u32,
    /// The caught monsters that were kept.
    pub catches: u32,
    pub gold: u32,
    pub run_ticks: u64,
    pub refused_actions: u32,
}

impl RoundTally {
    /// Plays one round for each seed.
    pub fn of(seeds: impl IntoIterator<Item = u64>, tuning: Tuning) -> Self {
        let simulator = Simulator::new(tuning);
        let mut tally = Self::default();
        for mut rng in seeds.into_iter().map(seeded) {
            let mut profiles = [(); MAX_SEATS].map(|()| Profile::new(simulator.rules(), &mut rng));
            let logs = simulator.play(&[], MAX_SEATS, &mut profiles, &mut rng);
            for log in logs {
                tally.count_run(log);
            }
        }
        tally
    }

    pub fn runs(&self) -> u32 {
        self.ends.values().sum()
    }

    pub fn count(&self, end: RunEnd) -> u32 {
        self.ends.get(&end).copied().unwrap_or(0)
    }

    fn count_run(&mut self, log: RunLog) {
        let Some(report) = log.report else { return };
        *self.ends.entry(report.end).or_default() += 1;
        self.catches += report.caught.len() as u32;
        self.gold += report.earned().gold;
        self.wild_fights += log.wild_fights;
        self.shared_fights += log.shared_fights;
        self.duels += log.duels;
        self.chests += log.chests;
        self.run_ticks += u64::from(log.ticks);
        self.refused_actions += log.refused_actions;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bots_with_starters_play_the_whole_game_and_extract_from_50_to_80_pct_of_rounds() {
        let tally = RoundTally::of(0..8, Tuning::default());
        let extracted_pct = tally.count(RunEnd::Extracted) * 100 / tally.runs();
        assert!((50..=80).contains(&extracted_pct), "{tally:?}");
        assert!(tally.wild_fights > tally.runs(), "{tally:?}");
        assert!(tally.duels > 0 && tally.chests > 0 && tally.catches > 0, "{tally:?}");
        assert!(tally.shared_fights * 10 > tally.wild_fights, "{tally:?}");
        assert_eq!(tally.refused_actions, 0);
    }

    #[test]
    fn most_bots_find_a_portal_in_a_short_round_on_a_small_map() {
        let tuning = Tuning::default().with_round_seconds(60).unwrap().with_map_tiles(48).unwrap();
        let tally = RoundTally::of(0..8, tuning);
        assert!(tally.count(RunEnd::Extracted) * 2 > tally.runs(), "{tally:?}");
    }
}
