//! A priority queue with one deadline for each connection, so that a wake visits only those due.

use std::collections::BTreeSet;
use std::time::Duration;

/// Holds at most one deadline for each small index, such as a slot in a `Vec`.
///
/// Every packet that a connection sends postpones its deadline, so postponing is lazy: the entry
/// keeps its old place in the queue, and is moved only once it reaches the front.
#[derive(Default)]
pub struct Timers {
    /// Pairs of a time and an index. The first entry's time is its timer's deadline. A later entry's
    /// time may be earlier than its timer's deadline, or belong to a cancelled timer.
    queue: BTreeSet<(Duration, usize)>,
    by_index: Vec<Timer>,
}

#[derive(Clone, Copy, Default)]
struct Timer {
    deadline: Option<Duration>,
    /// The time of this timer's entry in the queue.
    queued_for: Option<Duration>,
}

impl Timers {
    /// Replaces the deadline at `index`. `None` cancels it.
    pub fn set(&mut self, index: usize, deadline: Option<Duration>) {
        if index >= self.by_index.len() {
            self.by_index.resize(index + 1, Timer::default());
        }
        let timer = &mut self.by_index[index];
        timer.deadline = deadline;
        let is_brought_forward = earliest([deadline, timer.queued_for]) != timer.queued_for;
        if is_brought_forward {
            self.requeue(index);
        }
        // Outdated entries must not stay at the front.
        while let Some(&(queued_for, first)) = self.queue.first()
            && self.by_index[first].deadline != Some(queued_for)
        {
            self.requeue(first);
        }
    }

    /// Sets the deadline at `index`, unless its current deadline is earlier.
    pub fn set_if_earlier(&mut self, index: usize, deadline: Option<Duration>) {
        let current = self.by_index.get(index).and_then(|timer| timer.deadline);
        self.set(index, earliest([current, deadline]));
    }

    /// Returns the earliest deadline.
    pub fn next(&self) -> Option<Duration> {
        self.queue.first().map(|(deadline, _)| *deadline)
    }

    /// Cancels the earliest deadline if it has passed, and returns its index.
    pub fn pop_due(&mut self, now: Duration) -> Option<usize> {
        let &(_, index) = self.queue.first().filter(|(deadline, _)| *deadline <= now)?;
        self.set(index, None);
        Some(index)
    }

    /// Moves a timer's entry to the timer's deadline, or removes it if the timer is cancelled.
    fn requeue(&mut self, index: usize) {
        let timer = &mut self.by_index[index];
        if let Some(queued_for) = timer.queued_for {
            self.queue.remove(&(queued_for, index));
        }
        if let Some(deadline) = timer.deadline {
            self.queue.insert((deadline, index));
        }
        timer.queued_for = timer.deadline;
    }
}

/// Returns the earliest of the times that are present.
pub(crate) fn earliest<const N: usize>(times: [Option<Duration>; N]) -> Option<Duration> {
    times.into_iter().flatten().min()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn lazy_postponing_gives_the_same_deadlines_as_a_plain_list() {
        let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(1);
        let mut timers = Timers::default();
        let mut plain = [None; 8];
        for now in (0..5000).map(Duration::from_millis) {
            let index = rng.random_range(0..plain.len());
            let delay = Duration::from_millis(rng.random_range(0..20));
            plain[index] = rng.random_bool(0.9).then_some(now + delay);
            timers.set(index, plain[index]);
            while let Some(due) = timers.pop_due(now) {
                assert_eq!(plain[due], earliest(plain));
                plain[due] = None;
            }
            assert_eq!(timers.next(), earliest(plain));
            assert!(timers.next().is_none_or(|next| next > now));
        }
    }
}
