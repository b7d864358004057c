//! The tools with which a mode lists the numbers in its snapshots.
//!
//! A mode names each number once, in its `fields.rs`. That one list writes the numbers, reads them,
//! and labels the bits that they cost.

mod bit_names;
mod number;
#[cfg(test)]
mod tests;
mod thing_fields;
mod value_fields;

pub(crate) use self::bit_names::name_bits;
pub(crate) use self::number::{Number, enum_numbers};
pub(crate) use self::thing_fields::{
    KindLayout, ThingFields, entity_fields, pack, thing_fields, unpack,
};
pub(crate) use self::value_fields::{ValueFields, ValueVisitor};
