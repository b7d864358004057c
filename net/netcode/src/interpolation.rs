//! Draws other things between the two snapshots around a moment, or carries them on past the last.

use std::collections::BTreeMap;

use crate::easing::Easing;
use crate::game::Game;
use crate::motion::Motion;
use crate::view::{Entity, EntityKey, View};

/// When snapshots run out, things carry on for this long, then hold.
pub const MAX_DEAD_RECKONING_TICKS: f32 = 12.0;
/// A player who has not been heard of for this long may well have turned. They are carried on at
/// [`HEDGED_PACE`] of their speed from there, which makes the worst errors smaller.
const STEADY_TICKS: f32 = 1.0;
const HEDGED_PACE: f32 = 0.7;
/// Nothing travels faster: a thing that did has been moved, and is not drawn on its way.
const MAX_SPEED_PX_PER_TICK: f32 = 80.0;

/// By an entity's id and what it is.
pub(crate) type Easings = BTreeMap<EntityKey, Easing>;

/// An entity at a moment between ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placed {
    /// As the last snapshot before that moment had it.
    pub entity: Entity,
    pub position_px: [f32; 2],
    pub velocity_px_per_s: [f32; 2],
}

/// A moment in the stream of snapshots.
pub struct Moment<'a> {
    pub earlier: &'a View,
    pub(crate) ticks_since_earlier: f32,
    /// The next snapshot, and how many ticks after `earlier` it was taken.
    pub(crate) later: Option<(&'a View, i32)>,
    /// With the local time to apply them at.
    pub(crate) easings: Option<(&'a Easings, f64)>,
    /// How far past its snapshots the view is meant to be, even while they come on time.
    pub(crate) extrapolation_ticks: f32,
}

impl Moment<'_> {
    /// A number that changes smoothly, such as a radius.
    pub fn blend(&self, value: impl Fn(&View) -> f32) -> f32 {
        let from = value(self.earlier);
        self.later.map_or(from, |(later, span_ticks)| {
            from + (value(later) - from) * self.ticks_since_earlier / span_ticks as f32
        })
    }

    pub fn entities<G: Game>(&self, game: &G) -> impl Iterator<Item = Placed> {
        self.earlier.entities.iter().map(|entity| self.place(game, entity))
    }

    pub fn entity<G: Game>(&self, game: &G, id: u32) -> Option<Placed> {
        self.earlier.entity(id).map(|entity| self.place(game, entity))
    }

    fn place<G: Game>(&self, game: &G, entity: &Entity) -> Placed {
        let (mut position_px, px_per_tick) =
            self.interpolate::<G>(entity).unwrap_or_else(|| self.dead_reckon(game, entity));
        if let Some((easings, now)) = self.easings
            && let Some(easing) = easings.get(&entity.key())
        {
            position_px = easing.apply(now, position_px);
        }
        let velocity_px_per_s = px_per_tick.map(|px| px * G::TICK_HZ as f32);
        Placed { entity: *entity, position_px, velocity_px_per_s }
    }

    /// Follows the one turn that best explains the two snapshots, so a lost one cuts no corner.
    fn interpolate<G: Game>(&self, entity: &Entity) -> Option<([f32; 2], [f32; 2])> {
        let (later, span_ticks) = self.later?;
        let next = later.entity(entity.id).filter(|next| next.key() == entity.key())?;
        let [from, to] = [entity, next].map(|it| G::in_px(it.motion.position));
        if (to[0] - from[0]).hypot(to[1] - from[1]) > MAX_SPEED_PX_PER_TICK * span_ticks as f32 {
            return None;
        }
        let ticks_after_turn =
            entity.motion.after(span_ticks).ticks_since_turn(span_ticks, next.motion);
        let span = span_ticks as f32;
        let turn = (span_ticks - ticks_after_turn) as f32;
        let [before, after] = [entity, next].map(|it| G::in_px(it.motion.velocity));
        let along = |axis: usize, ticks: f32| {
            from[axis] + before[axis] * ticks.min(turn) + after[axis] * (ticks - turn).max(0.0)
        };
        let drift = [0, 1].map(|axis| (to[axis] - along(axis, span)) / span);
        let ticks = self.ticks_since_earlier;
        let leg = if ticks < turn { before } else { after };
        let position_px = [0, 1].map(|axis| along(axis, ticks) + drift[axis] * ticks);
        Some((position_px, [0, 1].map(|axis| leg[axis] + drift[axis])))
    }

    fn dead_reckon<G: Game>(&self, game: &G, entity: &Entity) -> ([f32; 2], [f32; 2]) {
        let Motion { position, velocity } = entity.motion;
        let ticks = self.ticks_since_earlier.min(MAX_DEAD_RECKONING_TICKS);
        let unheard_ticks = ticks - self.extrapolation_ticks - STEADY_TICKS;
        let pace = if unheard_ticks > 0.0 && G::is_steered(entity) { HEDGED_PACE } else { 1.0 };
        let travelled_ticks = ticks - unheard_ticks * (1.0 - pace);
        let stride = velocity.map(|speed| (speed as f32 * travelled_ticks) as i32);
        let reached = if stride == [0; 2] { position } else { game.extrapolate(entity, stride) };
        let velocity = if ticks < MAX_DEAD_RECKONING_TICKS { velocity } else { [0; 2] };
        (G::in_px(reached), G::in_px(velocity).map(|px| px * pace))
    }
}
