//! The health of a raider or a robot.

use crate::units::TICK_HZ;

/// Health is stored in parts of a point, so that a rate in points a second is a whole number of
/// parts a tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Health {
    parts: u32,
    full_parts: u32,
}

impl Health {
    pub(super) fn full(points: u16) -> Self {
        let parts = u32::from(points) * TICK_HZ;
        Self { parts, full_parts: parts }
    }

    pub(super) fn hurt(&mut self, points: u16) {
        self.parts = self.parts.saturating_sub(u32::from(points) * TICK_HZ);
    }

    pub(super) fn heal_for_a_tick(&mut self, points_per_s: u16) {
        self.parts = (self.parts + u32::from(points_per_s)).min(self.full_parts);
    }

    pub(super) fn is_spent(self) -> bool {
        self.parts == 0
    }

    /// The points left, rounded up so that only the dead show 0.
    pub(super) fn points(self) -> u16 {
        self.parts.div_ceil(TICK_HZ) as u16
    }

    /// The share that is left, rounded up.
    pub(super) fn pct(self) -> u8 {
        (self.parts * 100).div_ceil(self.full_parts) as u8
    }
}
