//! The server's count of simulation steps.

use std::ops::{Add, Sub};

/// A step of the simulation. It wraps, so ticks are compared by their difference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tick(pub u32);

impl Tick {
    /// How many of a tick's bits travel. They suffice for packets delayed by up to 2,047 ticks,
    /// and QUIC discards a packet long before that.
    pub(crate) const WIRE_BITS: u32 = 12;

    pub(crate) fn wire_bits(self) -> u32 {
        self.0 & ((1 << Self::WIRE_BITS) - 1)
    }

    /// The tick nearest to this one that ends in `wire_bits`.
    pub(crate) fn nearest_with(self, wire_bits: u32) -> Self {
        let unused_bits = u32::BITS - Self::WIRE_BITS;
        self + ((wire_bits.wrapping_sub(self.0) << unused_bits).cast_signed() >> unused_bits)
    }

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
    fn wire_bits_name_a_tick_on_either_side_of_every_wrap() {
        for here in [0, 4095, 4096, u32::MAX / 2, u32::MAX].map(Tick) {
            for distance in [-2048, -1, 0, 1, 2047] {
                assert_eq!(here.nearest_with((here + distance).wire_bits()), here + distance);
            }
        }
    }
}
