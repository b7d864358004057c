//! The whole system under a seeded schedule of faults, over real QUIC in virtual time.
//!
//! Up to three servers share a database, some as a fleet, and a few people play on them. For a while
//! anything may break. Then all is healed, and everyone must play again. Throughout, nobody may be
//! thrown out or pass a limit, no player may be told of a save that the database does not hold, and
//! no fault that is shorter than the grace may cost a player their seat.

mod choices;
mod database;
mod faults;
pub mod hostile;
mod leases;
mod ledger;
mod machine;
mod monkey;
mod person;
mod process;
mod restart;
mod seats;
mod setup;
mod store_connection;
#[cfg(test)]
mod tests;
mod trouble;
mod world;

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use self::world::World;

/// What a run went through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChaosTotals {
    pub faults: u64,
    pub restarts: u64,
    pub reconnects: u64,
    pub hand_overs: u64,
    /// In the middle of which one end was killed.
    pub cut_hand_overs: u64,
    pub saves: u64,
    pub results: u64,
}

impl std::ops::AddAssign for ChaosTotals {
    fn add_assign(&mut self, other: Self) {
        self.faults += other.faults;
        self.restarts += other.restarts;
        self.reconnects += other.reconnects;
        self.hand_overs += other.hand_overs;
        self.cut_hand_overs += other.cut_hand_overs;
        self.saves += other.saves;
        self.results += other.results;
    }
}

#[derive(Debug, thiserror::Error)]
pub struct ChaosFailure {
    pub seed: u64,
    pub problem: String,
    /// Every fault up to then, a line each.
    pub history: Vec<String>,
}

impl fmt::Display for ChaosFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seed {} failed: {}", self.seed, self.problem)?;
        self.history.iter().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

/// The same seed always gives the same run.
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
