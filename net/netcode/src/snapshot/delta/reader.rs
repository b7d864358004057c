//! Reads a delta, and counts the bits that each of its parts took.

use super::codes;
use crate::bits::{Code, Malformed, Reader};
use crate::motion::{Motion, Polar};
use crate::snapshot::baseline::Baseline;
use crate::snapshot::bit_counts::{BitCounts, FieldBits};
use crate::view::{Entity, FIELDS, MAX_ENTITIES, View};

pub(in crate::snapshot) struct DeltaReader<'a> {
    pub bits: Reader<'a>,
    pub polar: Polar,
    pub baseline: Baseline<'a>,
}

impl DeltaReader<'_> {
    /// Reads the delta, which must be the rest of the datagram, and returns the view.
    pub fn read_view(mut self, counts: &mut BitCounts) -> Result<View, Malformed> {
        let Baseline { view: old_view, age_ticks, .. } = self.baseline;
        let start = self.bits.bits_read();
        let own = self.read_motion(old_view.own.after(age_ticks))?;
        counts.own_motion = self.bits.bits_read() - start;

        let start = self.bits.bits_read();
        let values = self.read_numbers(old_view.values, &mut counts.by_field.values)?;
        counts.values = self.bits.bits_read() - start;

        let start = self.bits.bits_read();
        let mut entities = self.read_baseline_entities(&mut counts.by_field)?;
        counts.changed_things = self.bits.bits_read() - start;

        let start = self.bits.bits_read();
        self.read_new_entities(&mut entities, &mut counts.by_field)?;
        counts.new_things = self.bits.bits_read() - start;

        self.bits.finish()?;
        Ok(View { own, values, entities })
    }

    /// Returns the baseline's entities that are still in view, brought up to date.
    fn read_baseline_entities(&mut self, counts: &mut FieldBits) -> Result<Vec<Entity>, Malformed> {
        let Baseline { view: old_view, age_ticks, .. } = self.baseline;
        let mut entities = Vec::with_capacity(old_view.entities.len());
        let mut remaining = old_view.entities.iter().map(|entity| entity.after(age_ticks));
        for _ in 0..self.bits.unsigned(codes::CHANGED_ENTITY_COUNT)? {
            let skipped = self.bits.unsigned(codes::ENTITIES_SKIPPED)?;
            entities.extend(remaining.by_ref().take(skipped as usize));
            let expected = remaining.next().ok_or(Malformed::OutOfRange("changed thing"))?;

            let start = self.bits.bits_read();
            let mut field_bits = [0; FIELDS];
            let actual = self.read_changed_entity(expected, &mut field_bits)?;
            let kind = actual.unwrap_or(expected).kind();
            counts.count_entity(kind, self.bits.bits_read() - start, field_bits);
            entities.extend(actual);
        }
        entities.extend(remaining);
        Ok(entities)
    }

    /// Adds the new entities to `entities`, and leaves the list sorted by id.
    fn read_new_entities(
        &mut self,
        entities: &mut Vec<Entity>,
        counts: &mut FieldBits,
    ) -> Result<(), Malformed> {
        let max_count = (MAX_ENTITIES - entities.len()) as u32;
        let mut previous = Entity::default();
        for _ in 0..self.bits.at_most(codes::NEW_ENTITY_COUNT, max_count, "count of things")? {
            let start = self.bits.bits_read();
            let mut field_bits = [0; FIELDS];
            let entity = self.read_new_entity(&previous, &mut field_bits)?;
            counts.count_entity(entity.kind(), self.bits.bits_read() - start, field_bits);
            entities.push(entity);
            previous = entity;
        }
        entities.sort_by_key(|entity| entity.id);
        let ids_are_distinct = entities.is_sorted_by(|first, second| first.id < second.id);
        if !ids_are_distinct {
            return Err(Malformed::OutOfRange("new thing's id"));
        }
        Ok(())
    }

    /// Returns `None` if the entity has left the view.
    fn read_changed_entity(
        &mut self,
        expected: Entity,
        field_bits: &mut [u16; FIELDS],
    ) -> Result<Option<Entity>, Malformed> {
        let is_one_exact_turn = self.bits.flag()?;
        if is_one_exact_turn {
            return Ok(Some(Entity { motion: self.read_turn(expected.motion)?, ..expected }));
        }
        let is_in_view = self.bits.flag()?;
        if !is_in_view {
            return Ok(None);
        }
        let fields = self.read_numbers(expected.fields, field_bits)?;
        let motion = self.read_motion(expected.motion)?;
        Ok(Some(Entity { id: expected.id, motion, fields }))
    }

    fn read_new_entity(
        &mut self,
        previous: &Entity,
        field_bits: &mut [u16; FIELDS],
    ) -> Result<Entity, Malformed> {
        let max_offset = u32::MAX - previous.id;
        let id = previous.id + self.bits.at_most(codes::ID_OFFSET, max_offset, "new thing's id")?;
        let velocity = self.read_velocity()?;
        let position = self.read_offset(codes::POSITION_OFFSET, previous.motion.position)?;
        let fields = self.read_numbers([0; FIELDS], field_bits)?;
        Ok(Entity { id, motion: Motion { position, velocity }, fields })
    }

    fn read_motion(&mut self, expected: Motion) -> Result<Motion, Malformed> {
        let has_changed = self.bits.flag()?;
        if !has_changed {
            return Ok(expected);
        }
        let turn_is_exact = self.bits.flag()?;
        let mut motion = self.read_turn(expected)?;
        if !turn_is_exact {
            motion.position = self.read_offset(codes::POSITION_ERROR, motion.position)?;
        }
        Ok(motion)
    }

    fn read_turn(&mut self, expected: Motion) -> Result<Motion, Malformed> {
        let velocity = self.read_velocity()?;
        let age_ticks = self.baseline.age_ticks.cast_unsigned();
        let ticks_ago = 1 + self.bits.truncated_binary(age_ticks)?;
        Ok(expected.turned(velocity, ticks_ago.cast_signed()))
    }

    fn read_velocity(&mut self) -> Result<[i32; 2], Malformed> {
        self.baseline.velocity_code.read(&mut self.bits, self.polar)
    }

    fn read_offset(&mut self, code: Code, from: [i32; 2]) -> Result<[i32; 2], Malformed> {
        let x = from[0].wrapping_add(self.bits.signed(code)?);
        let y = from[1].wrapping_add(self.bits.signed(code)?);
        Ok([x, y])
    }

    /// Applies the changes to `numbers`, and notes in `bits_by_number` what each change took.
    fn read_numbers<const N: usize>(
        &mut self,
        mut numbers: [i32; N],
        bits_by_number: &mut [u16; N],
    ) -> Result<[i32; N], Malformed> {
        let mut remaining = numbers.iter_mut().zip(bits_by_number);
        let mut start = self.bits.bits_read();
        while self.bits.flag()? {
            let skipped = self.bits.unsigned(codes::NUMBERS_SKIPPED)?;
            let change = self.bits.signed(codes::NUMBER_CHANGE)?;
            let (number, bit_count) =
                remaining.nth(skipped as usize).ok_or(Malformed::OutOfRange("changed number"))?;
            *number = number.wrapping_add(change);
            *bit_count = (self.bits.bits_read() - start) as u16;
            start = self.bits.bits_read();
        }
        Ok(numbers)
    }
}
