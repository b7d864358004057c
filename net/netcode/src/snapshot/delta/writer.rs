//! Writes a delta.

use super::codes;
use crate::bits::{Code, Writer};
use crate::motion::Motion;
use crate::snapshot::baseline::Baseline;
use crate::snapshot::polar_cache::PolarCache;
use crate::view::{Entity, FIELDS, View};

/// Which entities differ between a baseline and a view. Each list in a delta starts with its
/// length, so the entities are found first and written afterwards.
#[derive(Default)]
pub(in crate::snapshot) struct EntityChanges {
    changed: Vec<ChangedEntity>,
    /// The indices in the view of the entities that the baseline does not have.
    new: Vec<usize>,
}

struct ChangedEntity {
    index_in_baseline: usize,
    /// `None` if the entity has left the view.
    index_in_view: Option<usize>,
}

impl EntityChanges {
    /// Walks through both lists of entities together, which works because both are sorted by id.
    fn find(&mut self, baseline: &Baseline, entities: &[Entity]) {
        self.changed.clear();
        self.new.clear();
        let mut index = 0;
        for (index_in_baseline, old) in baseline.view.entities.iter().enumerate() {
            while entities.get(index).is_some_and(|entity| entity.id < old.id) {
                self.new.push(index);
                index += 1;
            }
            let Some(entity) = entities.get(index).filter(|entity| entity.id == old.id) else {
                self.changed.push(ChangedEntity { index_in_baseline, index_in_view: None });
                continue;
            };
            if *entity != old.after(baseline.age_ticks) {
                self.changed.push(ChangedEntity { index_in_baseline, index_in_view: Some(index) });
            }
            index += 1;
        }
        self.new.extend(index..entities.len());
    }
}

/// The single change of velocity that best explains a motion.
struct Turn {
    actual: Motion,
    ticks_ago: i32,
    /// Where the turn alone would have led.
    predicted_position: [i32; 2],
}

impl Turn {
    fn is_exact(&self) -> bool {
        self.predicted_position == self.actual.position
    }
}

pub(in crate::snapshot) struct DeltaWriter<'a> {
    pub bits: &'a mut Writer,
    pub polar_cache: &'a mut PolarCache,
    pub baseline: Baseline<'a>,
}

impl DeltaWriter<'_> {
    /// Writes the whole delta. `changes` is only working memory.
    pub fn write_view(&mut self, view: &View, changes: &mut EntityChanges) {
        let Baseline { view: old_view, age_ticks, .. } = self.baseline;
        self.write_motion(old_view.own.after(age_ticks), view.own);
        self.write_numbers(&old_view.values, &view.values);

        changes.find(&self.baseline, &view.entities);
        self.bits.unsigned(codes::CHANGED_ENTITY_COUNT, changes.changed.len() as u32);
        let mut next_index = 0;
        for &ChangedEntity { index_in_baseline, index_in_view } in &changes.changed {
            self.bits.unsigned(codes::ENTITIES_SKIPPED, (index_in_baseline - next_index) as u32);
            next_index = index_in_baseline + 1;
            let expected = old_view.entities[index_in_baseline].after(age_ticks);
            self.write_changed_entity(&expected, index_in_view.map(|index| &view.entities[index]));
        }

        self.bits.unsigned(codes::NEW_ENTITY_COUNT, changes.new.len() as u32);
        let mut previous = &Entity::default();
        for &index in &changes.new {
            let entity = &view.entities[index];
            self.write_new_entity(previous, entity);
            previous = entity;
        }
    }

    /// Estimates the bits that a delta needs to bring the client up to date on `entity`. It clears
    /// `self.bits` and writes the entity alone there, so never call it in the middle of a delta.
    pub fn estimate_bits(&mut self, entity: &Entity) -> u32 {
        self.bits.clear();
        match self.baseline.expected(entity.id) {
            Some(expected) => self.write_changed_entity(&expected, Some(entity)),
            // The previous new entity is not known yet, so the estimate assumes that it is close.
            None => self.write_new_entity(entity, entity),
        }
        self.bits.bits_written()
    }

    /// The commonest change is one exact turn, which is marked with a single 1. Otherwise `00`
    /// means that the entity has left the view, and `01` that its fields and its motion follow.
    fn write_changed_entity(&mut self, expected: &Entity, actual: Option<&Entity>) {
        let Some(actual) = actual else {
            self.bits.fixed(2, 0b00);
            return;
        };
        if actual.fields == expected.fields {
            let turn = self.fit_turn(expected.motion, actual.motion);
            if turn.is_exact() {
                self.bits.flag(true);
                self.write_turn(&turn);
                return;
            }
        }
        self.bits.fixed(2, 0b01);
        self.write_numbers(&expected.fields, &actual.fields);
        self.write_motion(expected.motion, actual.motion);
    }

    fn write_new_entity(&mut self, previous: &Entity, entity: &Entity) {
        self.bits.unsigned(codes::ID_OFFSET, entity.id - previous.id);
        self.write_velocity(entity.motion.velocity);
        self.write_offset(codes::POSITION_OFFSET, previous.motion.position, entity.motion.position);
        self.write_numbers(&[0; FIELDS], &entity.fields);
    }

    fn write_motion(&mut self, expected: Motion, actual: Motion) {
        let has_changed = actual != expected;
        self.bits.flag(has_changed);
        if has_changed {
            let turn = self.fit_turn(expected, actual);
            self.bits.flag(turn.is_exact());
            self.write_turn(&turn);
        }
    }

    fn fit_turn(&self, expected: Motion, actual: Motion) -> Turn {
        let ticks_ago = expected.ticks_since_turn(self.baseline.age_ticks, actual);
        let predicted_position = expected.turned(actual.velocity, ticks_ago).position;
        Turn { actual, ticks_ago, predicted_position }
    }

    /// The caller has already told the reader whether the turn is exact.
    fn write_turn(&mut self, turn: &Turn) {
        self.write_velocity(turn.actual.velocity);
        let age_ticks = self.baseline.age_ticks.cast_unsigned();
        // `ticks_ago` is in `1..=age_ticks`, and is written counting from 0.
        self.bits.truncated_binary(age_ticks, (turn.ticks_ago - 1).cast_unsigned());
        if !turn.is_exact() {
            self.write_offset(codes::POSITION_ERROR, turn.predicted_position, turn.actual.position);
        }
    }

    fn write_velocity(&mut self, velocity: [i32; 2]) {
        self.baseline.velocity_code.write(self.bits, self.polar_cache, velocity);
    }

    fn write_offset(&mut self, code: Code, from: [i32; 2], to: [i32; 2]) {
        self.bits.signed(code, to[0].wrapping_sub(from[0]));
        self.bits.signed(code, to[1].wrapping_sub(from[1]));
    }

    fn write_numbers<const N: usize>(&mut self, before: &[i32; N], after: &[i32; N]) {
        let mut next_index = 0;
        for index in 0..N {
            if before[index] != after[index] {
                self.bits.flag(true);
                self.bits.unsigned(codes::NUMBERS_SKIPPED, (index - next_index) as u32);
                self.bits.signed(codes::NUMBER_CHANGE, after[index].wrapping_sub(before[index]));
                next_index = index + 1;
            }
        }
        self.bits.flag(false);
    }
}
