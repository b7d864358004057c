//! Declares a section of the tuning table, so that a number's name, default and bounds stand on
//! one line and none can go unchecked.

use std::ops::RangeInclusive;

use super::TuningError;

/// One number of the table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tunable {
    /// The name as `section.field`, as in a config file.
    pub name: &'static str,
    pub value: i64,
    pub bounds: RangeInclusive<i64>,
}

/// Declares a struct of `name: type = default, lowest..=highest;` lines, with its `Default` and
/// a `tunables` method that lists them.
macro_rules! tunables {
    (
        $(#[$doc:meta])*
        pub struct $section:ident in $key:literal {
            $($(#[$field_doc:meta])* $field:ident: $kind:ty = $default:expr, $bounds:expr;)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $section {
            $($(#[$field_doc])* pub $field: $kind,)*
        }

        impl Default for $section {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $section {
            pub(crate) fn tunables(&self) -> Vec<$crate::tuning::Tunable> {
                vec![$($crate::tuning::Tunable {
                    name: concat!($key, ".", stringify!($field)),
                    value: i64::from(self.$field),
                    bounds: $bounds,
                },)*]
            }
        }
    };
}
pub(crate) use tunables;

pub(crate) fn check_range(
    name: &str,
    value: i64,
    bounds: RangeInclusive<i64>,
) -> Result<(), TuningError> {
    if bounds.contains(&value) {
        return Ok(());
    }
    let (lowest, highest) = bounds.into_inner();
    Err(TuningError::OutOfRange { name: name.to_owned(), value, lowest, highest })
}
