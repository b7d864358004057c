//! The number of a tick of the simulation.

use std::ops::{Add, Sub};

/// The number of one tick of the server's simulation. It wraps around, so ticks are compared by
/// their difference and have no `Ord`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tick(pub u32);

impl Tick {
    /// Returns the lowest `count` bits, which is how a tick usually travels.
    pub(crate) fn low_bits(self, count: u32) -> u32 {
        self.0 & ((1 << count) - 1)
    }

    /// Undoes [`low_bits`](Self::low_bits): returns the tick nearest to `self` whose lowest `count`
    /// bits are `low_bits`.
    pub(crate) fn nearest_with(self, count: u32, low_bits: u32) -> Self {
        let unused_bits = u32::BITS - count;
        self + ((low_bits.wrapping_sub(self.0) << unused_bits).cast_signed() >> unused_bits)
    }

    /// Returns whether this tick is later than `other`. The two must be less than 2³¹ ticks apart.
    pub fn is_after(self, other: Self) -> bool {
        self - other > 0
    }
}

impl Add<i32> for Tick {
    type Output = Self;

    fn add(self, ticks: i32) -> Self {
        Self(self.0.wrapping_add_signed(ticks))
    }
}

impl Sub<i32> for Tick {
    type Output = Self;

    fn sub(self, ticks: i32) -> Self {
        Self(self.0.wrapping_sub_signed(ticks))
    }
}

impl Sub for Tick {
    type Output = i32;

    fn sub(self, earlier: Self) -> i32 {
        self.0.wrapping_sub(earlier.0).cast_signed()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn low_bits_name_a_tick_on_either_side_of_every_wrap() {
        for here in [0, 4095, 4096, u32::MAX / 2, u32::MAX].map(Tick) {
            for distance in [-2048, -1, 0, 1, 2047] {
                assert_eq!(here.nearest_with(12, (here + distance).low_bits(12)), here + distance);
            }
        }
    }
}
