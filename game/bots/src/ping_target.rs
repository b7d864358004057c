//! A place that a friend has pinged, to which a bot walks.

use gloam_rules::units::{px, secs};
use gloam_rules::{Map, Vec2};

const PATIENCE_TICKS: u32 = secs(20);
const NEAR_PX: i32 = 30;

#[derive(Default)]
pub(crate) struct PingTarget {
    place: Vec2,
    ticks_left: u32,
}

impl PingTarget {
    /// Sets the target if the place is walkable, and returns whether it is. No coordinates cause a
    /// panic.
    pub fn answer_ping(&mut self, place: Vec2, map: &Map) -> bool {
        let is_floor = map.is_walkable(place.tile());
        if is_floor {
            *self = Self { place, ticks_left: PATIENCE_TICKS };
        }
        is_floor
    }

    /// The place to walk to, or `None` once the bot has arrived or given up. Call this once per
    /// tick.
    pub fn goal(&mut self, position: Vec2) -> Option<Vec2> {
        let has_arrived = self.place.is_within(px(NEAR_PX), position);
        self.ticks_left = if has_arrived { 0 } else { self.ticks_left.saturating_sub(1) };
        (self.ticks_left > 0).then_some(self.place)
    }
}
