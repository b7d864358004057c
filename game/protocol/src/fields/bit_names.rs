//! Labels the bits of snapshots with the names of a mode's fields, for the net graph and reports.

use gloam_netcode::FieldBits;

use super::thing_fields::ThingFields;
use super::value_fields::ValueFields;

/// Returns each name in a mode's two lists, in their order, with the bits that it took. Fields
/// that share a name are added together.
pub(crate) fn name_bits<V: ValueFields, T: ThingFields>(
    bits: &FieldBits<u64>,
) -> Vec<(String, u64)> {
    let mut totals = Vec::<(String, u64)>::new();
    let mut add = |name: String, bits| match totals.iter_mut().find(|(known, _)| *known == name) {
        Some((_, total)) => *total += bits,
        None => totals.push((name, bits)),
    };
    for (name, bits) in V::names().into_iter().zip(bits.values) {
        add(name.to_owned(), bits);
    }
    for kind in T::KINDS {
        for bits_by_field in bits.entities.iter().skip(kind.first_number).take(kind.number_count) {
            let field_names = ["id and motion"].iter().chain(kind.field_names);
            for (field_name, &bits) in field_names.zip(bits_by_field) {
                add(format!("{}: {field_name}", kind.name), bits);
            }
        }
    }
    totals
}
