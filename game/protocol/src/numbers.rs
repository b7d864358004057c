//! Turns a sight's fields into a view's numbers and back, from one list of them.

use gloam_rules::robots::{CoreState, Group, Kit, RobotState, Speech, Stance, Team};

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

macro_rules! choices {
    ($($choice:ty: $all:expr),*) => {$(
        impl Number for $choice {
            fn to_number(self) -> i32 {
                self as i32
            }

            fn from_number(number: i32) -> Self {
                $all[number as usize % $all.len()]
            }
        }
    )*};
}
choices!(
    bool: [false, true],
    CoreState: CoreState::ALL,
    Group: Group::ALL,
    Kit: Kit::ALL,
    RobotState: RobotState::ALL,
    Speech: Speech::ALL,
    Stance: Stance::ALL,
    Team: Team::BOTH
);

impl<T: Number> Number for Option<T> {
    fn to_number(self) -> i32 {
        self.map_or(0, |value| value.to_number().wrapping_add(1))
    }

    fn from_number(number: i32) -> Self {
        (number != 0).then(|| T::from_number(number.wrapping_sub(1)))
    }
}

/// Visits numbers in order, to write or to read them.
pub(crate) enum Cursor<'a> {
    Writing(std::slice::IterMut<'a, i32>),
    Reading(std::slice::Iter<'a, i32>),
}

impl Cursor<'_> {
    pub fn visit<T: Number>(&mut self, field: &mut T) -> &mut Self {
        const ROOM: &str = "a view has a number for every field";
        match self {
            Self::Writing(numbers) => *numbers.next().expect(ROOM) = field.to_number(),
            Self::Reading(numbers) => *field = T::from_number(*numbers.next().expect(ROOM)),
        }
        self
    }
}

/// Several small choices in one number.
const CHOICE_BITS: usize = 3;

pub(crate) fn pack(choices: [i32; 4]) -> i32 {
    choices.iter().rev().fold(0, |packed, choice| packed << CHOICE_BITS | choice)
}

pub(crate) fn unpack(packed: i32) -> [i32; 4] {
    std::array::from_fn(|index| packed >> (CHOICE_BITS * index) & ((1 << CHOICE_BITS) - 1))
}
