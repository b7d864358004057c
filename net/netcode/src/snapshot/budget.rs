//! Chooses which entities to update first when a view does not fit in one datagram.

use super::delta::DeltaWriter;
use crate::view::{Entity, MAX_ENTITIES, View};

/// Is added to every distance, in the game's units. Without it, an entity next to the viewer would
/// outrank all others however long they had waited.
const DISTANCE_BIAS: u64 = 2560;

/// An entity whose update did not fit in a snapshot.
pub(super) struct DeferredUpdate {
    id: u32,
    /// How long the client had waited for the update, at the tick of that snapshot.
    waited_ticks: u32,
}

/// An entity that differs from what the client expects.
struct PendingUpdate {
    /// The distance divided by the time waited. The lowest rank is sent first.
    rank: u64,
    waited_ticks: u32,
    entity: Entity,
}

/// Drops the farthest entities of a view that has more than [`MAX_ENTITIES`].
pub(super) fn keep_nearest(view: &mut View) {
    if view.entities.len() > MAX_ENTITIES {
        let viewer = view.own.position;
        view.entities.sort_unstable_by_key(|entity| (entity.motion.distance_to(viewer), entity.id));
        view.entities.truncate(MAX_ENTITIES);
        view.entities.sort_unstable_by_key(|entity| entity.id);
    }
}

/// The entities of one oversized view, in the order in which they are to be sent.
#[derive(Default)]
pub(super) struct UpdateQueue {
    /// The entities that the client will get right without being told, and so cost nothing.
    unchanged: Vec<Entity>,
    pending: Vec<PendingUpdate>,
}

impl UpdateQueue {
    /// Ranks the entities of `view`, so that the nearest and longest overdue come first.
    /// `deferred` lists what the baseline's own snapshot left out, in order of id.
    pub fn rank(&mut self, view: &View, delta: &DeltaWriter, deferred: &[DeferredUpdate]) {
        self.unchanged.clear();
        self.pending.clear();
        for &entity in &view.entities {
            if delta.baseline.expected(entity.id) == Some(entity) {
                self.unchanged.push(entity);
                continue;
            }
            let mut waited_ticks = delta.baseline.age_ticks.cast_unsigned();
            if let Ok(index) = deferred.binary_search_by_key(&entity.id, |update| update.id) {
                waited_ticks = waited_ticks.saturating_add(deferred[index].waited_ticks);
            }
            let distance = u64::from(entity.motion.distance_to(view.own.position)) + DISTANCE_BIAS;
            // The shift keeps 16 bits of the quotient's fraction.
            let rank = (distance << 16) / u64::from(waited_ticks);
            self.pending.push(PendingUpdate { rank, waited_ticks, entity });
        }
        self.pending.sort_unstable_by_key(|update| (update.rank, update.entity.id));
    }

    /// Fills `entities` with the list that the client will have after as many updates as fit in
    /// about `budget_bits`, and fills `deferred` with the updates that do not fit. A deferred
    /// entity stays as the client expects it. An entity that has left the view is always removed.
    pub fn select(
        &self,
        mut budget_bits: u32,
        delta: &mut DeltaWriter,
        entities: &mut Vec<Entity>,
        deferred: &mut Vec<DeferredUpdate>,
    ) {
        entities.clone_from(&self.unchanged);
        deferred.clear();
        for &PendingUpdate { entity, waited_ticks, .. } in &self.pending {
            let cost_bits = delta.estimate_bits(&entity);
            if cost_bits <= budget_bits {
                budget_bits -= cost_bits;
                entities.push(entity);
            } else {
                deferred.push(DeferredUpdate { id: entity.id, waited_ticks });
                entities.extend(delta.baseline.expected(entity.id));
            }
        }
        entities.sort_unstable_by_key(|entity| entity.id);
        deferred.sort_unstable_by_key(|update| update.id);
    }
}
