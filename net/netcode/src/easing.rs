//! Hides a jump in a position by drawing the entity with an offset that decays to zero. A jump here
//! is a sudden change of any size, not only one that the reports count.

/// A jump longer than this is shown at once, because sliding so far would look worse.
const SNAP_PX: f32 = 400.0;
/// An offset below this cannot be seen.
const INVISIBLE_PX: f32 = 0.05;

/// The offset between where one entity is drawn and where it is known to be.
#[derive(Clone, Copy)]
pub struct Easing {
    /// The offset halves in this time.
    half_life_ticks: f64,
    /// The offset just after the last jump.
    error_px: [f32; 2],
    jumped_at_ticks: f64,
}

impl Easing {
    /// The easing for the player's own body. The camera follows it, so its offset decays slowly.
    pub const OWN: Self = Self::new(1.0);
    /// The easing for other entities. The player aims at them, so their offsets decay quickly.
    pub const OTHERS: Self = Self::new(0.35);

    /// Makes an easing that has no offset yet.
    pub const fn new(half_life_ticks: f64) -> Self {
        Self { half_life_ticks, error_px: [0.0; 2], jumped_at_ticks: 0.0 }
    }

    /// Returns where to draw an entity whose true position is `position_px`.
    pub fn apply(&self, now_ticks: f64, position_px: [f32; 2]) -> [f32; 2] {
        let remaining_share =
            0.5f64.powf((now_ticks - self.jumped_at_ticks).max(0.0) / self.half_life_ticks) as f32;
        [0, 1].map(|axis| position_px[axis] + self.error_px[axis] * remaining_share)
    }

    /// Notes that the true position has jumped from `from_px` to `to_px`, and sets the offset so
    /// that the drawn position does not move. Returns the length of the jump.
    pub fn absorb_jump(&mut self, now_ticks: f64, from_px: [f32; 2], to_px: [f32; 2]) -> f32 {
        let drawn_px = self.apply(now_ticks, from_px);
        let [x, y] = [0, 1].map(|axis| drawn_px[axis] - to_px[axis]);
        self.error_px = if x.hypot(y) > SNAP_PX { [0.0; 2] } else { [x, y] };
        self.jumped_at_ticks = now_ticks;
        (from_px[0] - to_px[0]).hypot(from_px[1] - to_px[1])
    }

    /// Returns whether the offset has become too small to see.
    pub fn has_faded(&self, now_ticks: f64) -> bool {
        self.apply(now_ticks, [0.0; 2]).iter().all(|px| px.abs() < INVISIBLE_PX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_jump_fades_and_a_large_one_snaps() {
        let mut easing = Easing::OWN;
        assert_eq!(easing.absorb_jump(10.0, [8.0, 0.0], [0.0, 0.0]), 8.0);
        assert_eq!(
            [10.0, 11.0].map(|now_ticks| easing.apply(now_ticks, [0.0; 2])),
            [[8.0, 0.0], [4.0, 0.0]]
        );
        assert_eq!(easing.absorb_jump(11.5, [0.0, 500.0], [0.0, 0.0]), 500.0);
        assert!(easing.has_faded(11.5));
    }
}
