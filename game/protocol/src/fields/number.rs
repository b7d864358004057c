//! What can travel as one of a snapshot's numbers.

use gloam_rules::{Inbound, MAX_SEATS, Seat};

/// Any number must give a value, since it comes from the network.
pub(crate) trait Number: Copy {
    fn to_number(self) -> i32;
    fn from_number(number: i32) -> Self;
}

macro_rules! integers {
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
integers!(u8, u16, u32, i32);

/// Makes enums numbers, each from all its variants in their order.
macro_rules! choices {
    ($($choice:ty: $all:expr),*) => {$(
        impl $crate::fields::Number for $choice {
            fn to_number(self) -> i32 {
                self as i32
            }

            fn from_number(number: i32) -> Self {
                $all[number as usize % $all.len()]
            }
        }
    )*};
}
pub(crate) use choices;
choices!(bool: [false, true]);

impl Number for Seat {
    fn to_number(self) -> i32 {
        self.0.into()
    }

    fn from_number(number: i32) -> Self {
        Self(number as u8 % MAX_SEATS as u8)
    }
}

/// What is rarely set comes in the highest bits, since a small number costs fewer.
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

impl<T: Number> Number for Option<T> {
    fn to_number(self) -> i32 {
        self.map_or(0, |value| value.to_number().wrapping_add(1))
    }

    fn from_number(number: i32) -> Self {
        (number != 0).then(|| T::from_number(number.wrapping_sub(1)))
    }
}
