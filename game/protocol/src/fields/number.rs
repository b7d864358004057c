//! Converts the types of the rules to and from the `i32`s in a view.

use gloam_rules::{Inbound, MAX_SEATS, Seat};

/// A type that travels as one number of a view.
pub(crate) trait Number: Copy {
    fn to_number(self) -> i32;
    /// The number comes from the network, so this must accept any `i32` without panicking.
    fn from_number(number: i32) -> Self;
}

macro_rules! integer_numbers {
    ($($integer:ty),*) => {$(
        impl Number for $integer {
            fn to_number(self) -> i32 {
                self as i32
            }

            fn from_number(number: i32) -> Self {
                number as Self
            }
        }
    )*};
}
integer_numbers!(u8, u16, u32, i32);

/// Implements [`Number`] for enums. Each is given with the array of all its variants, in the order
/// of their declaration.
macro_rules! enum_numbers {
    ($($enum:ty: $all:expr),*) => {$(
        impl $crate::fields::Number for $enum {
            fn to_number(self) -> i32 {
                self as i32
            }

            fn from_number(number: i32) -> Self {
                $all[number as usize % $all.len()]
            }
        }
    )*};
}
pub(crate) use enum_numbers;
enum_numbers!(bool: [false, true]);

impl Number for Seat {
    fn to_number(self) -> i32 {
        self.0.into()
    }

    fn from_number(number: i32) -> Self {
        Self(number as u8 % MAX_SEATS as u8)
    }
}

/// Packs the timing of a projectile that could hit the viewer. From the lowest bit, the parts take
/// 6, 8, 1 and 15 bits.
///
/// The parts that are rarely set are in the highest bits, because a small number costs fewer bits.
impl Number for Inbound {
    fn to_number(self) -> i32 {
        let ended_at_age = self.ended_at_age.to_number().min(0x7fff);
        i32::from(self.rewind_quarter_ticks)
            | i32::from(self.launch_tick) << 6
            | i32::from(self.has_hit_viewer) << 14
            | ended_at_age << 15
    }

    fn from_number(number: i32) -> Self {
        Self {
            rewind_quarter_ticks: number as u8 & 0x3f,
            launch_tick: (number >> 6) as u8,
            has_hit_viewer: number >> 14 & 1 == 1,
            ended_at_age: Number::from_number(number >> 15 & 0x7fff),
        }
    }
}

/// `None` is 0, and any other value is its own number plus 1.
impl<T: Number> Number for Option<T> {
    fn to_number(self) -> i32 {
        self.map_or(0, |value| value.to_number().wrapping_add(1))
    }

    fn from_number(number: i32) -> Self {
        (number != 0).then(|| T::from_number(number.wrapping_sub(1)))
    }
}
