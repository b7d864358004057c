//! Tests of the map.

use super::*;

#[test]
fn flight_stops_at_rock_and_between_rocks_that_touch() {
    let rocks = [Tile::new(2, 1), Tile::new(1, 2)];
    let ground = |tile| if rocks.contains(&tile) { Terrain::Rock } else { Terrain::Chasm };
    let map = Map::from_fn(5, 5, |tile| (ground(tile), Biome::Stone));
    let start = Tile::new(1, 1).centre();
    assert!(map.is_clear_between(start, Tile::new(0, 0).centre()));
    assert_eq!(map.flight_end(start, Tile::new(4, 1).centre()).tile(), start.tile());
    assert_eq!(map.flight_end(start, Tile::new(3, 3).centre()).tile(), start.tile());
}
