//! A view as components. Each is as small as its numbers allow, and is touched only when it
//! changes, so replicon sends no more than it must.

use std::collections::BTreeMap;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::recording::{Motion, Thing, View};

/// Gloamrun sends motion exactly. Replicon may round to thirds of a pixel, which saves bytes.
const GRAIN: i32 = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// The same fields that Gloamrun sends.
    SameFields,
    /// Less than Gloamrun sends: the client gets no velocity of other things.
    PositionsOnly,
    /// Gloamrun's own idea, built on replicon: a motion is sent only when it stops being straight.
    Courses,
}

impl Layout {
    pub const ALL: [Self; 3] = [Self::SameFields, Self::PositionsOnly, Self::Courses];

    pub fn name(self) -> &'static str {
        match self {
            Self::SameFields => "the same fields",
            Self::PositionsOnly => "without others' velocities",
            Self::Courses => "with dead reckoning added on top",
        }
    }
}

/// Two bytes an axis, where a varint would often take three.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Position([[u8; 2]; 2]);

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Velocity([i8; 2]);

/// Where a thing was at a tick, and how it has moved since.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Course {
    start: [i32; 2],
    velocity: [i32; 2],
    start_tick: [u8; 2],
}

#[derive(Component, PartialEq, Serialize, Deserialize)]
struct Fields([i32; 4]);

#[derive(Component, PartialEq, Serialize, Deserialize)]
struct OwnPosition([i32; 2]);

#[derive(Component, PartialEq, Serialize, Deserialize)]
struct OwnVelocity([i32; 2]);

/// The first loose number, which changes on most ticks.
#[derive(Component, PartialEq, Serialize, Deserialize)]
struct Stamina(u16);

#[derive(Component, PartialEq, Serialize, Deserialize)]
struct Sprinting(bool);

#[derive(Component, PartialEq, Serialize, Deserialize)]
struct RareValues(Vec<i32>);

pub fn register(app: &mut App) {
    app.replicate::<Position>()
        .replicate::<Velocity>()
        .replicate::<Course>()
        .replicate::<Fields>()
        .replicate::<OwnPosition>()
        .replicate::<OwnVelocity>()
        .replicate::<Stamina>()
        .replicate::<Sprinting>()
        .replicate::<RareValues>();
}

impl Position {
    /// A bolt can fly past the edge of the map, and is then held at the edge.
    fn of(motion: Motion) -> Self {
        let grains = motion.position.map(|axis| (axis / GRAIN).clamp(0, u16::MAX.into()) as u16);
        Self(grains.map(u16::to_le_bytes))
    }

    fn numbers(self) -> [i32; 2] {
        self.0.map(|axis| i32::from(u16::from_le_bytes(axis)))
    }
}

impl Course {
    fn position_at(self, tick: u16) -> [i32; 2] {
        let ticks = i32::from(tick - u16::from_le_bytes(self.start_tick));
        [0, 1].map(|axis| self.start[axis] + self.velocity[axis] * ticks)
    }
}

/// Keeps a server's world equal to a view.
pub struct Writer {
    layout: Layout,
    own: Option<Entity>,
    things: BTreeMap<u32, Entity>,
}

impl Writer {
    pub fn new(layout: Layout) -> Self {
        Self { layout, own: None, things: BTreeMap::new() }
    }

    pub fn write(&mut self, world: &mut World, tick: u16, view: &View) {
        let own = *self.own.get_or_insert_with(|| world.spawn(Replicated).id());
        write_own(world, own, view);

        let is_gone = |id: &u32, _: &mut Entity| view.things.iter().all(|thing| thing.id != *id);
        for (_, entity) in self.things.extract_if(.., is_gone) {
            world.despawn(entity);
        }
        for thing in &view.things {
            let entity =
                *self.things.entry(thing.id).or_insert_with(|| world.spawn(Replicated).id());
            self.layout.write_thing(world, entity, tick, thing);
        }
    }
}

/// Writes the viewer's own state to `entity`.
pub fn write_own(world: &mut World, entity: Entity, view: &View) {
    set(world, entity, OwnPosition(view.own.position));
    set(world, entity, OwnVelocity(view.own.velocity));
    set(world, entity, Stamina(view.values[0] as u16));
    set(world, entity, Sprinting(view.values[1] != 0));
    let rare_values = &view.values[2..];
    if world.get(entity).is_none_or(|RareValues(old)| old != rare_values) {
        set(world, entity, RareValues(rare_values.to_vec()));
    }
}

impl Layout {
    /// Writes a thing to `entity`. Only [`Layout::Courses`] uses the tick.
    pub fn write_thing(self, world: &mut World, entity: Entity, tick: u16, thing: &Thing) {
        set(world, entity, Fields(thing.fields));
        let motion = thing.motion;
        let position = Position::of(motion);
        let velocity =
            Velocity(motion.velocity.map(|axis| (axis / GRAIN).try_into().expect("under a tile")));
        match self {
            Layout::SameFields => {
                set(world, entity, position);
                set(world, entity, velocity);
            }
            Layout::PositionsOnly => set(world, entity, position),
            Layout::Courses => {
                let holds = |old: &Course| {
                    old.velocity == motion.velocity && old.position_at(tick) == motion.position
                };
                if !world.get(entity).is_some_and(holds) {
                    let course = Course {
                        start: motion.position,
                        velocity: motion.velocity,
                        start_tick: tick.to_le_bytes(),
                    };
                    set(world, entity, course);
                }
            }
        }
    }
}

fn set<C: Component<Mutability = Mutable> + PartialEq>(
    world: &mut World,
    entity: Entity,
    value: C,
) {
    if let Some(mut component) = world.get_mut::<C>(entity) {
        component.set_if_neq(value);
    } else {
        world.entity_mut(entity).insert(value);
    }
}

/// Checks that the bytes which were counted really brought the client up to date.
pub fn assert_received(layout: Layout, world: &mut World, tick: u16, view: &View) {
    let mut received: Vec<_> = match layout {
        Layout::Courses => world
            .query::<&Course>()
            .iter(world)
            .map(|course| course.position_at(tick).map(|axis| axis / GRAIN))
            .collect(),
        _ => world.query::<&Position>().iter(world).map(|position| position.numbers()).collect(),
    };
    let mut sent: Vec<_> =
        view.things.iter().map(|thing| Position::of(thing.motion).numbers()).collect();
    received.sort_unstable();
    sent.sort_unstable();
    assert_eq!(received, sent, "at tick {tick}");
}
