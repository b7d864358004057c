//! A coarse grid of monsters, so that a tick looks only at those near a player.

use crate::geometry::{Tile, Vec2};
use crate::map::{Grid, Map};

const BUCKET_TILES: i32 = 8;

pub(super) struct Buckets(Grid<Vec<usize>>);

impl Buckets {
    pub(super) fn covering(map: &Map) -> Self {
        let count = |tiles| tiles / BUCKET_TILES + 1;
        Self(Grid::filled(count(map.width_tiles()), count(map.height_tiles()), Vec::new()))
    }

    pub(super) fn insert(&mut self, index: usize, position: Vec2) {
        if let Some(bucket) = self.0.get_mut(bucket_of(position)) {
            bucket.push(index);
        }
    }

    pub(super) fn remove(&mut self, index: usize, position: Vec2) {
        if let Some(bucket) = self.0.get_mut(bucket_of(position)) {
            bucket.retain(|&other| other != index);
        }
    }

    pub(super) fn relocate(&mut self, index: usize, from: Vec2, to: Vec2) {
        if bucket_of(from) != bucket_of(to) {
            self.remove(index, from);
            self.insert(index, to);
        }
    }

    /// All that are within `reach` of a point, and some that are a little farther.
    pub(super) fn around(&self, point: Vec2, reach: i32) -> impl Iterator<Item = usize> {
        let corner = Vec2::new(reach, reach);
        let first = bucket_of(point - corner);
        let last = bucket_of(point + corner);
        (first.y..=last.y)
            .flat_map(move |y| (first.x..=last.x).map(move |x| Tile::new(x, y)))
            .filter_map(|bucket| self.0.get(bucket))
            .flatten()
            .copied()
    }
}

fn bucket_of(position: Vec2) -> Tile {
    let tile = position.tile();
    Tile::new(tile.x.div_euclid(BUCKET_TILES), tile.y.div_euclid(BUCKET_TILES))
}
