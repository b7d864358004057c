//! A thing in a scene: anything but the player, with the position at which it is drawn.

use std::time::Duration;

use glam::Vec2;
use gloam_netcode::{Entity, Replica, Tick};
use gloam_protocol::Synced;
use gloam_rules::thing::ThingOf;
use gloam_rules::{Flight, TICK_HZ, ThingId};

use crate::pixels::{PointPx, in_px, in_subpixels};

/// This bit is set in the id of each of the player's own projectiles, which the client makes up. The
/// server's ids count up from zero, and never get this high.
const PREDICTED_ID_BIT: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SceneThing<T> {
    pub thing: T,
    pub position_px: PointPx,
    pub velocity_px_per_s: [f32; 2],
    /// Its position in the newest snapshot, if that snapshot has it.
    pub newest_px: Option<PointPx>,
}

impl<T> SceneThing<T> {
    /// Where the thing was drawn `seconds_ago`, in subpixels, judging by its velocity.
    pub fn position_before(&self, seconds_ago: f32) -> gloam_rules::Vec2 {
        in_subpixels(
            Vec2::from(self.position_px) - Vec2::from(self.velocity_px_per_s) * seconds_ago,
        )
    }
}

impl<Kind> SceneThing<ThingOf<Kind>> {
    /// Whether the thing is one of the player's own chains or bolts.
    pub fn is_predicted(&self) -> bool {
        self.thing.id.0 >= PREDICTED_ID_BIT
    }

    /// One of the player's own chains or bolts, `age_ticks` after its launch.
    pub(crate) fn own_projectile(
        kind: Kind,
        launch_tick: Tick,
        flight: &Flight,
        age_ticks: f32,
    ) -> Self {
        let whole_ticks = age_ticks as u32;
        let position = flight.position(whole_ticks);
        let velocity = flight.position(whole_ticks + 1) - position;
        let id = ThingId(launch_tick.0 | PREDICTED_ID_BIT);
        Self {
            thing: ThingOf { id, position, velocity, kind },
            position_px: (in_px(position) + in_px(velocity) * age_ticks.fract()).into(),
            velocity_px_per_s: in_px(velocity * TICK_HZ as i32).into(),
            newest_px: None,
        }
    }
}

/// The things of the snapshots, interpolated for a frame at `now`.
pub(crate) fn interpolated_things<G: Synced>(
    replica: &Replica<G>,
    now: Duration,
) -> Vec<SceneThing<G::Thing>> {
    let game = replica.follower().game();
    let (_, newest) = replica.follower().newest();
    let newest_px = |entity: &Entity| {
        // The first field says what an entity is. If it differs, the id has passed to another thing.
        let same = newest.entity(entity.id).filter(|other| other.fields[0] == entity.fields[0])?;
        Some(G::in_px(same.motion.position))
    };
    (replica.others(now).entities(game))
        .filter_map(|placed| {
            Some(SceneThing {
                thing: game.thing(&placed.entity)?,
                position_px: placed.position_px,
                velocity_px_per_s: placed.velocity_px_per_s,
                newest_px: newest_px(&placed.entity),
            })
        })
        .collect()
}
