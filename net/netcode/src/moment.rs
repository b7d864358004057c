//! Places the other entities at a moment between two ticks. It interpolates between the snapshots
//! on either side, or dead-reckons past the newest snapshot.

use std::collections::BTreeMap;

use crate::easing::Easing;
use crate::game::Game;
use crate::motion::Motion;
use crate::view::{Entity, EntityKey, View};

/// When snapshots run out, entities keep moving for this long and then stand still.
pub const MAX_DEAD_RECKONING_TICKS: f32 = 12.0;
/// How long a steered entity is dead-reckoned at its full speed. After that it may well have
/// turned.
const FULL_SPEED_TICKS: f32 = 1.0;
/// The share of its speed at which a steered entity is then moved, which makes the worst errors
/// smaller.
const CAUTIOUS_SPEED_FACTOR: f32 = 0.7;
/// An entity that seems to have moved faster than this was teleported, and is not interpolated.
const MAX_SPEED_PX_PER_TICK: f32 = 80.0;

/// The easing of each entity that is drawn away from its true position.
pub(crate) type Easings = BTreeMap<EntityKey, Easing>;

/// An entity, with where to draw it at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placed {
    /// The entity as it was in the last snapshot before the moment.
    pub entity: Entity,
    /// Where to draw the entity.
    pub position_px: [f32; 2],
    /// How fast the drawn position is changing, not counting easing.
    pub velocity_px_per_s: [f32; 2],
}

/// The world at one moment, which may lie between two snapshots or past the newest.
pub struct Moment<'a> {
    /// The view of the last snapshot before the moment.
    pub earlier: &'a View,
    pub(crate) ticks_since_earlier: f32,
    /// `None` if the moment lies past the newest snapshot.
    pub(crate) later: Option<LaterView<'a>>,
    /// `None` to place the entities without easing.
    pub(crate) easings: Option<EasingsAt<'a>>,
    /// How far past the snapshots the view clock is meant to run, even when they come on time. Dead
    /// reckoning over that distance is done at full speed.
    pub(crate) extrapolation_ticks: f32,
}

/// The first snapshot after a moment.
#[derive(Clone, Copy)]
pub(crate) struct LaterView<'a> {
    pub view: &'a View,
    /// The ticks from the earlier snapshot to this snapshot.
    pub span_ticks: i32,
}

/// The entities' easings, with the local time at which to apply them.
#[derive(Clone, Copy)]
pub(crate) struct EasingsAt<'a> {
    pub easings: &'a Easings,
    pub local_ticks: f64,
}

struct MotionPx {
    position_px: [f32; 2],
    px_per_tick: [f32; 2],
}

impl Moment<'_> {
    /// Interpolates a number that changes smoothly, such as a radius. `value` reads it from a view.
    pub fn blend(&self, value: impl Fn(&View) -> f32) -> f32 {
        let from = value(self.earlier);
        let Some(later) = self.later else { return from };
        from + (value(later.view) - from) * self.ticks_since_earlier / later.span_ticks as f32
    }

    /// Places every entity of the earlier snapshot, in order of id.
    pub fn entities<G: Game>(&self, game: &G) -> impl Iterator<Item = Placed> {
        self.earlier.entities.iter().map(|entity| self.place(game, entity))
    }

    /// Places the entity with this id, if the earlier snapshot has it.
    pub fn entity<G: Game>(&self, game: &G, id: u32) -> Option<Placed> {
        self.earlier.entity(id).map(|entity| self.place(game, entity))
    }

    fn place<G: Game>(&self, game: &G, entity: &Entity) -> Placed {
        let MotionPx { mut position_px, px_per_tick } =
            self.interpolate::<G>(entity).unwrap_or_else(|| self.dead_reckon(game, entity));
        if let Some(EasingsAt { easings, local_ticks }) = self.easings
            && let Some(easing) = easings.get(&entity.key())
        {
            position_px = easing.apply(local_ticks, position_px);
        }
        let velocity_px_per_s = px_per_tick.map(|px| px * G::TICK_HZ as f32);
        Placed { entity: *entity, position_px, velocity_px_per_s }
    }

    /// Moves the entity along two straight legs, which meet at the turn that best explains the two
    /// snapshots. A plain blend of the positions would cut the corner when a snapshot is lost.
    ///
    /// Returns `None` if there is no later snapshot, or the entity has left it or was teleported.
    fn interpolate<G: Game>(&self, entity: &Entity) -> Option<MotionPx> {
        let LaterView { view: later, span_ticks } = self.later?;
        let next = later.entity(entity.id).filter(|next| next.key() == entity.key())?;
        let from_px = G::in_px(entity.motion.position);
        let to_px = G::in_px(next.motion.position);
        let distance_px = (to_px[0] - from_px[0]).hypot(to_px[1] - from_px[1]);
        if distance_px > MAX_SPEED_PX_PER_TICK * span_ticks as f32 {
            return None;
        }

        let straight_on = entity.motion.after(span_ticks);
        let turn_at = (span_ticks - straight_on.ticks_since_turn(span_ticks, next.motion)) as f32;
        let first_velocity = G::in_px(entity.motion.velocity);
        let second_velocity = G::in_px(next.motion.velocity);
        let on_legs = |axis: usize, ticks: f32| {
            from_px[axis]
                + first_velocity[axis] * ticks.min(turn_at)
                + second_velocity[axis] * (ticks - turn_at).max(0.0)
        };
        // Whatever one turn does not explain is spread evenly over the span, as a steady drift.
        let span = span_ticks as f32;
        let drift = [0, 1].map(|axis| (to_px[axis] - on_legs(axis, span)) / span);
        let ticks = self.ticks_since_earlier;
        let velocity = if ticks < turn_at { first_velocity } else { second_velocity };
        Some(MotionPx {
            position_px: [0, 1].map(|axis| on_legs(axis, ticks) + drift[axis] * ticks),
            px_per_tick: [0, 1].map(|axis| velocity[axis] + drift[axis]),
        })
    }

    /// Moves the entity on at its last known velocity, as far as the game's walls allow.
    fn dead_reckon<G: Game>(&self, game: &G, entity: &Entity) -> MotionPx {
        let Motion { position, velocity } = entity.motion;
        let ticks = self.ticks_since_earlier.min(MAX_DEAD_RECKONING_TICKS);
        let cautious_ticks = ticks - self.extrapolation_ticks - FULL_SPEED_TICKS;
        let speed_factor =
            if cautious_ticks > 0.0 && G::is_steered(entity) { CAUTIOUS_SPEED_FACTOR } else { 1.0 };
        let travelled_ticks = ticks - cautious_ticks * (1.0 - speed_factor);
        let stride = velocity.map(|speed| (speed as f32 * travelled_ticks) as i32);
        let reached = if stride == [0; 2] { position } else { game.extrapolate(entity, stride) };
        let velocity = if ticks < MAX_DEAD_RECKONING_TICKS { velocity } else { [0; 2] };
        let px_per_tick = G::in_px(velocity).map(|px| px * speed_factor);
        MotionPx { position_px: G::in_px(reached), px_per_tick }
    }
}
