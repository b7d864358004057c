//! Stores the things of a sight, tick after tick, exactly and at little cost to the server.
//!
//! Writer and reader both guess that a thing keeps its velocity and its kind. Most things do, and
//! those take no bytes and only a comparison.

use gloam_rules::Vec2;
use gloam_rules::thing::ThingOf;

use super::ReplayError;
use super::edit::{Edit, EditWriter, MAX_THINGS, read_edit};
use super::record::{ByteReader, ByteWriter};
use super::row::{read_differences, write_differences};
use super::tracks::{FIELD_COUNT, Fields};

/// A thing's row is the columns of its motion, then its flag, then its fields.
const MOTION_COLUMNS: usize = 4;
const FIRST_FIELD: usize = MOTION_COLUMNS + 1;
const COLUMNS: usize = FIRST_FIELD + FIELD_COUNT;

/// The position and the velocity are in subpixels. The velocity is how far the thing moved in the
/// last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SentMotion {
    pub position: [i32; 2],
    pub velocity: [i32; 2],
}

impl SentMotion {
    pub fn new(position: Vec2, velocity: Vec2) -> Self {
        Self { position: [position.x, position.y], velocity: [velocity.x, velocity.y] }
    }

    /// Where the thing gets to in `ticks`, if it moves at `velocity`.
    fn position_after(&self, ticks: i32, velocity: [i32; 2]) -> [i32; 2] {
        [
            self.position[0].wrapping_add(velocity[0].wrapping_mul(ticks)),
            self.position[1].wrapping_add(velocity[1].wrapping_mul(ticks)),
        ]
    }

    /// The change of velocity up to `next`, and then how far the new velocity misses the new position.
    fn differences_to(&self, next: &Self, ticks: i32) -> [i64; MOTION_COLUMNS] {
        let guess = self.position_after(ticks, next.velocity);
        [
            next.velocity[0].wrapping_sub(self.velocity[0]).into(),
            next.velocity[1].wrapping_sub(self.velocity[1]).into(),
            next.position[0].wrapping_sub(guess[0]).into(),
            next.position[1].wrapping_sub(guess[1]).into(),
        ]
    }

    /// The inverse of [`Self::differences_to`].
    fn apply(&mut self, differences: &[i64], ticks: i32) {
        let velocity =
            [0, 1].map(|axis| self.velocity[axis].wrapping_add(differences[axis] as i32));
        let guess = self.position_after(ticks, velocity);
        self.position = [0, 1].map(|axis| guess[axis].wrapping_add(differences[2 + axis] as i32));
        self.velocity = velocity;
    }

    /// Writes `next`, which is `ticks` later, as its differences from this motion. This motion then
    /// becomes `next`.
    pub fn write_next(&mut self, next: Self, ticks: i32, out: &mut ByteWriter) {
        write_differences(&self.differences_to(&next, ticks), out);
        *self = next;
    }

    pub fn read_next(&mut self, bytes: &mut ByteReader, ticks: i32) -> Result<(), ReplayError> {
        self.apply(&read_differences::<MOTION_COLUMNS>(bytes)?, ticks);
        Ok(())
    }
}

/// What a thing is, as the format stores it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SentKind {
    /// Whether a client draws it at the player's own time, and not at the earlier time of others.
    pub is_in_present: bool,
    pub fields: Fields,
}

/// A thing as it is read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SentThing {
    pub id: u32,
    pub motion: SentMotion,
    pub kind: SentKind,
}

/// Keeps the last tick's things with their live kind `K`, which is quick to compare.
pub struct ThingsWriter<K> {
    last: Vec<ThingOf<K>>,
    /// The buffer in which the next tick's things are collected.
    spare: Vec<ThingOf<K>>,
}

impl<K> Default for ThingsWriter<K> {
    fn default() -> Self {
        Self { last: Vec::new(), spare: Vec::new() }
    }
}

