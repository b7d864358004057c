//! Hides a jump in a drawn position by letting it fade.

/// A larger error is shown at once: sliding that far would look worse than jumping.
const SNAP_PX: f32 = 400.0;

#[derive(Clone, Copy)]
pub struct Easing {
    /// Half of an error is gone after this long.
    half_life_ticks: f64,
    error_px: [f32; 2],
    since: f64,
}

impl Easing {
    /// The camera follows the player, so their jumps fade slowly.
    pub const OWN: Self = Self::new(1.0);
    /// Others are aimed at, so theirs must soon be gone.
    pub const OTHERS: Self = Self::new(0.35);

    pub const fn new(half_life_ticks: f64) -> Self {
        Self { half_life_ticks, error_px: [0.0; 2], since: 0.0 }
    }

    /// Where to draw a thing that is reckoned to be at `position_px`.
    pub fn apply(&self, now: f64, position_px: [f32; 2]) -> [f32; 2] {
        let left = 0.5f64.powf((now - self.since).max(0.0) / self.half_life_ticks) as f32;
        [0, 1].map(|axis| position_px[axis] + self.error_px[axis] * left)
    }

    /// Gives the size of the jump.
    pub fn absorb_jump(&mut self, now: f64, from_px: [f32; 2], to_px: [f32; 2]) -> f32 {
        let drawn_px = self.apply(now, from_px);
        let [x, y] = [0, 1].map(|axis| drawn_px[axis] - to_px[axis]);
        self.error_px = if x.hypot(y) > SNAP_PX { [0.0; 2] } else { [x, y] };
        self.since = now;
        (from_px[0] - to_px[0]).hypot(from_px[1] - to_px[1])
    }

    /// Whether nothing visible is left of it.
    pub fn has_faded(&self, now: f64) -> bool {
        self.apply(now, [0.0; 2]).iter().all(|px| px.abs() < 0.05)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_jump_fades_and_a_large_one_snaps() {
        let mut easing = Easing::OWN;
        assert_eq!(easing.absorb_jump(10.0, [8.0, 0.0], [0.0, 0.0]), 8.0);
        assert_eq!([10.0, 11.0].map(|now| easing.apply(now, [0.0; 2])), [[8.0, 0.0], [4.0, 0.0]]);
        assert_eq!(easing.absorb_jump(11.5, [0.0, 500.0], [0.0, 0.0]), 500.0);
        assert!(easing.has_faded(11.5));
    }
}
