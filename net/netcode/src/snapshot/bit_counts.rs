//! How many of a snapshot's bits each of its parts took. The decoder counts them for diagnostics.

use crate::view::{FIELDS, VALUES};

/// [`FieldBits`] counts the bits of the entities whose kind is below this number.
pub const COUNTED_KINDS: usize = 32;

/// The size in bits of each section of one snapshot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BitCounts {
    /// The snapshot's tick, its baseline's tick and the receipt for the client's commands.
    pub header: u32,
    /// The viewer's own motion.
    pub own_motion: u32,
    /// The changes to [`View::values`](crate::View::values).
    pub values: u32,
    /// The entities that turned, changed a field or left the view.
    pub changed_things: u32,
    /// The entities that came into view.
    pub new_things: u32,
    /// The last three sections again, divided by field. This leaves out the bits that belong to no
    /// field, such as the lengths of lists.
    pub by_field: FieldBits,
}

/// The bits that each number of a view took. They are listed by index, because only the game knows
/// the numbers' names. `N` is `u16` for one snapshot, and `u64` for a total.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldBits<N = u16> {
    /// The bits of each of [`View::values`](crate::View::values).
    pub values: [N; VALUES],
    /// The bits of the entities, indexed by kind and then by field. The count for the first field,
    /// which is the kind, also includes the entity's id and motion.
    pub entities: [[N; FIELDS]; COUNTED_KINDS],
}

impl<N: Copy + Default> Default for FieldBits<N> {
    fn default() -> Self {
        Self { values: [N::default(); _], entities: [[N::default(); _]; _] }
    }
}

impl FieldBits {
    /// Adds one entity that took `total_bits` in all, of which its fields took `by_field`.
    pub(super) fn count_entity(&mut self, kind: i32, total_bits: u32, mut by_field: [u16; FIELDS]) {
        let Some(counts) = self.entities.get_mut(kind as usize) else { return };
        by_field[0] = total_bits as u16 - by_field[1..].iter().sum::<u16>();
        for (count, bits) in counts.iter_mut().zip(by_field) {
            *count = count.saturating_add(bits);
        }
    }
}

impl FieldBits<u64> {
    /// Adds the counts of one snapshot, or of another total, to this total.
    pub fn add<N: Copy + Into<u64>>(&mut self, other: &FieldBits<N>) {
        let totals = self.values.iter_mut().chain(self.entities.as_flattened_mut());
        let additions = other.values.iter().chain(other.entities.as_flattened());
        for (total, &bits) in totals.zip(additions) {
            *total += bits.into();
        }
    }
}
