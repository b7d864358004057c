//! Codes a view as its difference from a baseline. What did not change costs nothing.

use super::field_bits::FieldBits;
use super::motion::MotionCode;
use super::velocity::VelocityCode;
use crate::bits::{Code, Malformed, Reader, Writer};
use crate::view::{Entity, FIELDS, MAX_ENTITIES, Motion, Polar, View};

const NUMBERS_SKIPPED: Code = Code { order: 0 };
const NUMBER_CHANGE: Code = Code { order: 5 };
const CHANGED_COUNT: Code = Code { order: 2 };
const THINGS_SKIPPED: Code = Code { order: 1 };
const NEW_COUNT: Code = Code { order: 0 };
const IDS_SKIPPED: Code = Code { order: 4 };

/// Where a snapshot's bits went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BitCounts {
    /// The tick, the baseline and the receipt for inputs.
    pub header: u32,
    /// The player's own exact motion.
    pub own_motion: u32,
    /// Stamina, danger, the zone and other loose numbers.
    pub values: u32,
    /// Things that turned, changed or left the view.
    pub changed_things: u32,
    /// Things that came into view.
    pub new_things: u32,
    /// The last three again, but for the counts and marks between their parts.
    pub by_field: FieldBits,
}

/// A view that both ends have, and how long before the new one it was taken.
#[derive(Clone, Copy)]
pub(super) struct Baseline<'a> {
    view: &'a View,
    pub age_ticks: i32,
    code: MotionCode,
}

