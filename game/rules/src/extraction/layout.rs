//! Chooses places on the cave's floor for players' spawns and for landmarks.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::Depth;
use crate::biome::Biome;
use crate::chance::SeededRng;
use crate::geometry::{Angle, Tile, Vec2};
use crate::input::Seat;
use crate::map::Map;
use crate::tuning::Tuning;
use crate::units::{TILE_SUBPIXELS, px};

/// What decides which monsters live at a place.
#[derive(Clone, Copy)]
pub(super) struct Habitat {
    pub biome: Biome,
    pub depth_pct: i32,
}

pub(super) struct Layout {
    /// Every walkable tile, in a secret order. A room keeps tens of thousands, so each is `x` and
    /// `y` in 16 bits.
    floor: Vec<[u16; 2]>,
    middle: Vec2,
    pub depth: Depth,
}

impl Layout {
    pub(super) fn survey(map: &Map, tuning: &Tuning, rng: &mut SeededRng) -> Self {
        let middle = map.middle();
        let mut floor = Vec::with_capacity(map.floor().count());
        floor.extend(map.floor().map(|tile| [tile.x as u16, tile.y as u16]));
        floor.shuffle(rng);
        Self { floor, middle, depth: Depth::of(map, tuning) }
    }

    pub(super) fn floor(
        &self,
    ) -> impl DoubleEndedIterator<Item = Tile> + ExactSizeIterator + Clone {
        self.floor.iter().map(as_tile)
    }

    pub(super) fn depth_pct(&self, point: Vec2) -> i32 {
        self.depth.pct(point)
    }

    pub(super) fn habitat(&self, point: Vec2, map: &Map) -> Habitat {
        Habitat { biome: map.biome(point.tile()), depth_pct: self.depth_pct(point) }
    }

    /// Finds open ground within these depths. Of a few candidates, it returns the one farthest from
    /// `others`.
    pub(super) fn site(
        &self,
        depths_pct: RangeInclusive<i32>,
        others: &[Vec2],
        map: &Map,
        rng: &mut SeededRng,
    ) -> Option<Vec2> {
        const TRIES: usize = 12;
        const MAX_TILES_SEARCHED: usize = 40_000;
        let (before, after) = self.floor.split_at(rng.random_range(0..self.floor.len().max(1)));
        let tiles = || after.iter().chain(before).take(MAX_TILES_SEARCHED).map(as_tile);
        let open = || tiles().filter(|&tile| is_open(tile, map)).map(|tile| tile.centre());
        let room = |place: &Vec2| others.iter().map(|other| other.distance_squared(*place)).min();
        let fitting = open().filter(|&place| depths_pct.contains(&self.depth_pct(place)));
        let site =
            fitting.take(TRIES).max_by_key(room).or_else(|| open().take(TRIES).max_by_key(room));
        site.filter(|site| {
            room(site).is_none_or(|distance_squared| {
                distance_squared > i64::from(3 * TILE_SUBPIXELS).pow(2)
            })
        })
    }

    /// The open ground nearest to the middle of the cave, or any floor there if none is open.
    pub(super) fn heart(&self, map: &Map) -> Vec2 {
        let from_middle = |tile: &Tile| tile.centre().distance_squared(self.middle);
        let open = self.floor().filter(|&tile| is_open(tile, map)).min_by_key(from_middle);
        open.or_else(|| map.nearest_floor(self.middle)).map_or(self.middle, Tile::centre)
    }

    /// Returns a spawn point for each player, given each player's party. The members of a party
    /// stand around one tile.
    pub(super) fn party_spawns(&self, parties: &[Seat], tuning: &Tuning) -> Vec<Vec2> {
        let distinct = Vec::from_iter(BTreeSet::from_iter(parties));
        let spawns = self.spawns(distinct.len(), tuning);
        let aside = TILE_SUBPIXELS / 2 - px(tuning.movement.body_radius_px + 1);
        let place = |(index, party): (usize, &Seat)| {
            let spawn = spawns[distinct.partition_point(|&other| other < party)];
            let count = |among: &[Seat]| among.iter().filter(|&other| other == party).count();
            let side = Angle((count(&parties[..index]) * 256 / count(parties)) as u8);
            if count(parties) == 1 { spawn } else { spawn + side.vector(aside) }
        };
        parties.iter().enumerate().map(place).collect()
    }

    /// Returns spawn points on the rim, spaced as the tuning asks. If the rim is too small for
    /// that, each point is as far from the others as it can be.
    fn spawns(&self, count: usize, tuning: &Tuning) -> Vec<Vec2> {
        let spacing_squared = i64::from(tuning.round.spawn_spacing_tiles * TILE_SUBPIXELS).pow(2);
        let rim = || self.floor().map(Tile::centre).filter(|&place| self.depth_pct(place) == 0);
        let mut spawns: Vec<Vec2> = Vec::with_capacity(count);
        for _ in 0..count {
            let room = |place: &Vec2| {
                spawns.iter().map(|spawn| spawn.distance_squared(*place)).min().unwrap_or(i64::MAX)
            };
            let spaced = rim().find(|place| room(place) >= spacing_squared);
            spawns.push(spaced.or_else(|| rim().max_by_key(room)).unwrap_or(self.middle));
        }
        spawns
    }
}

/// Whether there is floor for two tiles all round.
fn is_open(tile: Tile, map: &Map) -> bool {
    (0..25).all(|at| map.is_walkable(tile.offset(at % 5 - 2, at / 5 - 2)))
}

fn as_tile(&[x, y]: &[u16; 2]) -> Tile {
    Tile::new(x.into(), y.into())
}
