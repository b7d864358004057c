//! Replicated things, as a scene has them.

use std::time::Duration;

use gloam_netcode::{Replica, Tick};
use gloam_protocol::Synced;
use gloam_rules::thing::ThingOf;
use gloam_rules::{Flight, TICK_HZ, ThingId, Vec2};

use crate::plane::{in_px, in_subpixels, minus, times};

/// The server's ids count up from zero, and never get this high.
const PREDICTED_ID: u32 = 1 << 31;

/// Another thing, as it should be drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SceneThing<T> {
    pub thing: T,
    pub position_px: [f32; 2],
    pub velocity_px_per_s: [f32; 2],
    /// Where the newest snapshot has it, if it does.
    pub newest_px: Option<[f32; 2]>,
}

impl<T> SceneThing<T> {
    /// Where it was drawn a moment ago, in the rules' units.
    pub fn position_before(&self, moment_s: f32) -> Vec2 {
        in_subpixels(minus(self.position_px, times(self.velocity_px_per_s, moment_s)))
    }
}

impl<Kind> SceneThing<ThingOf<Kind>> {
    /// Whether it is the player's own, and so drawn in the present.
    pub fn is_predicted(&self) -> bool {
        self.thing.id.0 >= PREDICTED_ID
    }

    /// The player's own chain or bolt, launched at `tick` and drawn in the present.
    pub(crate) fn in_flight(kind: Kind, tick: Tick, flight: &Flight, age_ticks: f32) -> Self {
        let whole_ticks = age_ticks as u32;
        let position = flight.position(whole_ticks);
        let velocity = flight.position(whole_ticks + 1) - position;
        let position_px =
            [0, 1].map(|axis| in_px(position)[axis] + in_px(velocity)[axis] * age_ticks.fract());
        Self {
            thing: ThingOf { id: ThingId(tick.0 | PREDICTED_ID), position, velocity, kind },
            position_px,
            velocity_px_per_s: in_px(velocity * TICK_HZ as i32),
            newest_px: None,
        }
    }
}

/// Everything but the player, as it should be drawn at `now`.
pub(crate) fn others<G: Synced>(replica: &Replica<G>, now: Duration) -> Vec<SceneThing<G::Thing>> {
    let game = replica.follower().game();
    let (_, newest) = replica.follower().newest();
    (replica.others(now).entities(game))
        .filter_map(|placed| {
            let latest = newest
                .entity(placed.entity.id)
                .filter(|it| it.fields[0] == placed.entity.fields[0]);
            Some(SceneThing {
                thing: game.thing(&placed.entity)?,
                position_px: placed.position_px,
                velocity_px_per_s: placed.velocity_px_per_s,
                newest_px: latest.map(|latest| G::in_px(latest.motion.position)),
            })
        })
        .collect()
}
