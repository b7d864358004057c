//! Converts between the things of a scene and their stored poses, in any mode.

use gloam_client::SceneThing;
use gloam_netcode::Tick;
use gloam_protocol::Synced;
use gloam_rules::thing::ThingOf;
use gloam_rules::units::SUBPIXELS_PER_PX;
use gloam_rules::{Body, ThingId, Vec2};

use crate::format::columns::Columns;
use crate::format::tracks::{DrawnPose, Fields};

/// A mode's kind of thing, which is stored as [`Fields`]. The first field is the variant's number.
pub(crate) trait StoredKind: Copy + PartialEq {
    /// Any value of the type, for reading to overwrite.
    const BLANK: Self;

    fn visit(&mut self, columns: &mut Columns);

    fn to_fields(mut self) -> Fields {
        let mut fields = Fields::default();
        Columns::write(&mut fields, |columns| self.visit(columns));
        fields
    }

    fn from_fields(fields: &Fields) -> Self {
        let mut kind = Self::BLANK;
        kind.visit(&mut Columns::reading(fields));
        kind
    }
}

pub(super) fn player_pose(body: Body, position_px: [f32; 2], snapshot_px: [f32; 2]) -> DrawnPose {
    DrawnPose {
        is_predicted: true,
        position_px,
        velocity_px_per_s: [body.velocity.x as f32, body.velocity.y as f32],
        snapshot_px: Some(snapshot_px),
        ..DrawnPose::default()
    }
}

pub(super) fn thing_pose<K: StoredKind>(drawn: &SceneThing<ThingOf<K>>) -> DrawnPose {
    DrawnPose {
        key: u64::from(drawn.thing.id.0) + 1,
        is_predicted: drawn.is_predicted(),
        position_px: drawn.position_px,
        velocity_px_per_s: drawn.velocity_px_per_s,
        snapshot_px: drawn.newest_px,
        fields: drawn.thing.kind.to_fields(),
    }
}

/// A scene as it was read from a file. Its numbers have not been checked.
pub struct StoredScene<'a> {
    pub columns: Columns<'a>,
    /// The tick of the newest snapshot.
    pub newest_tick: Tick,
    /// How much of the player's tick in progress has passed, from 0 to 1.
    pub own_progress: f32,
    pub player: DrawnPose,
    pub things: Vec<DrawnPose>,
}

impl StoredScene<'_> {
    /// Moves the player's body to where it will be when the tick in progress ends.
    pub(super) fn place_body(&self, body: &mut Body) {
        let velocity = velocity_of(&self.player);
        let rest_of_step = velocity.scaled(((1.0 - self.own_progress) * 256.0) as i32, 256);
        body.position = position_of(&self.player) + rest_of_step;
        body.velocity = velocity;
    }

    pub(super) fn unchecked_things<K: StoredKind>(&self) -> Vec<ThingOf<K>> {
        let thing = |pose: &DrawnPose| ThingOf {
            id: ThingId(pose.key.wrapping_sub(1) as u32),
            position: position_of(pose),
            velocity: velocity_of(pose),
            kind: K::from_fields(&pose.fields),
        };
        self.things.iter().map(thing).collect()
    }

    /// Puts a sight through the checks that a server's snapshots get, so that a file can make the
    /// screens do nothing that a server cannot. Returns the checked sight, and its things as drawn.
    pub(super) fn check<G: Synced>(
        &self,
        game: &G,
        sight: &G::Sight,
    ) -> (G::Sight, Vec<SceneThing<G::Thing>>) {
        let view = G::view_of(sight, Tick(0));
        let things = view.entities.iter().zip(&self.things).filter_map(|(entity, pose)| {
            Some(SceneThing {
                thing: game.thing(entity)?,
                position_px: pose.position_px,
                velocity_px_per_s: pose.velocity_px_per_s,
                newest_px: pose.snapshot_px,
            })
        });
        (game.sight_in(&view, Tick(0), game.state_in(&view)), things.collect())
    }
}

fn position_of(pose: &DrawnPose) -> Vec2 {
    let [x, y] = pose.position_px.map(|px| (px * SUBPIXELS_PER_PX as f32).round() as i32);
    Vec2::new(x, y)
}

fn velocity_of(pose: &DrawnPose) -> Vec2 {
    let [x, y] = pose.velocity_px_per_s.map(|speed| speed as i32);
    Vec2::new(x, y)
}