impl<K: Copy + PartialEq> ThingsWriter<K> {
    /// Writes the things of a tick that is `ticks` after the last. `collect` puts them in a list, in
    /// order of id. `store_kind` is called only for a thing that is new or whose kind has changed.
    pub fn write(
        &mut self,
        ticks: i32,
        out: &mut ByteWriter,
        collect: impl FnOnce(&mut Vec<ThingOf<K>>),
        store_kind: impl Fn(&ThingOf<K>) -> SentKind,
    ) {
        self.spare.clear();
        collect(&mut self.spare);
        self.spare.truncate(MAX_THINGS);
        let mut edits = EditWriter::default();
        let mut unmatched = &self.last[..];
        for thing in &self.spare {
            while let [gone, rest @ ..] = unmatched
                && gone.id < thing.id
            {
                edits.write(Edit::Remove, out);
                unmatched = rest;
            }
            let motion = SentMotion::new(thing.position, thing.velocity);
            let Some((old, rest)) = unmatched.split_first().filter(|(old, _)| old.id == thing.id)
            else {
                edits.write(Edit::Add, out);
                out.unsigned(thing.id.0.into());
                let from_rest = SentMotion::default().differences_to(&motion, 0);
                write_row(from_rest, &SentKind::default(), &store_kind(thing), out);
                continue;
            };
            unmatched = rest;
            let moved = SentMotion::new(old.position, old.velocity).differences_to(&motion, ticks);
            if old.kind != thing.kind {
                edits.write(Edit::Correct, out);
                write_row(moved, &store_kind(old), &store_kind(thing), out);
            } else if moved != [0; MOTION_COLUMNS] {
                edits.write(Edit::Correct, out);
                write_differences(&moved, out);
            } else {
                edits.skip();
            }
        }
        for _gone in unmatched {
            edits.write(Edit::Remove, out);
        }
        edits.write(Edit::End, out);
        std::mem::swap(&mut self.last, &mut self.spare);
    }
}

fn write_row(moved: [i64; MOTION_COLUMNS], old: &SentKind, new: &SentKind, out: &mut ByteWriter) {
    let mut row = [0; COLUMNS];
    row[..MOTION_COLUMNS].copy_from_slice(&moved);
    row[MOTION_COLUMNS] = (old.is_in_present != new.is_in_present).into();
    for index in 0..FIELD_COUNT {
        row[FIRST_FIELD + index] = new.fields[index].wrapping_sub(old.fields[index]);
    }
    write_differences(&row, out);
}

/// Changes `things` into those of the next tick, which is `ticks` later.
pub fn read_things(
    things: &mut Vec<SentThing>,
    bytes: &mut ByteReader,
    ticks: i32,
) -> Result<(), ReplayError> {
    let mut next = 0;
    loop {
        let (edit, index) = read_edit(bytes, next, things.len())?;
        for thing in &mut things[next..index] {
            thing.motion.apply(&[0; MOTION_COLUMNS], ticks);
        }
        match edit {
            Edit::End => return Ok(()),
            Edit::Remove => {
                things.remove(index);
                next = index;
                continue;
            }
            Edit::Add => {
                let id = bytes.unsigned()? as u32;
                things.insert(index, SentThing { id, ..SentThing::default() });
            }
            Edit::Correct => {}
        }
        let row: [i64; COLUMNS] = read_differences(bytes)?;
        let thing = &mut things[index];
        thing.motion.apply(&row, if edit == Edit::Add { 0 } else { ticks });
        thing.kind.is_in_present ^= row[MOTION_COLUMNS] != 0;
        for (field, difference) in thing.kind.fields.iter_mut().zip(&row[FIRST_FIELD..]) {
            *field = field.wrapping_add(*difference);
        }
        next = index + 1;
    }
}

#[cfg(test)]
mod tests {
    use gloam_rules::ThingId;
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn store_kind(thing: &ThingOf<u8>) -> SentKind {
        SentKind { is_in_present: thing.kind == 1, fields: [thing.kind.into(); _] }
    }

    /// The numbers are mostly small, so that the coder often predicts a thing's motion exactly.
    fn any_vector() -> impl Strategy<Value = Vec2> {
        let part = || prop_oneof![9 => 0..2, 1 => any::<i32>()];
        (part(), part()).prop_map(|(x, y)| Vec2::new(x, y))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn any_things_come_back_exactly(
            ticks in vec((btree_map(0u32..6, (any_vector(), any_vector(), 0u8..3), 0..6), 0..3), 1..12),
        ) {
            let mut writer = ThingsWriter::default();
            let mut read = Vec::new();
            for (parts_by_id, elapsed_ticks) in ticks {
                let things: Vec<_> = parts_by_id
                    .into_iter()
                    .map(|(id, (position, velocity, kind))| {
                        ThingOf { id: ThingId(id), position, velocity, kind }
                    })
                    .collect();
                let mut out = ByteWriter::default();
                writer.write(elapsed_ticks, &mut out, |list| list.extend(&things), store_kind);
                read_things(&mut read, &mut ByteReader::new(&out.bytes), elapsed_ticks).unwrap();
                let expected = things.iter().map(|thing| SentThing {
                    id: thing.id.0,
                    motion: SentMotion::new(thing.position, thing.velocity),
                    kind: store_kind(thing),
                });
                prop_assert_eq!(&read, &expected.collect::<Vec<_>>());
            }
        }
    }
}
