//! The tests of a round, and the scene that they stage.

mod caves;
mod clock;
mod duels;
mod guardians;
mod invariants;
mod items;
mod judge;
mod landmarks;
mod lateness;
mod monsters;
mod parties;
mod placement;
mod throws;

use std::sync::{Arc, LazyLock};

use crate::extraction::*;
use crate::map::Terrain;
use crate::taming::*;
use crate::units::{px, secs};
use crate::{Angle, Biome, Input, Map, Seat, Tile, Tuning, Vec2, seeded};

static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(|| Arc::new(Content::built_in()));

const PLAYER: Seat = Seat(0);
const RIVAL: Seat = Seat(1);
const THIRD: Seat = Seat(2);

/// A round on open, level ground, with nothing in it but the players.
struct Scene {
    round: Round,
    inputs: [Input; 3],
    /// The newest view that each player was sent.
    fights: [Option<FightView>; 3],
    events: Vec<Event>,
}

impl Scene {
    fn new() -> Self {
        Self::with(Tuning::default(), |_| Terrain::Floor)
    }

    fn with(tuning: Tuning, terrain: impl Fn(Tile) -> Terrain) -> Self {
        let map = Map::from_fn(128, 128, |tile| (terrain(tile), Biome::Stone));
        let mut round = Self::round_on(map, Arc::new(tuning), 7, 3);
        round.stage().clear();
        Self { round, inputs: Default::default(), fights: Default::default(), events: Vec::new() }
    }

    /// A generated cave with all that is in it. Each entrant is paired with their party.
    fn generated(seed: u64, tuning: Tuning, entrants: Vec<(Seat, Expedition)>) -> Self {
        let cave = CONTENT.roll_cave(&tuning, true, &mut seeded(seed));
        let map = Arc::new(Map::with_character(seed, cave, &tuning, &CONTENT));
        let round = Round::with_parties(map, Arc::new(tuning), CONTENT.clone(), seed, entrants);
        Self { round, inputs: Default::default(), fights: Default::default(), events: Vec::new() }
    }

    fn round_on(map: Map, tuning: Arc<Tuning>, secret_seed: u64, players: usize) -> Round {
        let rules = Rules::new(&tuning, &CONTENT);
        let mut rng = seeded(secret_seed);
        let newcomer = |_| Expedition::begin(&Profile::new(rules, &mut rng), rules);
        let entrants = (0..players).map(newcomer).collect();
        Round::new(Arc::new(map), tuning, CONTENT.clone(), secret_seed, entrants)
    }

    /// A scene with the player at the zone's centre, from which [`Scene::monster`] measures.
    fn centred() -> Self {
        let mut scene = Self::new();
        scene.place(PLAYER, scene.centre());
        scene
    }

    fn at(elapsed_ticks: u32) -> Self {
        let mut scene = Self::new();
        scene.round.stage().skip_to(elapsed_ticks);
        scene
    }

    fn centre(&self) -> Vec2 {
        self.round.zone.centre
    }

    /// The floor farthest from the zone's centre, which the storm reaches first.
    fn outside(&self) -> Vec2 {
        let floor = self.round.map().floor().map(Tile::centre);
        floor.max_by_key(|place| place.distance_squared(self.centre())).unwrap()
    }

    fn place(&mut self, seat: Seat, position: Vec2) -> &mut Self {
        self.round.stage().place(seat, position);
        self
    }

    /// Adds a level 1 starter, `distance` sub-pixels east of the zone's centre.
    fn monster(&mut self, temper: Temper, distance: i32) -> ThingId {
        let (starter, _) = CONTENT.all_species().find(|(_, species)| species.starter).unwrap();
        let position = self.centre() + east(distance);
        self.round.stage().add_monster(Wild::new(starter, 1), temper, position)
    }

    /// Leaves a player with one chain, found in this run.
    fn arm(&mut self, seat: Seat, kind: &ChainKind) -> &mut Self {
        let tuning = self.round.context.tuning.clone();
        self.round.stage().equip(seat, |expedition| {
            expedition.chains.clear();
            expedition.find_chain(kind, Rules::new(&tuning, &CONTENT));
        });
        self
    }

    fn run(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.round.tick(&self.inputs);
            for event in self.round.drain_events() {
                if let Event::Notice { seat, notice: Notice::Fight(view) } = &event {
                    self.fights[seat.index()] = Some(*view.clone());
                }
                self.events.push(event);
            }
        }
        self
    }

    /// Throws, and waits a second for the chain to land.
    fn throw(&mut self, seat: Seat, aim: Angle) -> &mut Self {
        self.inputs[seat.index()].aim = aim;
        self.inputs[seat.index()].primary_presses += 1;
        self.run(secs(1))
    }

    /// Plays these players' fight to its end, at one turn per tick.
    fn fight_out(&mut self, seats: &[Seat], choose: fn(&FightView) -> FightAction) -> &mut Self {
        while self.fight(seats[0]).is_some() {
            for &seat in seats {
                let view = self.fight(seat).unwrap();
                let action = Action::Fight { turn: view.turn, action: choose(view) };
                self.round.act(seat, action).unwrap();
            }
            self.run(1);
        }
        self
    }

    fn fight(&self, seat: Seat) -> Option<&FightView> {
        self.fights[seat.index()].as_ref().filter(|view| view.outcome.is_none())
    }

    fn is_fighting(&self) -> bool {
        self.fight(PLAYER).is_some()
    }

    fn seen(&self, id: ThingId) -> Option<Thing> {
        self.sight().things.into_iter().find(|thing| thing.id == id)
    }

    fn mood(&self, id: ThingId) -> Option<Mood> {
        match self.seen(id)?.kind {
            ThingKind::Monster { mood, .. } => Some(mood),
            _ => None,
        }
    }

    fn sight(&self) -> Sight {
        self.round.sight(PLAYER)
    }

    fn outcome(&self) -> Option<RunEnd> {
        self.round.outcome(PLAYER)
    }
}

/// A player who is past their first runs, with starters of this level and the first badges.
fn veteran(level: u8, badges: usize) -> Expedition {
    let tuning = Tuning::default();
    let rules = Rules::new(&tuning, &CONTENT);
    let mut profile = Profile::new(rules, &mut seeded(1)).at_level(level);
    let guardians = CONTENT.guardians.iter().take(badges);
    profile.journal.badges = guardians.map(|guardian| guardian.key.clone()).collect();
    profile.journal.runs = 20;
    Expedition::begin(&profile, rules)
}

fn east(subpixels: i32) -> Vec2 {
    Vec2::new(subpixels, 0)
}

fn special_chain(special: Special) -> &'static ChainKind {
    CONTENT.chains.iter().find(|kind| kind.special == Some(special)).unwrap()
}
