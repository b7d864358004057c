//! Extraction as the netcode sees it: the step that a client predicts, and the conversion between a
//! sight and a view.

use std::sync::Arc;

use gloam_netcode::{Command, Entity, FieldBits, Game, Polar, Tick, View};
use gloam_rules::extraction::{Runner, Seen, Sight, Thing, ThingKind, Throw};
use gloam_rules::taming::Content;
use gloam_rules::units::SUBPIXELS_PER_PX;
use gloam_rules::{Map, TICK_HZ, Tile, Tuning};

use super::fields::SightValues;
use crate::entities::{
    AtWalls, POLAR, clamped_position, clamped_velocity, extrapolate, fill_entities, motion,
    read_thing,
};
use crate::fields::{ThingFields, ValueFields, name_bits};
use crate::{Controls, Synced};

/// The parts of a round of Extraction that never change, and that both ends have.
#[derive(Clone)]
pub struct Extraction {
    pub map: Arc<Map>,
    pub tuning: Arc<Tuning>,
    pub content: Arc<Content>,
}

impl Extraction {
    /// Reads the zone's radius from a view, clamped so that it cannot overflow in sub-pixels.
    pub fn zone_radius_px(view: &View) -> i32 {
        SightValues::from_values(&view.values).zone_radius_px.clamp(0, i32::MAX / SUBPIXELS_PER_PX)
    }

    /// Returns whether the content has a chain with this index.
    fn has_chain(&self, kind: u8) -> bool {
        usize::from(kind) < self.content.chains.len()
    }
}

impl Game for Extraction {
    const TICK_HZ: u32 = TICK_HZ;
    const POLAR: Polar = POLAR;
    const UNITS_PER_PX: i32 = SUBPIXELS_PER_PX;

    type Input = Controls;
    type State = Runner;
    type Effect = Throw;

    fn step(&self, runner: &mut Runner, command: &Command<Controls>) -> Option<Throw> {
        let Controls(input) = &command.input;
        runner.step(input, self.seen_in(&command.seen), &self.map, &self.tuning)
    }

    fn extrapolate(&self, entity: &Entity, stride: [i32; 2]) -> [i32; 2] {
        let at_walls = match ThingKind::from_fields(entity.fields) {
            Some(ThingKind::Chain { inbound: Some(_), .. }) => AtWalls::PassesThrough,
            Some(ThingKind::Chain { .. }) => AtWalls::Stops,
            _ => AtWalls::Slides,
        };
        extrapolate(entity, stride, at_walls, &self.map, &self.tuning)
    }

    fn is_steered(entity: &Entity) -> bool {
        matches!(ThingKind::from_fields(entity.fields), Some(ThingKind::Player { .. }))
    }

    fn state_in(&self, view: &View) -> Runner {
        let mut runner = SightValues::from_values(&view.values).runner;
        runner.body.position = clamped_position(view.own, &self.map);
        runner.body.velocity = clamped_velocity(view.own);
        if !self.has_chain(runner.chain_kind) {
            runner.chain_kind = 0;
        }
        runner
    }

    fn position(runner: &Runner) -> [i32; 2] {
        [runner.body.position.x, runner.body.position.y]
    }

    fn interruptions(runner: &Runner) -> u8 {
        runner.interruptions
    }
}

impl Synced for Extraction {
    type Sight = Sight;
    type Thing = Thing;
    type Seen = Seen;

    fn fill_view(sight: &Sight, tick: Tick, view: &mut View) {
        let body = sight.runner.body;
        view.own = motion(body.position, body.velocity);
        view.values = SightValues::new(sight, tick).into_values();
        fill_entities(&sight.things, &mut view.entities);
    }

    fn sight_in(&self, view: &View, tick: Tick, runner: Runner) -> Sight {
        let values = SightValues::from_values(&view.values);
        let portal_tiles = values.portal_tiles().filter(|&tile| self.map.is_walkable(tile));
        let elapsed_ticks = tick.0.wrapping_sub(values.start_tick);
        Sight {
            elapsed_ticks: elapsed_ticks.min(self.tuning.round.length_ticks),
            runner,
            danger_permille: values.danger_permille.min(1000),
            zone_radius_px: Self::zone_radius_px(view),
            players_left: values.players_left,
            portals: portal_tiles.map(Tile::centre).collect(),
            things: view.entities.iter().filter_map(|entity| self.thing(entity)).collect(),
        }
    }

