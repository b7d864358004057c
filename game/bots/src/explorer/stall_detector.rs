//! Tells when a walking bot is getting nowhere.

use gloam_rules::Vec2;
use gloam_rules::units::{px, secs};

const PROGRESS_PX: i32 = 200;
const PATIENCE_TICKS: u32 = secs(3);

#[derive(Default)]
pub(super) struct StallDetector {
    /// Where the bot was when it last made progress.
    anchor: Vec2,
    ticks_near_anchor: u32,
}

impl StallDetector {
    /// Call this in each tick in which the bot walks.
    pub fn is_stalled(&mut self, position: Vec2) -> bool {
        if !self.anchor.is_within(px(PROGRESS_PX), position) {
            *self = Self { anchor: position, ticks_near_anchor: 0 };
        }
        self.ticks_near_anchor = self.ticks_near_anchor.saturating_add(1);
        self.ticks_near_anchor > PATIENCE_TICKS
    }
}
