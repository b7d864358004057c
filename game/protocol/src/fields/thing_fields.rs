//! The list of a mode's kinds of entity, each with its fields.

use gloam_netcode::FIELDS;

/// An enum of kinds that converts to and from an entity's fields. [`thing_fields`] implements it.
pub(crate) trait ThingFields: Sized {
    const KINDS: &[KindLayout];

    fn to_fields(self) -> [i32; FIELDS];

    /// Returns `None` for a kind that is not in the list. The numbers come from the network, so the
    /// caller must check any field that has a limited range.
    fn from_fields(fields: [i32; FIELDS]) -> Option<Self>;
}

/// How one kind of entity is laid out in a view.
pub(crate) struct KindLayout {
    pub name: &'static str,
    /// The number in an entity's first field that stands for this kind.
    pub first_number: usize,
    /// How many consecutive numbers stand for this kind: one, or one for each seat.
    pub number_count: usize,
    pub field_names: &'static [&'static str],
}

/// Implements [`ThingFields`] from a line for each variant of an enum, of the form `Variant =
/// number { field, field }`. It does not compile if a variant or a field is missing, or if the
/// fields do not fit in an entity.
///
/// `a | b` packs several small values into one field. Each but the last must be below eight.
///
/// `number + seat` gives the kind a different number for each seat. The netcode then sees a new
/// entity when an id passes to another seat, and does not interpolate between the two.
macro_rules! thing_fields {
    ($kind:ident {
        $($variant:ident = $number:literal $(+ $seat:ident)? { $($($field:ident)|+),* })*
    }) => {
        const _: () = {
            use gloam_netcode::FIELDS;
            use $crate::fields::{KindLayout, Number, ThingFields, pack, entity_fields, unpack};

            impl ThingFields for $kind {
                const KINDS: &[KindLayout] = &[$(KindLayout {
                    name: stringify!($variant),
                    first_number: $number,
                    number_count: 1 $(* { let $seat = gloam_rules::MAX_SEATS; $seat })?,
                    field_names: &[$(stringify!($($field)|+)),*],
                }),*];

                fn to_fields(self) -> [i32; FIELDS] {
                    match self {$(
                        Self::$variant { $($seat,)? $($($field,)+)* } => entity_fields(
                            $number $(+ $seat.to_number())?,
                            [$(pack([$($field.to_number()),+])),*],
                        ),
                    )*}
                }

                fn from_fields([number, fields @ ..]: [i32; FIELDS]) -> Option<Self> {
                    let kind = Self::KINDS.iter().find(|kind| kind.has_number(number))?;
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

impl KindLayout {
    pub fn has_number(&self, number: i32) -> bool {
        (self.first_number..self.first_number + self.number_count).contains(&(number as usize))
    }
}

/// Returns an entity's fields: its kind, then `fields`, and then zeros.
pub(crate) fn entity_fields<const N: usize>(kind: i32, fields: [i32; N]) -> [i32; FIELDS] {
    const { assert!(N < FIELDS, "too many fields: pack some together") };
    let mut numbers = [kind].into_iter().chain(fields);
    std::array::from_fn(|_| numbers.next().unwrap_or(0))
}

/// The width of each part of a packed field but the last.
const PACKED_BITS: usize = 3;

/// Packs the parts into one number, with the first part lowest. The last part may have any size.
pub(crate) fn pack<const N: usize>(parts: [i32; N]) -> i32 {
    parts.iter().rev().fold(0, |packed, part| packed << PACKED_BITS | part)
}

/// Undoes [`pack`].
pub(crate) fn unpack<const N: usize>(packed: i32) -> [i32; N] {
    let mask = |index| if index + 1 < N { (1 << PACKED_BITS) - 1 } else { -1 };
    std::array::from_fn(|index| packed >> (PACKED_BITS * index) & mask(index))
}
