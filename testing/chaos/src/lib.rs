//! Tests of the whole system against faults, and against [clients that break the rules](hostile).
//!
//! [`run_chaos`] runs up to three servers that share a database, alone or as a fleet, and a few
//! players, over real QUIC in virtual time. For a while a seed injects faults into any of them. Then
//! every fault is healed, and everyone must get to play again. Throughout the run:
//!
//! - No player may be thrown out, or exceed one of the server's limits.
//! - No player may be told of a save that the database does not hold.
//! - No save may lose or double a monster, an item or a reward.
//! - No fault that is shorter than the grace period may cost a player their seat.

mod camp_actions;
mod choices;
mod conservation;
mod database;
mod fault_spell;
mod faults;
pub mod hostile;
mod hub_faults;
mod leases;
mod ledger;
mod machine;
mod monkey;
mod person;
mod process;
mod restart;
mod seat_checks;
mod setup;
mod store_connection;
#[cfg(test)]
mod tests;
mod world;

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use self::camp_actions::random_camp_action;
use self::world::World;

/// Counts of what happened in some runs, which show that the faults were really exercised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChaosTotals {
    pub faults: u64,
    pub restarts: u64,
    pub reconnects: u64,
    pub hand_overs: u64,
    /// Hand-overs during which the sending or the receiving server was killed.
    pub cut_hand_overs: u64,
    pub hub_restarts: u64,
    pub saves: u64,
    pub results: u64,
    /// The saves that were actions in camp.
    pub camp_changes: u64,
}

impl std::ops::AddAssign for ChaosTotals {
    fn add_assign(&mut self, other: Self) {
        self.faults += other.faults;
        self.restarts += other.restarts;
        self.reconnects += other.reconnects;
        self.hand_overs += other.hand_overs;
        self.cut_hand_overs += other.cut_hand_overs;
        self.hub_restarts += other.hub_restarts;
        self.saves += other.saves;
        self.results += other.results;
        self.camp_changes += other.camp_changes;
    }
}

#[derive(Debug, thiserror::Error)]
pub struct ChaosFailure {
    pub seed: u64,
    pub problem: String,
    /// A line for each fault that was injected before the failure.
    pub history: Vec<String>,
}

impl fmt::Display for ChaosFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seed {} failed: {}", self.seed, self.problem)?;
        for line in &self.history {
            write!(f, "\n  {line}")?;
        }
        Ok(())
    }
}

/// Runs the simulation once. The same seed always gives the same run.
pub fn run_chaos(seed: u64) -> Result<ChaosTotals, ChaosFailure> {
    let mut world = World::new(seed);
    let outcome = catch_unwind(AssertUnwindSafe(|| world.run()));
    let panicked = |panic: Box<dyn Any + Send>| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Err(format!("something panicked: {text}"))
    };
    outcome.unwrap_or_else(panicked).map_err(|problem| {
        let problem = format!("at {:.2?}, {problem}", world.now);
        ChaosFailure { seed, problem, history: world.history }
    })
}
