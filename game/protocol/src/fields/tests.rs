//! Tests of the lists of both modes.

use gloam_netcode::transport::PathState;
use gloam_netcode::{Authority, COUNTED_KINDS, Follower, SnapshotWorkspace, Tick, VALUES};
use gloam_rules::robots::{self, Arena, Team, ThingKind};
use gloam_rules::thing::ThingOf;
use gloam_rules::{TICK_HZ, ThingId, Vec2, extraction};

use super::*;
use crate::extraction::fields::SightValues;
use crate::{Controls, POLAR, Robots, Synced};
use gloam_netcode::FieldBits;

fn assert_fits<V: ValueFields, T: ThingFields>() {
    assert!(V::names().len() <= VALUES);
    let kinds_with = |number| T::KINDS.iter().filter(|kind| kind.has_number(number)).count();
    assert!((0..COUNTED_KINDS as i32).all(|number| kinds_with(number) <= 1), "kinds overlap");
    assert!(T::KINDS.iter().all(|kind| kind.first_number + kind.number_count <= COUNTED_KINDS));
}

#[test]
fn the_lists_of_each_mode_fit_in_a_view() {
    assert_fits::<SightValues, extraction::ThingKind>();
    assert_fits::<robots::Sight, robots::ThingKind>();
}

#[test]
fn bits_are_attributed_to_the_fields_that_took_them() {
    let game = Robots { arena: Arena::built_in().into(), tuning: Default::default() };
    let mut authority = Authority::<Controls>::new(Tick(0), PathState::default(), TICK_HZ);
    let mut workspace = SnapshotWorkspace::new(POLAR);
    let mut snapshot = |sight: &robots::Sight| {
        authority.advance().for_each(drop);
        authority.snapshot(&Robots::view_of(sight, Tick(0)), &mut workspace).to_vec()
    };
    let mut sight = robots::Sight::default();
    let now = Default::default();
    let mut follower = Follower::join(game, Tick(0), now, &snapshot(&sight)).unwrap().unwrap();

    let kind = ThingKind::Bolt { team: Team::BOTH[0], heavy: true, inbound: None };
    sight.things.push(ThingOf { id: ThingId(1), position: Vec2::ZERO, velocity: Vec2::ZERO, kind });
    for standing in &mut sight.standings {
        standing.score = 3;
    }
    let bits = follower.receive(now, &snapshot(&sight)).unwrap().unwrap().bits;
    let mut total = FieldBits::default();
    total.add(&bits.by_field);
    let mut named = Robots::name_bits(&total);
    named.retain(|(_, bits)| *bits > 0);
    let (names, costs): (Vec<_>, Vec<_>) = named.into_iter().unzip();
    assert_eq!(names, ["score", "Bolt: id and motion", "Bolt: heavy"]);
    // One bit ends the values, and three say that there is one new entity.
    assert_eq!(costs[0] + 1, u64::from(bits.values));
    assert_eq!(costs[1] + costs[2] + 3, u64::from(bits.new_things));
}
