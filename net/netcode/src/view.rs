//! What one player may know at one tick, as plain numbers. The game gives them their meaning.

use crate::motion::Motion;

/// How many [`View::values`] there are.
pub const VALUES: usize = 64;
/// How many [`Entity::fields`] there are.
pub const FIELDS: usize = 4;
/// The most entities that a snapshot carries. If a view has more, the farthest are left out.
pub const MAX_ENTITIES: usize = 512;

/// Something in the world other than the viewer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entity {
    /// Names the entity from one view to the next.
    pub id: u32,
    /// The entity's position and velocity.
    pub motion: Motion,
    /// Numbers that describe the entity. The first is its kind. If the kind changes between two
    /// views, the game has given the id to a different entity.
    pub fields: [i32; FIELDS],
}

/// Identifies an entity by its id and its kind, because an id can be reused for another entity.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct EntityKey {
    id: u32,
    kind: i32,
}

impl Entity {
    pub(crate) fn kind(&self) -> i32 {
        self.fields[0]
    }

    pub(crate) fn key(&self) -> EntityKey {
        EntityKey { id: self.id, kind: self.kind() }
    }

    /// Returns the entity after `ticks` more ticks in a straight line.
    pub(crate) fn after(self, ticks: i32) -> Self {
        Self { motion: self.motion.after(ticks), ..self }
    }
}

/// The content of one snapshot: all that one player may know at one tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    /// The viewer's own motion, after the last of their steps that the server has run.
    pub own: Motion,
    /// Numbers that belong to no entity, such as the viewer's stamina or the score. A change costs
    /// fewer bits near the start, so the numbers that change most often should come first.
    pub values: [i32; VALUES],
    /// The entities that the viewer can see, in rising order of id and with each id at most once.
    pub entities: Vec<Entity>,
}

impl View {
    /// A view with no entities, in which every number is zero.
    pub const EMPTY: Self = Self {
        own: Motion { position: [0; 2], velocity: [0; 2] },
        values: [0; VALUES],
        entities: Vec::new(),
    };

    /// Finds the entity with this id.
    pub fn entity(&self, id: u32) -> Option<&Entity> {
        let index = self.entities.binary_search_by_key(&id, |entity| entity.id).ok()?;
        Some(&self.entities[index])
    }

    /// Makes this view equal to `source`, and keeps the memory that its entities already have.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.own = source.own;
        self.values = source.values;
        self.entities.clone_from(&source.entities);
    }
}

impl Default for View {
    fn default() -> Self {
        Self::EMPTY
    }
}
