//! Robot Destruction as the netcode sees it: the step that a client predicts, and the conversion
//! between a sight and a view.

use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::{Command, Entity, FieldBits, Game, Polar, Tick, View};
use gloam_rules::robots::{Arena, Raider, Seen, Shot, Sight, Stance, Thing, ThingKind};
use gloam_rules::units::SUBPIXELS_PER_PX;
use gloam_rules::{MAX_SEATS, TICK_HZ, Tuning};

use crate::entities::{
    AtWalls, POLAR, clamp_to_map, clamped_position, clamped_velocity, extrapolate, fill_entities,
    motion, read_thing,
};
use crate::fields::{ThingFields, ValueFields, name_bits};
use crate::{Controls, Synced};

/// The parts of a match of Robot Destruction that never change, and that both ends have.
#[derive(Clone)]
pub struct Robots {
    pub arena: Arc<Arena>,
    pub tuning: Arc<Tuning>,
}

impl Robots {
    /// Reads a sight without its things. In place of the time, `elapsed_ticks` holds the tick at
    /// which the match began.
    pub fn read(&self, view: &View) -> Sight {
        let mut sight = Sight { raider: self.state_in(view), ..Sight::from_values(&view.values) };
        for standing in &mut sight.standings {
            standing.core_position = clamp_to_map(standing.core_position, self.arena.map());
        }
        sight
    }
}

impl Game for Robots {
    const TICK_HZ: u32 = TICK_HZ;
    const POLAR: Polar = POLAR;
    const UNITS_PER_PX: i32 = SUBPIXELS_PER_PX;

    type Input = Controls;
    type State = Raider;
    type Effect = Shot;

    fn step(&self, raider: &mut Raider, command: &Command<Controls>) -> Option<Shot> {
        let Controls(input) = &command.input;
        raider.step(input, &self.seen_in(&command.seen), &self.arena, &self.tuning)
    }

    fn extrapolate(&self, entity: &Entity, stride: [i32; 2]) -> [i32; 2] {
        let at_walls = match ThingKind::from_fields(entity.fields) {
            Some(ThingKind::Bolt { inbound: Some(_), .. }) => AtWalls::PassesThrough,
            Some(ThingKind::Bolt { .. } | ThingKind::Raider { stance: Stance::Leaping, .. }) => {
                AtWalls::Stops
            }
            _ => AtWalls::Slides,
        };
        extrapolate(entity, stride, at_walls, self.arena.map(), &self.tuning)
    }

    fn is_steered(entity: &Entity) -> bool {
        let kind = ThingKind::from_fields(entity.fields);
        matches!(kind, Some(ThingKind::Raider { stance, .. }) if stance != Stance::Leaping)
    }

    /// A rewind of zero turns lag compensation off, and there is then no limit to stay within.
    fn max_view_lag_ticks(&self) -> Option<f64> {
        let rewind = Duration::from_millis(self.tuning.view.max_rewind_ms.into());
        (!rewind.is_zero()).then(|| Self::in_ticks(rewind))
    }

    fn is_respawn(before: &Raider, after: &Raider) -> bool {
        !before.alive && after.alive
    }

    fn state_in(&self, view: &View) -> Raider {
        let mut raider = Sight::from_values(&view.values).raider;
        raider.body.position = clamped_position(view.own, self.arena.map());
        raider.body.velocity = clamped_velocity(view.own);
        raider
    }

    fn position(raider: &Raider) -> [i32; 2] {
        [raider.body.position.x, raider.body.position.y]
    }

    fn interruptions(raider: &Raider) -> u8 {
        raider.interruptions
    }
}

impl Synced for Robots {
    type Sight = Sight;
    type Thing = Thing;
    type Seen = Seen;

    fn fill_view(sight: &Sight, tick: Tick, view: &mut View) {
        // The tick at which the clock read zero travels in place of the clock. It never changes,
        // and so costs no bits in a delta.
        let start_tick = tick.0.wrapping_sub(sight.elapsed_ticks);
        let body = sight.raider.body;
        view.own = motion(body.position, body.velocity);
        view.values =
            Sight { elapsed_ticks: start_tick, things: Vec::new(), ..*sight }.into_values();
        fill_entities(&sight.things, &mut view.entities);
    }

