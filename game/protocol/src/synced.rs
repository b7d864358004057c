//! How a mode's sight becomes the netcode's plain numbers, and back.

use gloam_netcode::{Command, Entity, FieldBits, Game, Motion, Polar, Tick, View};
use gloam_rules::movement::walk;
use gloam_rules::thing::ThingOf;
use gloam_rules::timeline::{MAX_LATE_TICKS, StepOf};
use gloam_rules::units::TILE_SUBPIXELS;
use gloam_rules::{Angle, Input, Map, ThingId, Tuning, Vec2};

use crate::Controls;
use crate::fields::ThingFields;

const _: () = assert!(MAX_LATE_TICKS == gloam_netcode::MAX_LATE_TICKS);

pub const POLAR: Polar = Polar {
    vector: |heading, speed| parts(Angle(heading).vector(speed)),
    heading: |[x, y]| Vec2::new(x, y).angle().0,
};

/// A mode that the netcode can carry. Decoding accepts any numbers, and gives only what is safe
/// to use with this game's map and content.
pub trait Synced: Game<Input = Controls> + Clone {
    /// All that one player may know at one tick.
    type Sight;
    type Thing;
    /// What a step needs of the snapshot that its player had.
    type Seen;

    /// Overwrites `view` with the numbers for the sight at `tick`, and reuses the view's memory.
    fn fill_view(sight: &Self::Sight, tick: Tick, view: &mut View);

    /// Does the same as [`fill_view`](Self::fill_view), into a new view.
    fn view_of(sight: &Self::Sight, tick: Tick) -> View {
        let mut view = View::EMPTY;
        Self::fill_view(sight, tick, &mut view);
        view
    }

    /// The sight in `view`, with `own` for the player's state.
    fn sight_in(&self, view: &View, tick: Tick, own: Self::State) -> Self::Sight;

    fn thing(&self, entity: &Entity) -> Option<Self::Thing>;

    fn seen_in(&self, view: &View) -> Self::Seen;

    /// Each of the mode's fields by name, with the bits that it took.
    fn name_bits(bits: &FieldBits<u64>) -> Vec<(String, u64)>;

    /// What the rules make of a command, or of a tick without one.
    fn step_of(&self, command: Option<Command<Controls>>) -> StepOf<Self::Seen> {
        command.map_or(StepOf::Forfeited, |Command { input, seen, view_lag_quarter_ticks }| {
            let input = Input { view_lag_quarter_ticks, ..input.0 };
            StepOf::Taken { input, seen: Some(self.seen_in(&seen)) }
        })
    }
}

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

/// Its kind's fields have yet to be checked.
pub(crate) fn thing_on_map<K: ThingFields>(entity: &Entity, map: &Map) -> Option<ThingOf<K>> {
    let (position, velocity) = on_map(entity.motion, map);
    Some(ThingOf {
        id: ThingId(entity.id),
        position,
        velocity,
        kind: K::from_fields(entity.fields)?,
    })
}

pub(crate) fn motion(position: Vec2, velocity: Vec2) -> Motion {
    Motion { position: parts(position), velocity: parts(velocity) }
}

fn parts(vector: Vec2) -> [i32; 2] {
    [vector.x, vector.y]
}

/// How a thing is dead-reckoned.
pub(crate) enum Gait {
    /// It slides along walls.
    Walks,
    /// It stops at walls.
    Flies,
    /// An inbound flight, whose thing keeps to its line through everything.
    KeepsToLine,
}

pub(crate) fn extrapolate(
    entity: &Entity,
    stride: [i32; 2],
    gait: Gait,
    map: &Map,
    tuning: &Tuning,
) -> [i32; 2] {
    const MAX_STRIDE: i32 = 8 * TILE_SUBPIXELS;
    let (start, _) = on_map(entity.motion, map);
    let [x, y] = stride.map(|part| part.clamp(-MAX_STRIDE, MAX_STRIDE));
    parts(match gait {
        Gait::Walks => walk(start, Vec2::new(x, y), map, tuning),
        Gait::Flies => map.flight_end(start, start + Vec2::new(x, y)),
        Gait::KeepsToLine => return Motion { velocity: stride, ..entity.motion }.after(1).position,
    })
}

/// Position and velocity, held to the map so that no arithmetic on them can overflow.
pub(crate) fn on_map(motion: Motion, map: &Map) -> (Vec2, Vec2) {
    let [x, y] = motion.position;
    let [speed_x, speed_y] =
        motion.velocity.map(|speed| speed.clamp(-TILE_SUBPIXELS, TILE_SUBPIXELS));
    (clamp_to_map(Vec2::new(x, y), map), Vec2::new(speed_x, speed_y))
}

pub(crate) fn clamp_to_map(position: Vec2, map: &Map) -> Vec2 {
    Vec2::new(
        position.x.clamp(0, map.width_tiles() * TILE_SUBPIXELS),
        position.y.clamp(0, map.height_tiles() * TILE_SUBPIXELS),
    )
}
