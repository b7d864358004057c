//! Draws other things between the two snapshots around a moment.

use crate::game::Game;
use crate::view::{Entity, View};

/// When snapshots run out, things carry on for this long, then hold.
const MAX_EXTRAPOLATION_TICKS: f32 = 4.0;
/// Nothing travels faster: a thing that did has been moved, and is not drawn on its way.
const MAX_SPEED_PX_PER_TICK: f32 = 80.0;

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
    pub(crate) later: Option<(&'a View, f32)>,
}

impl<'a> Moment<'a> {
    /// Exactly at a snapshot.
    pub fn at(view: &'a View) -> Self {
        Self { earlier: view, ticks_since_earlier: 0.0, later: None }
    }

    /// A number that changes smoothly, such as a radius.
    pub fn blend(&self, value: impl Fn(&View) -> f32) -> f32 {
        let from = value(self.earlier);
        self.later.map_or(from, |(later, span_ticks)| {
            from + (value(later) - from) * self.ticks_since_earlier / span_ticks
        })
    }

    pub fn entities<G: Game>(&self) -> impl Iterator<Item = Placed> {
        self.earlier.entities.iter().map(|entity| self.place::<G>(entity))
    }

    fn place<G: Game>(&self, entity: &Entity) -> Placed {
        let px = |grains: i32| grains as f32 * G::ROUNDING.grain as f32 / G::UNITS_PER_PX as f32;
        let from_px = entity.motion.position.map(px);
        let toward_later = self.later.and_then(|(later, span_ticks)| {
            let next = later.entity(entity.id).filter(|next| next.fields[0] == entity.fields[0])?;
            let [x, y] =
                [0, 1].map(|axis| (px(next.motion.position[axis]) - from_px[axis]) / span_ticks);
            (x.hypot(y) <= MAX_SPEED_PX_PER_TICK).then_some([x, y])
        });
        let (px_per_tick, ticks) = match toward_later {
            Some(px_per_tick) => (px_per_tick, self.ticks_since_earlier),
            None => (
                entity.motion.velocity.map(px),
                self.ticks_since_earlier.min(MAX_EXTRAPOLATION_TICKS),
            ),
        };
        Placed {
            entity: *entity,
            position_px: [0, 1].map(|axis| from_px[axis] + px_per_tick[axis] * ticks),
            velocity_px_per_s: px_per_tick.map(|px| px * G::TICK_HZ as f32),
        }
    }
}