impl<'a> Baseline<'a> {
    /// Without a view and its age, this codes a whole state: a delta against nothing.
    pub fn new(polar: Polar, known: Option<(&'a View, i32)>) -> Self {
        let (view, age_ticks) = known.unwrap_or((const { &View::EMPTY }, 1));
        let code = MotionCode { velocity: VelocityCode::for_baseline(polar, view), age_ticks };
        Self { view, age_ticks, code }
    }

    /// What the client will believe of a thing unless told otherwise.
    pub fn expected(self, id: u32) -> Option<Entity> {
        self.view.entity(id).map(|entity| entity.after(self.age_ticks))
    }

    pub fn write(self, writer: &mut Writer, view: &View) {
        self.write_motion(writer, self.view.own.after(self.age_ticks), view.own);
        write_numbers(writer, &self.view.values, &view.values);

        let mut changed = Vec::new();
        let mut new = Vec::new();
        let mut current = view.entities.iter().peekable();
        for (index, old) in (0..).zip(&self.view.entities) {
            new.extend(std::iter::from_fn(|| current.next_if(|entity| entity.id < old.id)));
            let expected = old.after(self.age_ticks);
            let actual = current.next_if(|entity| entity.id == old.id);
            if actual != Some(&expected) {
                changed.push((index, expected, actual));
            }
        }
        new.extend(current);

        writer.unsigned(CHANGED_COUNT, changed.len() as u32);
        let mut next_index = 0;
        for (index, expected, actual) in changed {
            writer.unsigned(THINGS_SKIPPED, index - next_index);
            self.write_change(writer, &expected, actual);
            next_index = index + 1;
        }
        writer.unsigned(NEW_COUNT, new.len() as u32);
        let mut neighbour = &Entity::default();
        for entity in new {
            self.write_new(writer, neighbour, entity);
            neighbour = entity;
        }
    }

    pub fn read(self, reader: &mut Reader, counts: &mut BitCounts) -> Result<View, Malformed> {
        let own = self.read_motion(reader, self.view.own.after(self.age_ticks))?;
        counts.own_motion = reader.take_bit_count();
        let values = read_numbers(reader, self.view.values, &mut counts.by_field.values)?;
        counts.values = reader.take_bit_count();

        let mut entities = Vec::with_capacity(self.view.entities.len());
        let mut known = self.view.entities.iter().map(|entity| entity.after(self.age_ticks));
        for _ in 0..reader.unsigned(CHANGED_COUNT)? {
            entities.extend(known.by_ref().take(reader.unsigned(THINGS_SKIPPED)? as usize));
            let expected = known.next().ok_or(Malformed::OutOfRange("changed thing"))?;
            let mut by_field = [0; _];
            let (actual, bits) =
                reader.counting(|it| self.read_change(it, expected, &mut by_field))?;
            counts.by_field.count_entity(actual.unwrap_or(expected).fields[0], bits, by_field);
            entities.extend(actual);
        }
        entities.extend(known);
        counts.changed_things = reader.take_bit_count();

        let room = (MAX_ENTITIES - entities.len()) as u32;
        let mut neighbour = Entity::default();
        for _ in 0..reader.at_most(NEW_COUNT, room, "count of things")? {
            let mut by_field = [0; _];
            let (entity, bits) =
                reader.counting(|it| self.read_new(it, &neighbour, &mut by_field))?;
            counts.by_field.count_entity(entity.fields[0], bits, by_field);
            entities.push(entity);
            neighbour = entity;
        }
        counts.new_things = reader.take_bit_count();
        entities.sort_by_key(|entity| entity.id);
        if !entities.is_sorted_by(|a, b| a.id < b.id) {
            return Err(Malformed::OutOfRange("new thing's id"));
        }
        Ok(View { own, values, entities })
    }

    /// About what it costs to bring the client up to date on `entity`.
    pub fn cost_bits(self, entity: &Entity) -> u32 {
        let mut writer = Writer::new();
        match self.expected(entity.id) {
            Some(expected) => self.write_change(&mut writer, &expected, Some(entity)),
            None => self.write_new(&mut writer, &Entity { fields: [0; _], ..*entity }, entity),
        }
        writer.bits()
    }

    fn write_change(self, writer: &mut Writer, expected: &Entity, actual: Option<&Entity>) {
        let only_turned = actual.filter(|actual| {
            actual.fields == expected.fields
                && self.code.is_one_turn(expected.motion, actual.motion)
        });
        writer.flag(only_turned.is_some());
        if let Some(actual) = only_turned {
            return self.code.write(writer, expected.motion, actual.motion);
        }
        writer.flag(actual.is_some());
        if let Some(actual) = actual {
            write_numbers(writer, &expected.fields, &actual.fields);
            self.write_motion(writer, expected.motion, actual.motion);
        }
    }

    fn read_change(
        self,
        reader: &mut Reader,
        old: Entity,
        field_bits: &mut [u16; FIELDS],
    ) -> Result<Option<Entity>, Malformed> {
        if reader.flag()? {
            return Ok(Some(Entity { motion: self.code.read(reader, old.motion, true)?, ..old }));
        }
        if !reader.flag()? {
            return Ok(None);
        }
        let fields = read_numbers(reader, old.fields, field_bits)?;
        Ok(Some(Entity { id: old.id, fields, motion: self.read_motion(reader, old.motion)? }))
    }

    fn write_motion(self, writer: &mut Writer, expected: Motion, actual: Motion) {
        writer.flag(actual != expected);
        if actual != expected {
            writer.flag(self.code.is_one_turn(expected, actual));
            self.code.write(writer, expected, actual);
        }
    }

    fn read_motion(self, reader: &mut Reader, expected: Motion) -> Result<Motion, Malformed> {
        if !reader.flag()? {
            return Ok(expected);
        }
        let is_one_turn = reader.flag()?;
        self.code.read(reader, expected, is_one_turn)
    }

    fn write_new(self, writer: &mut Writer, neighbour: &Entity, entity: &Entity) {
        writer.unsigned(IDS_SKIPPED, entity.id - neighbour.id);
        self.code.write_new(writer, neighbour.motion.position, entity.motion);
        write_numbers(writer, &[0; FIELDS], &entity.fields);
    }

    fn read_new(
        self,
        reader: &mut Reader,
        neighbour: &Entity,
        field_bits: &mut [u16; FIELDS],
    ) -> Result<Entity, Malformed> {
        let ids_skipped = reader.at_most(IDS_SKIPPED, u32::MAX - neighbour.id, "new thing's id")?;
        Ok(Entity {
            id: neighbour.id + ids_skipped,
            motion: self.code.read_new(reader, neighbour.motion.position)?,
            fields: read_numbers(reader, [0; _], field_bits)?,
        })
    }
}

/// Each change is a flag, the count of numbers skipped, and the difference.
fn write_numbers(writer: &mut Writer, before: &[i32], after: &[i32]) {
    let mut skipped = 0;
    for (before, after) in before.iter().zip(after) {
        if before == after {
            skipped += 1;
        } else {
            writer.flag(true);
            writer.unsigned(NUMBERS_SKIPPED, std::mem::take(&mut skipped));
            writer.signed(NUMBER_CHANGE, after.wrapping_sub(*before));
        }
    }
    writer.flag(false);
}

fn read_numbers<const N: usize>(
    reader: &mut Reader,
    mut numbers: [i32; N],
    bits_of_each: &mut [u16; N],
) -> Result<[i32; N], Malformed> {
    let mut rest = numbers.iter_mut().zip(bits_of_each);
    while reader.flag()? {
        let ((skipped, change), bits) =
            reader.counting(|it| Ok((it.unsigned(NUMBERS_SKIPPED)?, it.signed(NUMBER_CHANGE)?)))?;
        let (number, its_bits) =
            rest.nth(skipped as usize).ok_or(Malformed::OutOfRange("changed number"))?;
        *number = number.wrapping_add(change);
        *its_bits = 1 + bits as u16;
    }
    Ok(numbers)
}
