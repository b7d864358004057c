//! How long faults have lasted for one player, and so whether they may have lost a seat.

use std::collections::BTreeSet;
use std::time::Duration;

/// A game has this long without any fault to get back to its seat. QUIC may take much of it to
/// give up a connection whose round trips were long.
const RECOVERY: Duration = Duration::from_secs(35);

#[derive(Default)]
pub(crate) struct Trouble {
    /// The start of the latest spell of faults. Those within [`RECOVERY`] of each other are one spell.
    began_at: Duration,
    last_seen_at: Option<Duration>,
    /// The machines on which a run of theirs may end as a disconnect.
    excused_on: BTreeSet<usize>,
}

impl Trouble {
    /// Notes that a fault holds at `now`. Gives how long the spell has lasted.
    pub fn note_fault(&mut self, now: Duration) -> Duration {
        if self.has_had_time_to_recover(now) {
            self.began_at = now;
        }
        self.last_seen_at = Some(now);
        now - self.began_at
    }

    pub fn has_had_time_to_recover(&self, now: Duration) -> bool {
        self.last_seen_at.is_none_or(|at| now >= at + RECOVERY)
    }

    /// The player left on purpose, or was kept away for longer than the grace.
    pub fn excuse(&mut self, machine: usize) {
        self.excused_on.insert(machine);
    }

    /// The player is in camp on this machine, so it holds no run of theirs.
    pub fn end_excuse(&mut self, machine: usize) {
        self.excused_on.remove(&machine);
    }

    pub fn is_excused(&self, machine: usize) -> bool {
        self.excused_on.contains(&machine)
    }
}
