//! Tests of what must be true of every generated cave, and of what a round puts in it.

use super::*;
use crate::MAX_SEATS;
use crate::extraction::portal::quadrant;
use crate::map::Grid;
use crate::units::TILE_SUBPIXELS;

#[test]
fn two_hundred_caves_are_sound() {
    let tuning = Arc::new(Tuning::default());
    let mut floor_tiles = 0;
    for seed in 0..200 {
        let round = check_round(seed, &tuning);
        floor_tiles += round.layout.floor().len();
        let mut has_biome = [false; Biome::ALL.len()];
        for tile in Grid::filled(256, 256, ()).tiles() {
            has_biome[round.map().biome(tile) as usize] = true;
        }
        assert_eq!(has_biome.iter().filter(|&&has| has).count(), 10, "seed {seed}");
    }
    let floor_pct = floor_tiles * 100 / (200 * 256 * 256);
    assert!((45..=49).contains(&floor_pct), "{floor_pct}% floor");
}

#[test]
fn the_smallest_caves_are_sound() {
    let tuning = Arc::new(Tuning::default().with_map_tiles(32).unwrap());
    for seed in 0..200 {
        check_round(seed, &tuning);
    }
}

#[test]
fn portals_open_in_rotating_quadrants_at_30_to_85_pct_of_the_radius() {
    let scene = Scene::at(secs(600));
    let zone = scene.round.zone;
    let offsets: Vec<Vec2> = scene.sight().portals.iter().map(|&at| at - zone.centre).collect();
    for (index, offset) in offsets.iter().enumerate() {
        assert_eq!(quadrant(*offset), (quadrant(offsets[0]) + index) % 4);
        let radius = px(zone.radius_px(secs(300 + 30 * index as u32), &scene.round.context.tuning));
        assert!((radius * 30 / 100..=radius * 85 / 100).contains(&offset.length()));
    }
}

#[test]
fn with_no_floor_in_the_ring_a_portal_opens_at_the_centre() {
    let island = Tile::new(16, 16);
    let ground = |tile| if tile == island { Terrain::Floor } else { Terrain::Rock };
    let map = Map::from_fn(32, 32, |tile| (ground(tile), Biome::Stone));
    let mut round = Scene::round_on(map, Arc::default(), 1, 1);
    round.stage().skip_to(secs(600));
    assert_eq!(round.sight(PLAYER).portals, [island.centre(); 10]);
}

#[test]
fn the_flood_fill_notices_an_island() {
    let ground = |tile: Tile| if tile.x == 4 { Terrain::Rock } else { Terrain::Floor };
    assert!(!is_connected(&Map::from_fn(8, 8, |tile| (ground(tile), Biome::Stone))));
}

fn check_round(seed: u64, tuning: &Arc<Tuning>) -> Round {
    let mut round = Scene::round_on(Map::generate(seed, tuning), tuning.clone(), !seed, MAX_SEATS);
    let map = round.map().clone();
    let zone = round.zone;
    assert!(is_connected(&map), "seed {seed}");

    let side = tuning.map.side_tiles * TILE_SUBPIXELS;
    let middle_quarter = side * 3 / 8..=side * 5 / 8;
    assert!(middle_quarter.contains(&zone.centre.x) && middle_quarter.contains(&zone.centre.y));
    assert!(map.is_walkable(zone.centre.tile()), "seed {seed}");
    let half_diagonal_px = 57;
    let covered_px = zone.full_radius_px - half_diagonal_px;
    assert!(round.layout.floor().all(|tile| zone.contains(covered_px, tile.centre())));

    let spawns: Vec<Vec2> = round.players.iter().map(|at| at.runner.body.position).collect();
    let spacing = tuning.map.side_tiles * 24 / 256 * TILE_SUBPIXELS;
    for (index, &spawn) in spawns.iter().enumerate() {
        assert!(map.is_walkable(spawn.tile()), "seed {seed}");
        assert_eq!(round.layout.depth_pct(spawn), 0, "seed {seed}");
        assert!(spawns[..index].iter().all(|at| at.distance(spawn) >= spacing), "seed {seed}");
    }

    for (_, creature) in round.wilds.near(map.middle(), side) {
        let clearance = px(900 * tuning.map.side_tiles / 256);
        assert!(map.is_walkable(creature.position.tile()), "seed {seed}");
        assert!(spawns.iter().all(|at| !at.is_within(clearance, creature.position)), "seed {seed}");
    }
    assert_eq!(round.chests.len(), 64);
    assert!(round.chests.iter().all(|chest| map.is_walkable(chest.as_thing().position.tile())));

    round.stage().skip_to(secs(600));
    for (index, &portal) in round.portals.positions().iter().enumerate() {
        let radius_px = zone.radius_px(secs(300 + 30 * index as u32), tuning);
        assert!(map.is_walkable(portal.tile()) && zone.contains(radius_px, portal), "seed {seed}");
    }
    round
}

fn is_connected(map: &Map) -> bool {
    let mut unreached =
        Grid::from_fn(map.width_tiles(), map.height_tiles(), |at| map.is_walkable(at));
    let mut frontier: Vec<Tile> = map.floor().take(1).collect();
    while let Some(tile) = frontier.pop() {
        if unreached.get(tile) == Some(&true) {
            unreached.set(tile, false);
            frontier.extend(tile.neighbours());
        }
    }
    unreached.tiles().all(|tile| unreached.get(tile) == Some(&false))
}
