//! One deadline for each of many things, so that waking one costs nothing for the rest.

use std::collections::BTreeSet;
use std::time::Duration;

/// Deadlines by a small index, such as a slot in a `Vec`.
#[derive(Default)]
pub struct Timers {
    by_time: BTreeSet<(Duration, usize)>,
    by_index: Vec<Option<Duration>>,
}

impl Timers {
    pub fn set(&mut self, index: usize, deadline: Option<Duration>) {
        if index >= self.by_index.len() {
            self.by_index.resize(index + 1, None);
        }
        let previous = std::mem::replace(&mut self.by_index[index], deadline);
        if previous == deadline {
            return;
        }
        if let Some(previous) = previous {
            self.by_time.remove(&(previous, index));
        }
        if let Some(deadline) = deadline {
            self.by_time.insert((deadline, index));
        }
    }

    /// Like [`Self::set`], but keeps a deadline that is earlier.
    pub fn advance(&mut self, index: usize, deadline: Option<Duration>) {
        self.set(index, earliest([self.by_index.get(index).copied().flatten(), deadline]));
    }

    pub fn next(&self) -> Option<Duration> {
        self.by_time.first().map(|(deadline, _)| *deadline)
    }

    pub fn pop_due(&mut self, now: Duration) -> Option<usize> {
        let &(_, index) = self.by_time.first().filter(|(deadline, _)| *deadline <= now)?;
        self.set(index, None);
        Some(index)
    }
}

pub(crate) fn earliest<const N: usize>(times: [Option<Duration>; N]) -> Option<Duration> {
    times.into_iter().flatten().min()
}
