//! A mode names each number of its snapshots once. That list writes them, reads them, and labels
//! the bits that they cost.

mod number;
mod thing_fields;
mod value_fields;

use gloam_netcode::FieldBits;

pub(crate) use self::number::{Number, choices};
pub(crate) use self::thing_fields::{KindNames, ThingFields, pack, row, thing_fields, unpack};
pub(crate) use self::value_fields::{ValueFields, ValueVisitor};

/// Each name in a mode's lists with its bits, in their order. A name that repeats has their sum.
pub(crate) fn name_bits<V: ValueFields, T: ThingFields>(
    bits: &FieldBits<u64>,
) -> Vec<(String, u64)> {
    let mut named = Vec::<(String, u64)>::new();
    let mut add = |name: String, bits| match named.iter_mut().find(|it| it.0 == name) {
        Some((_, total)) => *total += bits,
        None => named.push((name, bits)),
    };
    for (name, bits) in V::names().into_iter().zip(bits.values) {
        add(name.to_owned(), bits);
    }
    for kind in T::KINDS {
        for by_field in bits.entities.iter().skip(kind.first_number).take(kind.numbers) {
            for (field, &bits) in ["id and motion"].iter().chain(kind.fields).zip(by_field) {
                add(format!("{}: {field}", kind.name), bits);
            }
        }
    }
    named
}

#[cfg(test)]
mod tests {
    use gloam_netcode::transport::PathState;
    use gloam_netcode::{Authority, COUNTED_KINDS, Follower, SnapshotWorkspace, Tick, VALUES};
    use gloam_rules::robots::{self, Arena, Team, ThingKind};
    use gloam_rules::thing::ThingOf;
    use gloam_rules::{TICK_HZ, ThingId, Vec2, extraction};

    use super::*;
    use crate::extraction::fields::SightValues;
    use crate::{Controls, POLAR, Robots, Synced};

    fn assert_fits<V: ValueFields, T: ThingFields>() {
        assert!(V::names().len() <= VALUES);
        let owners = |number| T::KINDS.iter().filter(|kind| kind.has(number)).count();
        assert!((0..COUNTED_KINDS as i32).all(|number| owners(number) <= 1), "kinds overlap");
        assert!(T::KINDS.iter().all(|kind| kind.first_number + kind.numbers <= COUNTED_KINDS));
    }

    #[test]
    fn each_mode_s_lists_fit_a_view() {
        assert_fits::<SightValues, extraction::ThingKind>();
        assert_fits::<robots::Sight, robots::ThingKind>();
    }

    #[test]
    fn bits_are_put_down_to_the_fields_that_took_them() {
        let game = Robots { arena: Arena::built_in().into(), tuning: Default::default() };
        let mut link = Authority::<Controls>::new(Tick(0), PathState::default(), TICK_HZ);
        let mut workspace = SnapshotWorkspace::new(POLAR);
        let mut snapshot = |sight: &robots::Sight| {
            link.advance().for_each(drop);
            link.snapshot(&Robots::view_of(sight, Tick(0)), &mut workspace).to_vec()
        };
        let mut sight = robots::Sight::default();
        let now = Default::default();
        let mut follower = Follower::join(game, Tick(0), now, &snapshot(&sight)).unwrap().unwrap();

        let kind = ThingKind::Bolt { team: Team::BOTH[0], heavy: true, inbound: None };
        sight.things.push(ThingOf {
            id: ThingId(1),
            position: Vec2::ZERO,
            velocity: Vec2::ZERO,
            kind,
        });
        sight.standings.iter_mut().for_each(|standing| standing.score = 3);
        let bits = follower.receive(now, &snapshot(&sight)).unwrap().unwrap().bits;
        let mut total = FieldBits::default();
        total.add(&bits.by_field);
        let mut named = Robots::name_bits(&total);
        named.retain(|(_, bits)| *bits > 0);
        let (names, costs): (Vec<_>, Vec<_>) = named.into_iter().unzip();
        assert_eq!(names, ["score", "Bolt: id and motion", "Bolt: heavy"]);
        // One bit ends the values, and three say that there is one new entity.
        assert_eq!(
            [costs[0] + 1, costs[1] + costs[2] + 3],
            [bits.values, bits.new_things].map(u64::from)
        );
    }
}
