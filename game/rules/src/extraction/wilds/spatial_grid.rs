//! A coarse grid of monsters' positions, so that a tick looks only at those near a player.

use crate::geometry::{Tile, Vec2};
use crate::map::Map;

const BUCKET_TILES: i32 = 8;

/// Each row of buckets is one list, in order of column and then of arrival in the bucket. A query
/// thus reads a few short runs of memory, and touches no monster that is out of reach.
pub(super) struct SpatialGrid {
    rows: Vec<Vec<Entry>>,
}

struct Entry {
    column: i32,
    /// The monster's index in the cave.
    index: u32,
    position: Vec2,
}

impl SpatialGrid {
    pub(super) fn covering(map: &Map) -> Self {
        Self { rows: (0..=map.height_tiles() / BUCKET_TILES).map(|_| Vec::new()).collect() }
    }

    pub(super) fn insert(&mut self, index: usize, position: Vec2) {
        let column = bucket_of(position).x;
        if let Some(row) = self.row_at(position) {
            let place = row.partition_point(|entry| entry.column <= column);
            row.insert(place, Entry { column, index: index as u32, position });
        }
    }

    pub(super) fn remove(&mut self, index: usize, position: Vec2) {
        if let Some(row) = self.row_at(position) {
            row.retain(|entry| entry.index as usize != index);
        }
    }

    pub(super) fn relocate(&mut self, index: usize, from: Vec2, to: Vec2) {
        if bucket_of(from) != bucket_of(to) {
            self.remove(index, from);
            self.insert(index, to);
        } else if from != to
            && let Some(row) = self.row_at(from)
            && let Some(entry) = row.iter_mut().find(|entry| entry.index as usize == index)
        {
            entry.position = to;
        }
    }

    /// Returns the indices of the monsters within `reach` of a point, bucket by bucket.
    pub(super) fn within(&self, reach: i32, point: Vec2) -> impl Iterator<Item = usize> {
        let corner = Vec2::new(reach, reach);
        let first = bucket_of(point - corner);
        let last = bucket_of(point + corner);
        let rows =
            self.rows.iter().take((last.y + 1).max(0) as usize).skip(first.y.max(0) as usize);
        let candidates = rows.flat_map(move |row| {
            let start = row.partition_point(|entry| entry.column < first.x);
            row[start..].iter().take_while(move |entry| entry.column <= last.x)
        });
        candidates
            .filter(move |entry| entry.position.is_within(reach, point))
            .map(|entry| entry.index as usize)
    }

    fn row_at(&mut self, position: Vec2) -> Option<&mut Vec<Entry>> {
        self.rows.get_mut(usize::try_from(bucket_of(position).y).ok()?)
    }
}

fn bucket_of(position: Vec2) -> Tile {
    let tile = position.tile();
    Tile::new(tile.x.div_euclid(BUCKET_TILES), tile.y.div_euclid(BUCKET_TILES))
}
