//! How long faults have kept affecting one player, and so whether losing a seat would be excusable.

use std::collections::BTreeSet;
use std::time::Duration;

/// A client must be back in its seat after this long without any fault. QUIC may need much of that
/// time to give up on a connection whose round trips were long.
const RECOVERY: Duration = Duration::from_secs(35);

#[derive(Default)]
pub(crate) struct FaultSpell {
    /// When the latest spell began. Faults that are less than [`RECOVERY`] apart form one spell.
    began_at: Duration,
    /// When the player was last affected by a fault.
    last_seen_at: Option<Duration>,
    /// The machines on which the player's run may end as a disconnect.
    excused_on: BTreeSet<usize>,
}

impl FaultSpell {
    /// Notes that a fault affects the player at `now`. Returns how long the spell has lasted.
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

    /// Allows the player's run on this machine to end as a disconnect, because they left on purpose or
    /// were kept away for longer than the grace period.
    pub fn excuse(&mut self, machine: usize) {
        self.excused_on.insert(machine);
    }

    /// Withdraws the excuse once the player is in camp on this machine, and so has no run there.
    pub fn end_excuse(&mut self, machine: usize) {
        self.excused_on.remove(&machine);
    }

    pub fn is_excused(&self, machine: usize) -> bool {
        self.excused_on.contains(&machine)
    }
}
