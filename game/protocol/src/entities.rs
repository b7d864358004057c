//! Converts between the things of the rules and the entities of the netcode, for every mode.

use gloam_netcode::{Entity, Motion, Polar};
use gloam_rules::movement::walk;
use gloam_rules::thing::ThingOf;
use gloam_rules::units::TILE_SUBPIXELS;
use gloam_rules::{Angle, Map, ThingId, Tuning, Vec2};

use crate::fields::ThingFields;

/// The rules' conversion between a velocity and a heading with a speed.
pub const POLAR: Polar = Polar {
    vector: |heading, speed| to_array(Angle(heading).vector(speed)),
    heading: |velocity| from_array(velocity).angle().0,
};

/// The limit on each component of a velocity from the network, in sub-pixels per tick.
const MAX_SPEED: i32 = TILE_SUBPIXELS;
/// The limit on each component of a dead-reckoned move, in sub-pixels.
const MAX_STRIDE: i32 = 8 * TILE_SUBPIXELS;

/// Replaces the contents of `entities` with the things as numbers.
pub(crate) fn fill_entities<K: ThingFields + Copy>(
    things: &[ThingOf<K>],
    entities: &mut Vec<Entity>,
) {
    entities.clear();
    entities.extend(things.iter().map(|thing| Entity {
        id: thing.id.0,
        motion: motion(thing.position, thing.velocity),
        fields: thing.kind.to_fields(),
    }));
}

/// Reads a thing and clamps its motion. Returns `None` for an unknown kind. The caller must check
/// any field of the kind that has a limited range.
pub(crate) fn read_thing<K: ThingFields>(entity: &Entity, map: &Map) -> Option<ThingOf<K>> {
    Some(ThingOf {
        id: ThingId(entity.id),
        position: clamped_position(entity.motion, map),
        velocity: clamped_velocity(entity.motion),
        kind: K::from_fields(entity.fields)?,
    })
}

pub(crate) fn motion(position: Vec2, velocity: Vec2) -> Motion {
    Motion { position: to_array(position), velocity: to_array(velocity) }
}

/// Returns the position within the map, so that no arithmetic of the rules can overflow.
pub(crate) fn clamped_position(motion: Motion, map: &Map) -> Vec2 {
    clamp_to_map(from_array(motion.position), map)
}

/// Returns the velocity within [`MAX_SPEED`], so that no arithmetic of the rules can overflow.
pub(crate) fn clamped_velocity(motion: Motion) -> Vec2 {
    from_array(motion.velocity.map(|component| component.clamp(-MAX_SPEED, MAX_SPEED)))
}

pub(crate) fn clamp_to_map(position: Vec2, map: &Map) -> Vec2 {
    Vec2::new(
        position.x.clamp(0, map.width_tiles() * TILE_SUBPIXELS),
        position.y.clamp(0, map.height_tiles() * TILE_SUBPIXELS),
    )
}

/// What a dead-reckoned thing does when it meets a wall.
pub(crate) enum AtWalls {
    /// The thing slides along the wall, as someone who walks does.
    Slides,
    /// The thing stops at the wall, as something that flies does.
    Stops,
    /// The thing goes through the wall. This is for a projectile that can hit the viewer, because
    /// the client works out by itself where such a projectile ends.
    PassesThrough,
}

/// Returns where an entity ends up if it tries to move by `stride`.
pub(crate) fn extrapolate(
    entity: &Entity,
    stride: [i32; 2],
    at_walls: AtWalls,
    map: &Map,
    tuning: &Tuning,
) -> [i32; 2] {
    let start = clamped_position(entity.motion, map);
    let clamped_stride =
        from_array(stride.map(|component| component.clamp(-MAX_STRIDE, MAX_STRIDE)));
    match at_walls {
        AtWalls::Slides => to_array(walk(start, clamped_stride, map, tuning)),
        AtWalls::Stops => to_array(map.flight_end(start, start + clamped_stride)),
        AtWalls::PassesThrough => Motion { velocity: stride, ..entity.motion }.after(1).position,
    }
}

fn to_array(vector: Vec2) -> [i32; 2] {
    [vector.x, vector.y]
}

fn from_array([x, y]: [i32; 2]) -> Vec2 {
    Vec2::new(x, y)
}
