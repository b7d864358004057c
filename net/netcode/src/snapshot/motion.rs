//! Codes a motion as a turn: the new velocity, and how long ago it began.
//!
//! A thing that turned once since the baseline is then exactly where the two velocities put it.
//! Anything else leaves a remainder, so the code is lossless whatever happened.

use crate::bits::{Code, Malformed, Reader, Writer};
use crate::view::Motion;

/// Codes that suit the size of one kind of motion's numbers.
#[derive(Clone, Copy)]
pub(super) struct MotionCode {
    velocity: Code,
    remainder: Code,
}

impl MotionCode {
    pub const EXACT: Self = Self { velocity: Code { order: 9 }, remainder: Code { order: 7 } };
    pub const ROUNDED: Self = Self { velocity: Code { order: 6 }, remainder: Code { order: 5 } };
    /// For a thing with no baseline, which is coded against a neighbour's position.
    pub const FIRST_SIGHT: Self =
        Self { velocity: Code { order: 3 }, remainder: Code { order: 12 } };

    /// `expected` is the baseline's motion carried on for `age_ticks`.
    pub fn write(self, writer: &mut Writer, expected: Motion, age_ticks: i32, actual: Motion) {
        actual.velocity.into_iter().for_each(|speed| writer.signed(self.velocity, speed));
        let turned_ticks_ago = best_turn(expected, age_ticks, actual);
        writer.fixed(turn_bits(age_ticks), (turned_ticks_ago - 1).cast_unsigned());
        let guess = after_turn(expected, actual.velocity, turned_ticks_ago);
        writer.flag(guess != actual);
        if guess != actual {
            for (position, guessed) in actual.position.into_iter().zip(guess.position) {
                writer.signed(self.remainder, position.wrapping_sub(guessed));
            }
        }
    }

    pub fn read(
        self,
        reader: &mut Reader,
        expected: Motion,
        age_ticks: i32,
    ) -> Result<Motion, Malformed> {
        let velocity = [reader.signed(self.velocity)?, reader.signed(self.velocity)?];
        let turned_ticks_ago = 1 + reader.fixed(turn_bits(age_ticks))?.cast_signed();
        let mut motion = after_turn(expected, velocity, turned_ticks_ago);
        if reader.flag()? {
            for position in &mut motion.position {
                *position = position.wrapping_add(reader.signed(self.remainder)?);
            }
        }
        Ok(motion)
    }
}

fn turn_bits(age_ticks: i32) -> u32 {
    age_ticks.cast_unsigned().next_power_of_two().ilog2()
}

fn after_turn(expected: Motion, velocity: [i32; 2], ticks_ago: i32) -> Motion {
    Motion { velocity, ..expected.after(-ticks_ago) }.after(ticks_ago)
}

/// The time of the turn that leaves the least remainder. Only the encoder asks, so floats are safe.
fn best_turn(expected: Motion, age_ticks: i32, actual: Motion) -> i32 {
    let (mut along, mut length_squared) = (0.0, 0.0);
    for axis in 0..2 {
        let swerve = f64::from(actual.velocity[axis]) - f64::from(expected.velocity[axis]);
        along += swerve * (f64::from(actual.position[axis]) - f64::from(expected.position[axis]));
        length_squared += swerve * swerve;
    }
    ((along / length_squared.max(1.0)).round() as i32).clamp(1, age_ticks)
}
