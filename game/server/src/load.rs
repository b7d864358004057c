//! Keeps the server from taking on more than its core can tick.

use std::time::Duration;

/// The share of the time that the loop may be busy. The rest absorbs bursts.
const CEILING: f32 = 0.8;
/// Below it, rooms open as fast as they fill.
const EASY: f32 = 0.3;
/// Rooms are this far apart halfway from there to the ceiling.
const SPACING: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(crate) struct Load {
    pub busy_share: f32,
    room_opened_at: Duration,
}

impl Load {
    pub fn is_at_capacity(&self) -> bool {
        self.busy_share >= CEILING
    }

    /// A room's cost shows only a moment after it opens, so they come ever more slowly.
    pub fn allows_a_room(&self, now: Duration) -> bool {
        let waited = now.saturating_sub(self.room_opened_at).div_duration_f32(SPACING);
        !self.is_at_capacity() && waited * (CEILING - self.busy_share) >= self.busy_share - EASY
    }

    pub fn note_room(&mut self, now: Duration) {
        self.room_opened_at = now;
    }
}
