//! Rounds other things' motion so that it stays cheap to send.
//!
//! Rounding each position by itself would add noise to every snapshot. A course instead keeps its
//! rounded velocity, which costs nothing, until the thing strays from it.

use crate::view::Motion;

/// A course that has drifted steers back over this many ticks.
const STEER_TICKS: i32 = 12;

/// How coarsely motion is sent, in the game's exact units.
#[derive(Clone, Copy, Debug)]
pub struct Rounding {
    /// The size of one unit on the wire.
    pub grain: i32,
    /// How far, along each axis, a sent position may lie from the true one.
    pub tolerance: u32,
}

impl Rounding {
    /// The motion to send, in grains, for a thing that was sent as `previous` a tick ago.
    pub(crate) fn follow(self, previous: Option<Motion>, truth: Motion) -> Motion {
        let fits = |course: &Motion| {
            let creeps = truth.velocity == [0; 2] && course.velocity != [0; 2];
            !creeps && self.exact(*course).distance_to(truth.position) <= self.tolerance
        };
        (previous.map(|previous| previous.after(1)).filter(fits))
            .or_else(|| previous.map(|previous| self.steer(previous, truth)).filter(fits))
            .unwrap_or_else(|| Motion {
                position: truth.position.map(|exact| self.grains(exact, 1)),
                velocity: truth.velocity.map(|exact| self.grains(exact, 1)),
            })
    }

    /// Turns without a jump, so that the change can be coded as a turn alone.
    fn steer(self, previous: Motion, truth: Motion) -> Motion {
        let velocity = [0, 1].map(|axis| {
            let was_at = truth.position[axis] - truth.velocity[axis];
            let drift = was_at - previous.position[axis] * self.grain;
            self.grains(truth.velocity[axis] * STEER_TICKS + drift, STEER_TICKS)
        });
        let velocity = if truth.velocity == [0; 2] { [0; 2] } else { velocity };
        Motion { velocity, ..previous }.after(1)
    }

    /// A sent motion, back in exact units.
    pub fn exact(self, sent: Motion) -> Motion {
        let scale = |grains: i32| grains.saturating_mul(self.grain);
        Motion { position: sent.position.map(scale), velocity: sent.velocity.map(scale) }
    }

    /// `exact / parts`, to the nearest grain.
    fn grains(self, exact: i32, parts: i32) -> i32 {
        let divisor = self.grain * parts;
        (exact + divisor / 2).div_euclid(divisor)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const ROUNDING: Rounding = Rounding { grain: 10, tolerance: 60 };

    fn follow_all(velocities: impl Iterator<Item = [i32; 2]>) -> Vec<(Motion, Motion)> {
        let (mut truth, mut sent) = (Motion::default(), None);
        velocities
            .map(|velocity| {
                truth = Motion { velocity, ..truth }.after(1);
                (truth, *sent.insert(ROUNDING.follow(sent, truth)))
            })
            .collect()
    }

    #[test]
    fn a_straight_walk_seldom_changes_course() {
        let path = follow_all(std::iter::repeat_n([143, -87], 300));
        let changes = path.windows(2).filter(|pair| pair[0].1.after(1) != pair[1].1).count();
        assert!((1..=20).contains(&changes), "{changes} changes");
    }

    proptest! {
        #![proptest_config(crate::tests::seeded_cases(64))]

        #[test]
        fn a_course_stays_within_its_tolerance(
            legs in prop::collection::vec(([-400..400, -400..400], 1..40usize), 1..20),
        ) {
            let velocities = legs.into_iter().flat_map(|(velocity, ticks)| vec![velocity; ticks]);
            for (truth, sent) in follow_all(velocities) {
                prop_assert!(ROUNDING.exact(sent).distance_to(truth.position) <= 60);
            }
        }
    }
}
