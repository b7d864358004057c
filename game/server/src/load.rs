//! Keeps the server from accepting more players and rooms than its thread has time for.

use std::time::Duration;

/// No room opens while the thread is busy for this share of the time. The remainder absorbs bursts,
/// and rounds that cost more as they go on.
const MAX_SHARE: f32 = 0.7;
/// No new player is let in from this share on. It is below the limit for rooms, because new players
/// would otherwise wait for rooms that hardly ever open.
const MAX_SHARE_FOR_NEW_PLAYERS: f32 = 0.65;
/// Below this share, rooms open as fast as they fill.
const LIGHT_SHARE: f32 = 0.3;
/// The time between new rooms when the load is halfway from [`LIGHT_SHARE`] to [`MAX_SHARE`].
const ROOM_SPACING: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(crate) struct Load {
    /// The share of recent time that the server's thread was busy, from 0 to 1.
    pub busy_share: f32,
    room_opened_at: Duration,
}

impl Load {
    pub fn is_at_capacity(&self) -> bool {
        self.busy_share >= MAX_SHARE
    }

    pub fn takes_newcomers(&self) -> bool {
        self.busy_share < MAX_SHARE_FOR_NEW_PLAYERS
    }

    /// Whether a room may open now. A room's cost is measured only some time after it opens, so the
    /// wait between rooms grows as the load nears its limit.
    pub fn allows_a_room(&self, now: Duration) -> bool {
        let waited = now.saturating_sub(self.room_opened_at).div_duration_f32(ROOM_SPACING);
        !self.is_at_capacity()
            && waited * (MAX_SHARE - self.busy_share) >= self.busy_share - LIGHT_SHARE
    }

    pub fn note_room(&mut self, now: Duration) {
        self.room_opened_at = now;
    }
}
