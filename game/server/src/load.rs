//! Keeps the server from taking on more than its core can tick.

use std::time::Duration;

/// The share of the time that the loop may be busy. The rest absorbs bursts, and rounds that grow
/// dearer as they go on.
const CEILING: f32 = 0.7;
/// Lower, or newcomers would be let in to wait for rooms that hardly open.
const FULL: f32 = 0.65;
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

    pub fn takes_newcomers(&self) -> bool {
        self.busy_share < FULL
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
