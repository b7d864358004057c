//! A position with a velocity, and the game's way of making a velocity from a heading.

/// Where something is, and how far it moves in one tick. Both are in the game's own units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Motion {
    /// The x and y coordinates.
    pub position: [i32; 2],
    /// The change of the position in one tick.
    pub velocity: [i32; 2],
}

impl Motion {
    /// Returns the motion after `ticks` more ticks in a straight line.
    #[inline]
    pub fn after(self, ticks: i32) -> Self {
        let [x, y] = self.position;
        let [speed_x, speed_y] = self.velocity;
        let position = [
            x.wrapping_add(speed_x.wrapping_mul(ticks)),
            y.wrapping_add(speed_y.wrapping_mul(ticks)),
        ];
        Self { position, ..self }
    }

    /// Returns what this motion would be if its velocity had changed to `velocity` some ticks ago.
    pub(crate) fn turned(self, velocity: [i32; 2], ticks_ago: i32) -> Self {
        Self { velocity, ..self.after(-ticks_ago) }.after(ticks_ago)
    }

    /// Returns how many ticks ago, from 1 to `max_ticks`, a turn to the velocity of `actual` would
    /// have brought this motion nearest to the position of `actual`.
    ///
    /// This is a least-squares fit. Floats are safe here, because the result is either sent to the
    /// other end or only drawn, so two machines never have to compute the same answer.
    pub(crate) fn ticks_since_turn(self, max_ticks: i32, actual: Self) -> i32 {
        let mut dot_product = 0.0;
        let mut length_squared = 0.0;
        for axis in 0..2 {
            let velocity_change = f64::from(actual.velocity[axis]) - f64::from(self.velocity[axis]);
            let position_error = f64::from(actual.position[axis]) - f64::from(self.position[axis]);
            dot_product += velocity_change * position_error;
            length_squared += velocity_change * velocity_change;
        }
        // Adding a half rounds a positive number, and avoids the library call that `round` is.
        ((dot_product / length_squared.max(1.0) + 0.5) as i32).clamp(1, max_ticks)
    }

    /// Returns the larger of the distances to `point` along the two axes.
    pub fn distance_to(self, point: [i32; 2]) -> u32 {
        self.position[0].abs_diff(point[0]).max(self.position[1].abs_diff(point[1]))
    }
}

/// How a game converts between a velocity and its polar form: one of 256 headings, and a speed.
///
/// Snapshots send a velocity in polar form whenever that reproduces it exactly, which is shorter.
#[derive(Clone, Copy)]
pub struct Polar {
    /// Returns the velocity for a heading and a speed of up to 65,536, with each component rounded
    /// toward zero. Both ends must get exactly the same result.
    pub vector: fn(heading: u8, speed: i32) -> [i32; 2],
    /// Returns the heading that is nearest to a velocity. It must accept any velocity.
    pub heading: fn(velocity: [i32; 2]) -> u8,
}
