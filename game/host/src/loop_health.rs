//! Tells the health checks whether the loop of a server or a hub is running.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// A loop that has not reported for this long counts as stuck.
const STUCK_AFTER: Duration = Duration::from_secs(10);

/// When the loop last reported. A clone shares that time with the original.
#[derive(Clone)]
pub struct LoopHealth(Arc<Mutex<Instant>>);

impl Default for LoopHealth {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(Instant::now())))
    }
}

impl LoopHealth {
    pub fn note_alive(&self) {
        *self.0.lock() = Instant::now();
    }

    /// Whether the loop is running. An outage of the database does not make a server unhealthy,
    /// since a restart would void runs that could have outlasted the outage.
    pub fn is_healthy(&self) -> bool {
        self.0.lock().elapsed() < STUCK_AFTER
    }

    #[cfg(test)]
    pub fn pretend(&self, is_stuck: bool) {
        *self.0.lock() = Instant::now() - STUCK_AFTER * u32::from(is_stuck);
    }
}
