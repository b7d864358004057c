//! Hides jumps in the predicted position by letting them fade.

/// Half of an error is gone after this long.
const HALF_LIFE_TICKS: f64 = 1.5;
/// A larger error is shown at once: sliding that far would look worse than jumping.
const SNAP_PX: f32 = 160.0;

#[derive(Default)]
pub(crate) struct Easing {
    error_px: [f32; 2],
    since: f64,
}

impl Easing {
    /// What to add to the predicted position when drawing it.
    pub fn offset_px(&self, now: f64) -> [f32; 2] {
        let left = 0.5f64.powf((now - self.since).max(0.0) / HALF_LIFE_TICKS) as f32;
        self.error_px.map(|px| px * left)
    }

    pub fn absorb_jump(&mut self, now: f64, from_px: [f32; 2], to_px: [f32; 2]) {
        let offset_px = self.offset_px(now);
        let [x, y] = [0, 1].map(|axis| offset_px[axis] + from_px[axis] - to_px[axis]);
        self.error_px = if x.hypot(y) > SNAP_PX { [0.0; 2] } else { [x, y] };
        self.since = now;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_jump_fades_and_a_large_one_snaps() {
        let mut easing = Easing::default();
        easing.absorb_jump(10.0, [8.0, 0.0], [0.0, 0.0]);
        assert_eq!([10.0, 11.5].map(|now| easing.offset_px(now)), [[8.0, 0.0], [4.0, 0.0]]);
        easing.absorb_jump(11.5, [0.0, 200.0], [0.0, 0.0]);
        assert_eq!(easing.offset_px(11.5), [0.0; 2]);
    }
}
