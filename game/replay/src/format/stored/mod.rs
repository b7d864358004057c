//! The format's own copies of the types that a file holds as JSON.
//!
//! Only these copies are serialised, never the live types of the rules or the protocol. Each copy is
//! converted field by field and variant by variant, so a change to a live type stops this crate from
//! compiling instead of changing the format. To follow such a change:
//!
//! - For a new field, add it here with `#[serde(default)]`, so that older files still open.
//! - For a new variant, add it here.
//! - For a new name, rename it here too, and keep the stored name with `#[serde(rename)]`.

mod common;
mod content;
mod extraction;
mod fight;
mod robots;
mod species;
mod tuning;

pub(crate) use self::common::{ChatChannel, RosterEntry, Seat, Utterance};
pub(crate) use self::content::Content;
pub(crate) use self::extraction::{CaveId, Depth, Inventory, Landmark, RunReport, Survey, Zone};
pub(crate) use self::fight::FightView;
pub(crate) use self::robots::{Deed, MatchResult, ScoreRow};
pub(crate) use self::species::Key;
pub(crate) use self::tuning::Tuning;

/// A type of the format that stands for a live type.
pub(crate) trait Stored {
    type Live;

    fn store(live: &Self::Live) -> Self;
    fn restore(self) -> Self::Live;
}

/// Declares the stored copy of a struct, with its conversions. Every field must be listed.
macro_rules! stored_struct {
    ($(#[$attribute:meta])* $name:ident for $live:ty {
        $($(#[$field_attribute:meta])* $field:ident: $stored:ty),* $(,)?
    }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        $(#[$attribute])*
        pub(crate) struct $name {
            $($(#[$field_attribute])* $field: $stored,)*
        }

        impl $crate::format::stored::Stored for $name {
            type Live = $live;

            fn store(live: &$live) -> Self {
                Self { $($field: <$stored>::store(&live.$field),)* }
            }

            fn restore(self) -> $live {
                type Live = $live;
                Live { $($field: self.$field.restore(),)* }
            }
        }
    };
}
use stored_struct;

/// Declares the stored copy of an enum, with its conversions. Every variant must be listed. The one
/// field of a tuple variant is given a name, which is not stored.
macro_rules! stored_enum {
    ($(#[$attribute:meta])* $name:ident for $live:ty {
        $(
            $(#[$variant_attribute:meta])*
            $variant:ident
            $(($value:ident: $value_type:ty))?
            $({ $($(#[$field_attribute:meta])* $field:ident: $field_type:ty),* })?
        ),* $(,)?
    }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        $(#[$attribute])*
        pub(crate) enum $name {
            $(
                $(#[$variant_attribute])*
                $variant $(($value_type))? $({ $($(#[$field_attribute])* $field: $field_type),* })?,
            )*
        }

        impl $crate::format::stored::Stored for $name {
            type Live = $live;

            fn store(live: &$live) -> Self {
                type Live = $live;
                match live {$(
                    Live::$variant $(($value))? $({ $($field),* })? => Self::$variant
                        $((<$value_type>::store($value)))?
                        $({ $($field: <$field_type>::store($field)),* })?,
                )*}
            }

            fn restore(self) -> $live {
                type Live = $live;
                match self {$(
                    Self::$variant $(($value))? $({ $($field),* })? => Live::$variant
                        $(($value.restore()))?
                        $({ $($field: $field.restore()),* })?,
                )*}
            }
        }
    };
}
use stored_enum;

/// Declares the stored copy of a struct with one unnamed field, which is stored as that field alone.
macro_rules! stored_newtype {
    ($name:ident($inner:ty) for $live:path) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        pub(crate) struct $name($inner);

        impl $crate::format::stored::Stored for $name {
            type Live = $live;

            fn store(live: &$live) -> Self {
                Self(<$inner>::store(&live.0))
            }

            fn restore(self) -> $live {
                $live(self.0)
            }
        }
    };
}
use stored_newtype;

macro_rules! stored_as_themselves {
    ($($plain:ty),*) => {$(
        impl Stored for $plain {
            type Live = Self;

            fn store(live: &Self) -> Self {
                live.to_owned()
            }

            fn restore(self) -> Self {
                self
            }
        }
    )*};
}
stored_as_themselves!(bool, u8, u16, u32, i8, i32, String);

impl<T: Stored> Stored for Option<T> {
    type Live = Option<T::Live>;

    fn store(live: &Self::Live) -> Self {
        live.as_ref().map(T::store)
    }

    fn restore(self) -> Self::Live {
        self.map(T::restore)
    }
}

impl<T: Stored, E: Stored> Stored for Result<T, E> {
    type Live = Result<T::Live, E::Live>;

    fn store(live: &Self::Live) -> Self {
        live.as_ref().map(T::store).map_err(E::store)
    }

    fn restore(self) -> Self::Live {
        self.map(T::restore).map_err(E::restore)
    }
}

impl<T: Stored> Stored for Vec<T> {
    type Live = Vec<T::Live>;

    fn store(live: &Self::Live) -> Self {
        live.iter().map(T::store).collect()
    }

    fn restore(self) -> Self::Live {
        self.into_iter().map(T::restore).collect()
    }
}

/// A set is stored as a list.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Set<T>(Vec<T>);

impl<T: Stored<Live: Ord>> Stored for Set<T> {
    type Live = std::collections::BTreeSet<T::Live>;

    fn store(live: &Self::Live) -> Self {
        Self(live.iter().map(T::store).collect())
    }

    fn restore(self) -> Self::Live {
        self.0.into_iter().map(T::restore).collect()
    }
}

impl<T> Default for Set<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Stored, const N: usize> Stored for [T; N] {
    type Live = [T::Live; N];

    fn store(live: &Self::Live) -> Self {
        live.each_ref().map(T::store)
    }

    fn restore(self) -> Self::Live {
        self.map(T::restore)
    }
}
