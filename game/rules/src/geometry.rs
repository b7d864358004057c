//! Points, directions and tiles, in integers. `y` points down.

use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

use crate::units::{TILE_SUBPIXELS, px};

/// A position or a displacement, in sub-pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Vec2 {
    pub x: i32,
    pub y: i32,
}

impl Vec2 {
    pub const ZERO: Self = Self::new(0, 0);

    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub const fn from_px(x: i32, y: i32) -> Self {
        Self::new(px(x), px(y))
    }

    pub fn dot(self, other: Self) -> i64 {
        i64::from(self.x) * i64::from(other.x) + i64::from(self.y) * i64::from(other.y)
    }

    pub fn length_squared(self) -> i64 {
        self.dot(self)
    }

    /// The length, rounded down.
    pub fn length(self) -> i32 {
        self.length_squared().isqrt() as i32
    }

    /// The same as `self.length() < length`, without taking a square root.
    pub fn is_shorter_than(self, length: i32) -> bool {
        length > 0 && self.length_squared() < i64::from(length).pow(2)
    }

    pub fn distance_squared(self, other: Self) -> i64 {
        (self - other).length_squared()
    }

    /// The distance, rounded down.
    pub fn distance(self, other: Self) -> i32 {
        (self - other).length()
    }

    /// Whether `other` is at most `reach` sub-pixels away.
    ///
    pub fn is_within(self, reach: i32, other: Self) -> bool {
        self.distance_squared(other) <= i64::from(reach).pow(2)
    }

    /// Multiplies by `numerator / denominator`, rounding toward zero.
    pub fn scaled(self, numerator: i32, denominator: i32) -> Self {
        let scale = |part| (i64::from(part) * i64::from(numerator) / i64::from(denominator)) as i32;
        Self::new(scale(self.x), scale(self.y))
    }

    /// The point of the segment from `start` to `end` that is closest to this one.
    pub fn closest_on_segment(self, start: Self, end: Self) -> Self {
        let segment = end - start;
        let whole = segment.length_squared().max(1);
        let part = (self - start).dot(segment).clamp(0, whole);
        // Most points lie beyond an end, and a division of 128 bits is slow.
        if part == 0 {
            return start;
        }
        if part == whole {
            return end;
        }
        let along = |span| (i128::from(span) * i128::from(part) / i128::from(whole)) as i32;
        start + Self::new(along(segment.x), along(segment.y))
    }

    /// The closest of the 256 directions, or east for the zero vector.
    pub fn angle(self) -> Angle {
        let x = i64::from(self.x).abs();
        let y = i64::from(self.y).abs();
        // How far this vector lies clockwise of a direction in the first quadrant.
        let lead = |step: usize| y * i64::from(SINE[64 - step]) - x * i64::from(SINE[step]);
        let mut step = 0;
        for stride in [32, 16, 8, 4, 2, 1] {
            if lead(step + stride) > 0 {
                step += stride;
            }
        }
        let step = (step + usize::from(lead(step + 1).abs() < lead(step).abs())) as u8;
        let step = if self.x < 0 { 128 - step } else { step };
        Angle(if self.y < 0 { step.wrapping_neg() } else { step })
    }

    pub fn tile(self) -> Tile {
        Tile::new(self.x.div_euclid(TILE_SUBPIXELS), self.y.div_euclid(TILE_SUBPIXELS))
    }
}

impl Add for Vec2 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vec2 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec2 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Vec2 {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Mul<i32> for Vec2 {
    type Output = Self;

    fn mul(self, factor: i32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// A direction, 256 to the turn, clockwise on screen from east.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Angle(pub u8);

impl Angle {
    pub const EAST: Self = Self(0);
    pub const SOUTH: Self = Self(64);
    pub const WEST: Self = Self(128);
    pub const NORTH: Self = Self(192);

    /// A vector in this direction, never longer than `length`.
    pub fn vector(self, length: i32) -> Vec2 {
        Vec2::new(self.turned(64).sine(), self.sine()).scaled(length, SINE_ONE)
    }

    /// Turned clockwise by `steps` 256ths of a turn.
    pub fn turned(self, steps: i32) -> Self {
        Self(self.0.wrapping_add(steps as u8))
    }

    fn sine(self) -> i32 {
        let step = usize::from(self.0 % 128);
        let size = SINE[step.min(128 - step)];
        if self.0 < 128 { size } else { -size }
    }
}

const SINE_ONE: i32 = 1 << 16;

/// A quarter turn of the sine, rounded down. It is a table because `sin` gives different results on
/// different platforms.
const SINE: [i32; 65] = [
    0, 1608, 3215, 4821, 6423, 8022, 9616, 11204, 12785, 14359, 15923, 17479, 19024, 20557, 22078,
    23586, 25079, 26557, 28020, 29465, 30893, 32302, 33692, 35061, 36409, 37736, 39039, 40319,
    41575, 42806, 44011, 45189, 46340, 47464, 48558, 49624, 50660, 51665, 52639, 53581, 54491,
    55368, 56212, 57022, 57797, 58538, 59243, 59913, 60547, 61144, 61705, 62228, 62714, 63162,
    63571, 63943, 64276, 64571, 64826, 65043, 65220, 65358, 65457, 65516, 65536,
];

/// A square of the map's grid. It may lie outside the map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile {
    pub x: i32,
    pub y: i32,
}

impl Tile {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub const fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(self.x + dx, self.y + dy)
    }

    pub const fn centre(self) -> Vec2 {
        let half = TILE_SUBPIXELS / 2;
        Vec2::new(self.x * TILE_SUBPIXELS + half, self.y * TILE_SUBPIXELS + half)
    }

    /// The four tiles that share an edge with this one.
    pub const fn neighbours(self) -> [Self; 4] {
        [self.offset(1, 0), self.offset(0, 1), self.offset(-1, 0), self.offset(0, -1)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_direction_survives_a_trip_through_a_vector() {
        for angle in (0..=255).map(Angle) {
            assert_eq!(angle.vector(10_000).angle(), angle);
        }
        assert_eq!(Vec2::ZERO.angle(), Angle::EAST);
        assert_eq!(Angle::SOUTH.vector(200), Vec2::new(0, 200));
    }

    #[test]
    fn no_direction_is_faster_than_another() {
        for angle in (0..=255).map(Angle) {
            let squared = angle.vector(320).length_squared();
            assert!((318 * 318..=320 * 320).contains(&squared), "{angle:?}");
        }
    }

    #[test]
    fn the_closest_point_stays_on_the_segment() {
        let start = Vec2::new(0, 0);
        let end = Vec2::new(100, 0);
        assert_eq!(Vec2::new(40, 9).closest_on_segment(start, end), Vec2::new(40, 0));
        assert_eq!(Vec2::new(140, 9).closest_on_segment(start, end), end);
        assert_eq!(Vec2::new(5, 5).closest_on_segment(start, start), start);
    }
}
