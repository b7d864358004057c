//! Totals over rounds of Extraction that only bots play.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use gloam_rules::taming::RunEnd;
use gloam_rules::{TICK_HZ, seeded};

use crate::run_log::RunLog;
use crate::simulator::Simulator;
use crate::workers::Workers;

/// What happened in some rounds of 16 bots with starters, half of them in pairs.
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
    pub fn of(simulator: &Simulator, seeds: Range<u64>, workers: Workers) -> Self {
        let rounds = workers.map(seeds, |seed| simulator.play(&mut [], &mut seeded(seed)));
        let mut tally = Self::default();
        for log in rounds.into_iter().flatten() {
            tally.count_run(log);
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

impl fmt::Display for RoundTally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let per_run = |total: u32| f64::from(total) / f64::from(self.runs());
        writeln!(f, "{} runs by bots with starters", self.runs())?;
        for end in RunEnd::ALL {
            writeln!(f, "  {:<18}{:6.1}%", end.key(), 100.0 * per_run(self.count(end)))?;
        }
        for (name, total) in [
            ("seconds", (self.run_ticks / u64::from(TICK_HZ)) as u32),
            ("wild fights", self.wild_fights),
            ("shared fights", self.shared_fights),
            ("duels", self.duels),
            ("chests", self.chests),
            ("catches kept", self.catches),
            ("gold", self.gold),
            ("refused actions", self.refused_actions),
        ] {
            writeln!(f, "  {name:<18}{:7.2} a run", per_run(total))?;
        }
        Ok(())
    }
}