    fn seen_in(&self, view: &View) -> Seen {
        Seen::of(&self.state_in(view))
    }

    fn thing(&self, entity: &Entity) -> Option<Thing> {
        read_thing(entity, &self.map).filter(|thing| match thing.kind {
            ThingKind::Monster { species, .. } => {
                usize::from(species.0) < self.content.species.len()
            }
            ThingKind::Chain { kind, .. } => self.has_chain(kind),
            ThingKind::Player { .. } | ThingKind::Chest => true,
        })
    }

    fn name_bits(bits: &FieldBits<u64>) -> Vec<(String, u64)> {
        name_bits::<SightValues, ThingKind>(bits)
    }
}

#[cfg(test)]
mod tests {
    use gloam_netcode::{Motion, VALUES};
    use gloam_rules::extraction::Round;
    use gloam_rules::taming::{Expedition, Profile, Rules};
    use gloam_rules::{Angle, Input, MAX_SEATS, Seat, seeded};
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;

    fn game() -> Extraction {
        let tuning = Tuning::default().with_map_tiles(48).unwrap().with_round_seconds(20).unwrap();
        let map = Map::generate(1, &tuning).into();
        Extraction { map, tuning: tuning.into(), content: Content::built_in().into() }
    }

    #[test]
    fn every_sight_of_a_round_survives_conversion_to_a_view() {
        let game = game();
        let mut rng = seeded(1);
        let Extraction { map, tuning, content } = game.clone();
        let rules = Rules::new(&game.tuning, &game.content);
        let entrant = Expedition::begin(&Profile::new(rules, &mut rng), rules);
        let mut round = Round::new(map, tuning, content, 1, vec![entrant; MAX_SEATS]);
        round.stage().crowd();
        round.stage().allow_fights();
        let mut kinds_seen = [false; ThingKind::KINDS.len()];
        let mut most_portals = 0;
        for tick in (0..500).map(|tick| Tick(u32::MAX - 200) + tick) {
            round.tick(&[(); MAX_SEATS].map(|()| Input {
                heading: Some(Angle(rng.random())),
                sprint: rng.random(),
                primary_presses: rng.random_range(0..2),
                ..Input::default()
            }));
            let sight = round.sight(Seat(rng.random_range(0..MAX_SEATS as u8)));
            let view = Extraction::view_of(&sight, tick);
            assert_eq!(game.sight_in(&view, tick, game.state_in(&view)), sight);
            for entity in &view.entities {
                kinds_seen[entity.fields[0] as usize] = true;
            }
            most_portals = most_portals.max(sight.portals.len());
        }
        assert!(kinds_seen.iter().all(|&seen| seen) && most_portals > 1);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, ..crate::seeded_cases() })]

        #[test]
        fn any_view_gives_a_sight_that_names_only_what_exists(
            values in prop::collection::vec(any::<i32>(), VALUES),
            [first, second, third]: [i32; 3],
        ) {
            let game = game();
            let entity =
                |kind| Entity { fields: [kind, first, second, third], ..Entity::default() };
            let view = View {
                own: Motion::default(),
                values: values.try_into().unwrap(),
                entities: (-1..5).map(entity).collect(),
            };
            let sight = game.sight_in(&view, Tick(0), game.state_in(&view));
            prop_assert!(game.has_chain(sight.runner.chain_kind));
            prop_assert!(sight.danger_permille <= 1000);
            prop_assert!(sight.portals.iter().all(|portal| game.map.is_walkable(portal.tile())));
            let species_count = game.content.species.len();
            let exists = |thing: &Thing| match thing.kind {
                ThingKind::Player { seat, .. } => seat.index() < MAX_SEATS,
                ThingKind::Monster { species, .. } => usize::from(species.0) < species_count,
                ThingKind::Chain { thrower, kind, .. } => {
                    thrower.index() < MAX_SEATS && game.has_chain(kind)
                }
                ThingKind::Chest => true,
            };
            prop_assert!(sight.things.iter().all(exists));
        }
    }
}
