//! Logs the problems of a host's recorder.

use std::fmt::Display;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

const QUIET_TIME: Duration = Duration::from_secs(60);

/// Logs at most one warning a minute, since every seat meets the same problem at once.
#[derive(Default)]
pub(super) struct Warnings {
    last_logged_at: Mutex<Option<Instant>>,
}

impl Warnings {
    pub fn warn(&self, problem: impl Display) {
        let mut last_logged_at = self.last_logged_at.lock().unwrap_or_else(PoisonError::into_inner);
        if last_logged_at.is_some_and(|at| at.elapsed() < QUIET_TIME) {
            return;
        }
        *last_logged_at = Some(Instant::now());
        drop(last_logged_at);
        tracing::warn!("{problem}");
    }
}
