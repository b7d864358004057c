//! Turns the fields of a value into the columns of a row, and back.
//!
//! Each stored type has one `visit` function, which passes its fields to [`Columns`] in their stored
//! order. The same function writes and reads, so the two cannot disagree.

use std::slice::{Iter, IterMut};
use std::time::Duration;

use gloam_rules::Vec2;

/// A row's mask has one bit for each column.
pub const MAX_COLUMNS: usize = u128::BITS as usize;
/// The precision of a stored duration.
const TIME_STEP: Duration = Duration::from_micros(250);
/// The precision of a stored distance.
const STEPS_PER_PX: f32 = 16.0;

/// An enum that is stored as a number. Implement it with [`choices`].
pub trait Choice: Copy {
    fn to_number(self) -> i64;
    fn from_number(number: i64) -> Option<Self>;
}

/// Gives each variant of an enum its stored number, from 0. It does not compile if a variant is
/// missing.
macro_rules! choices {
    ($choice:ty { $($variant:ident = $number:literal),* $(,)? }) => {
        impl $crate::format::columns::Choice for $choice {
            fn to_number(self) -> i64 {
                match self {
                    $(Self::$variant => $number,)*
                }
            }

            fn from_number(number: i64) -> Option<Self> {
                match number {
                    $($number => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
pub(super) use choices;

/// A position in a row that is being written or read.
///
/// Reading accepts any numbers. A column that is missing or out of range reads as if it were 0.
pub enum Columns<'a> {
    Writing(IterMut<'a, i64>),
    Reading(Iter<'a, i64>),
}

impl<'a> Columns<'a> {
    /// Writes the columns that `visit` lists to the start of `row`, and returns their count.
    pub fn write(row: &mut [i64], visit: impl FnOnce(&mut Columns)) -> usize {
        let capacity = row.len();
        let mut columns = Columns::Writing(row.iter_mut());
        visit(&mut columns);
        capacity - columns.unvisited()
    }

    pub fn reading(row: &'a [i64]) -> Self {
        Self::Reading(row.iter())
    }

    fn unvisited(&self) -> usize {
        match self {
            Self::Writing(row) => row.len(),
            Self::Reading(row) => row.len(),
        }
    }

    /// Visits one column. When writing, stores `number` and returns `None`. When reading, returns
    /// the stored number.
    #[inline]
    pub fn column(&mut self, number: i64) -> Option<i64> {
        match self {
            Self::Writing(row) => {
                *row.next().expect("every list of columns fits its row") = number;
                None
            }
            Self::Reading(row) => Some(row.next().copied().unwrap_or(0)),
        }
    }

    #[inline]
    pub fn number<T: Copy + Default + TryInto<i64> + TryFrom<i64>>(&mut self, field: &mut T) {
        if let Some(number) = self.column((*field).try_into().unwrap_or(0)) {
            *field = T::try_from(number).unwrap_or_default();
        }
    }

    /// Stores `None` as 0, and a number as one more than itself.
    #[inline]
    pub fn optional<T: Copy + Into<i64> + TryFrom<i64>>(&mut self, field: &mut Option<T>) {
        if let Some(number) = self.column(field.map_or(0, |value| value.into() + 1)) {
            *field = if number > 0 { T::try_from(number - 1).ok() } else { None };
        }
    }

    #[inline]
    pub fn flag(&mut self, field: &mut bool) {
        if let Some(number) = self.column((*field).into()) {
            *field = number == 1;
        }
    }

    #[inline]
    pub fn choice<T: Choice>(&mut self, field: &mut T) {
        if let Some(number) = self.column(field.to_number()) {
            *field = T::from_number(number).or(T::from_number(0)).expect("choices begin at 0");
        }
    }

    /// Stores `None` as 0, and a choice as one more than its number.
    #[inline]
    pub fn optional_choice<T: Choice>(&mut self, field: &mut Option<T>) {
        if let Some(number) = self.column(field.map_or(0, |choice| choice.to_number() + 1)) {
            *field = T::from_number(number.wrapping_sub(1));
        }
    }

    pub fn point(&mut self, field: &mut Vec2) {
        self.number(&mut field.x);
        self.number(&mut field.y);
    }

    pub fn distance_px(&mut self, field: &mut f32) {
        if let Some(steps) = self.column((*field * STEPS_PER_PX).round() as i64) {
            *field = steps.clamp(0, i32::MAX.into()) as f32 / STEPS_PER_PX;
        }
    }

    pub fn duration(&mut self, field: &mut Duration) {
        if let Some(steps) = self.column(field.div_duration_f64(TIME_STEP).round() as i64) {
            *field = TIME_STEP * u32::try_from(steps).unwrap_or(0);
        }
    }
}
