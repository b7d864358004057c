mod clock;
mod placement;

use std::sync::Arc;

use super::*;
use crate::map::Terrain;
use crate::units::{px, secs};
use crate::{Biome, Input, Map, Seat, Tile, Tuning, Vec2};

const PLAYER: Seat = Seat(0);
const RIVAL: Seat = Seat(1);

/// A round on open, level ground, with nothing in it but the players.
struct Scene {
    round: Round,
    inputs: [Input; 2],
}

impl Scene {
    fn new() -> Self {
        let map = Map::from_fn(128, 128, |_| (Terrain::Floor, Biome::Stone));
        Self { round: Self::round_on(map, Arc::default(), 7, 2), inputs: Default::default() }
    }

    fn round_on(map: Map, tuning: Arc<Tuning>, secret_seed: u64, players: usize) -> Round {
        Round::new(Arc::new(map), tuning, secret_seed, players)
    }

    fn at(elapsed_ticks: u32) -> Self {
        let mut scene = Self::new();
        scene.round.stage().skip_to(elapsed_ticks);
        scene
    }

    fn centre(&self) -> Vec2 {
        self.round.zone.centre
    }

    /// The corner that the zone leaves first.
    fn outside(&self) -> Vec2 {
        let floor = self.round.map.floor().map(Tile::centre);
        floor.max_by_key(|place| place.distance_squared(self.centre())).unwrap()
    }

    fn place(&mut self, seat: Seat, position: Vec2) -> &mut Self {
        self.round.stage().place(seat, position);
        self
    }

    fn run(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.round.tick(&self.inputs));
        self
    }

    fn sight(&self) -> Sight {
        self.round.sight(PLAYER)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.round.outcome(PLAYER)
    }
}

fn east(subpixels: i32) -> Vec2 {
    Vec2::new(subpixels, 0)
}
