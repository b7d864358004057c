//! The list of the kinds of entity, each with its fields.

use gloam_netcode::FIELDS;

/// Made by [`thing_fields`].
pub(crate) trait ThingFields: Sized {
    const KINDS: &[KindNames];

    fn to_fields(self) -> [i32; FIELDS];

    /// `None` for a kind that is not in the list. A field may be out of range.
    fn from_fields(fields: [i32; FIELDS]) -> Option<Self>;
}

pub(crate) struct KindNames {
    pub name: &'static str,
    pub first_number: usize,
    /// One, or one for each seat.
    pub numbers: usize,
    pub fields: &'static [&'static str],
}

/// Takes a line for each variant of an enum: `Variant = number { field, field }`. It does not
/// compile if a variant or a field is missing, or if they do not fit an entity.
///
/// `a | b` packs choices of up to eight into one field. `number + seat` takes a number for each
/// seat, so that an id that passes to another seat is another entity.
macro_rules! thing_fields {
    ($kind:ident {
        $($variant:ident = $number:literal $(+ $seat:ident)? { $($($field:ident)|+),* })*
    }) => {
        const _: () = {
            use gloam_netcode::FIELDS;
            use $crate::fields::{KindNames, Number, ThingFields, pack, row, unpack};

            impl ThingFields for $kind {
                const KINDS: &[KindNames] = &[$(KindNames {
                    name: stringify!($variant),
                    first_number: $number,
                    numbers: 1 $(* { _ = stringify!($seat); gloam_rules::MAX_SEATS })?,
                    fields: &[$(stringify!($($field)|+)),*],
                }),*];

                fn to_fields(self) -> [i32; FIELDS] {
                    match self {$(
                        Self::$variant { $($seat,)? $($($field,)+)* } => row(
                            $number $(+ $seat.to_number())?,
                            [$(pack([$($field.to_number()),+])),*],
                        ),
                    )*}
                }

                fn from_fields([number, fields @ ..]: [i32; FIELDS]) -> Option<Self> {
                    let kind = Self::KINDS.iter().find(|kind| kind.has(number))?;
                    let mut fields = fields.into_iter();
                    Some(match kind.first_number {
                        $($number => {
                            $(let [$($field),+] = unpack(fields.next()?);)*
                            Self::$variant {
                                $($seat: Number::from_number(number - $number),)?
                                $($($field: Number::from_number($field),)+)*
                            }
                        })*
                        _ => return None,
                    })
                }
            }
        };
    };
}
pub(crate) use thing_fields;

impl KindNames {
    pub fn has(&self, number: i32) -> bool {
        (self.first_number..self.first_number + self.numbers).contains(&(number as usize))
    }
}

/// An entity's numbers: its kind, its fields, and zeros.
pub(crate) fn row<const N: usize>(kind: i32, fields: [i32; N]) -> [i32; FIELDS] {
    const { assert!(N < FIELDS, "too many fields: pack some together") };
    let mut numbers = [kind].into_iter().chain(fields);
    std::array::from_fn(|_| numbers.next().unwrap_or(0))
}

const CHOICE_BITS: usize = 3;

/// The last may be of any size.
pub(crate) fn pack<const N: usize>(choices: [i32; N]) -> i32 {
    choices.iter().rev().fold(0, |packed, choice| packed << CHOICE_BITS | choice)
}

pub(crate) fn unpack<const N: usize>(packed: i32) -> [i32; N] {
    let mask = |index| if index + 1 < N { (1 << CHOICE_BITS) - 1 } else { -1 };
    std::array::from_fn(|index| packed >> (CHOICE_BITS * index) & mask(index))
}