    fn sight_in(&self, view: &View, tick: Tick, raider: Raider) -> Sight {
        let sight = self.read(view);
        Sight {
            elapsed_ticks: tick.0.wrapping_sub(sight.elapsed_ticks),
            raider,
            things: view.entities.iter().filter_map(|entity| self.thing(entity)).collect(),
            ..sight
        }
    }

    fn seen_in(&self, view: &View) -> Seen {
        // Only raiders can block a step, and they have the lowest ids.
        let raiders = view.entities.iter().take_while(|entity| entity.id < MAX_SEATS as u32);
        Seen::new(&self.state_in(view), raiders.filter_map(|entity| self.thing(entity)))
    }

    fn thing(&self, entity: &Entity) -> Option<Thing> {
        let mut thing = read_thing(entity, self.arena.map())?;
        if let ThingKind::Raider { health_pct, .. } | ThingKind::Robot { health_pct, .. } =
            &mut thing.kind
        {
            *health_pct = 100.min(*health_pct);
        }
        Some(thing)
    }

    fn name_bits(bits: &FieldBits<u64>) -> Vec<(String, u64)> {
        name_bits::<Sight, ThingKind>(bits)
    }
}

#[cfg(test)]
mod tests {
    use gloam_netcode::{Motion, VALUES};
    use gloam_rules::robots::{Kit, Match};
    use gloam_rules::{Angle, Input, Seat, seeded};
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;

    fn game() -> Robots {
        Robots { arena: Arc::new(Arena::built_in()), tuning: Arc::default() }
    }

    #[test]
    fn every_sight_of_a_brawl_survives_conversion_to_a_view() {
        let game = game();
        let mut rng = seeded(1);
        let mut played = Match::new(game.arena.clone(), game.tuning.clone(), 1);
        for kit in Kit::ALL.into_iter().cycle().take(MAX_SEATS) {
            let seat = played.join(kit).unwrap();
            let base = game.arena.base(gloam_rules::robots::Team::Ember);
            played.stage().place(seat, base.circuits[0][seat.index() % 2]);
        }
        let kinds =
            |sight: &Sight| Vec::from_iter(sight.things.iter().map(|thing| (thing.id, thing.kind)));
        for tick in (0..900).map(|tick| Tick(u32::MAX - 400) + tick) {
            let inputs = [(); MAX_SEATS].map(|()| Input {
                heading: Some(Angle(rng.random())),
                aim: Angle(rng.random()),
                primary_held: true,
                ability_presses: rng.random_range(0..30) / 29,
                ..Input::default()
            });
            played.tick(&inputs);
            let sight = played.sight(Seat(rng.random_range(0..MAX_SEATS as u8))).unwrap();
            let view = Robots::view_of(&sight, tick);
            let decoded = game.sight_in(&view, tick, game.state_in(&view));
            assert_eq!(kinds(&decoded), kinds(&sight));
            assert_eq!(Sight { things: sight.things.clone(), ..decoded }, sight);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, ..crate::seeded_cases() })]

        #[test]
        fn any_view_gives_a_raider_who_is_on_the_map(
            position: [i32; 2],
            velocity: [i32; 2],
            values in prop::collection::vec(any::<i32>(), VALUES),
        ) {
            let game = game();
            let view = View {
                own: Motion { position, velocity },
                values: values.try_into().unwrap(),
                entities: Vec::new(),
            };
            let mut raider = game.state_in(&view);
            let input = Input { heading: Some(Angle(9)), primary_held: true, ..Input::default() };
            let command =
                Command { input: Controls(input), seen: Arc::new(view), view_lag_quarter_ticks: 0 };
            game.step(&mut raider, &command);
            let tile = raider.body.position.tile();
            prop_assert!((-2..game.arena.map().width_tiles() + 2).contains(&tile.x));
        }
    }
}
