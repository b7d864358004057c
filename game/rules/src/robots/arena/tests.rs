//! Tests of parsing and checking an arena.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const SMALL: &str = "\
.....CC.BB.AA.
R....C..B..A..
..............
####SS########";

fn refusal(source: &str) -> String {
    Arena::parse(source).unwrap_err().to_string()
}

#[test]
fn the_arena_is_symmetrical() {
    let arena = Arena::built_in();
    let flip = |tile: Tile| Tile::new(arena.map().width_tiles() - 1 - tile.x, tile.y);
    let [west, east] = Team::BOTH.map(|team| arena.map_for(team));
    for tile in arena.spawn_rooms.tiles() {
        assert_eq!(west.terrain(tile), east.terrain(flip(tile)));
        assert_eq!(west.biome(tile), east.biome(flip(tile)));
    }
    let [west, east] = Team::BOTH.map(|team| arena.base(team));
    assert_eq!(flip(west.capture_point.tile()), east.capture_point.tile());
    assert_eq!(flip(west.circuits[2][1].tile()), east.circuits[2][1].tile());
}

#[test]
fn no_one_passage_is_the_only_way_to_an_area() {
    let arena = Arena::built_in();
    let map = arena.map_for(Team::Frost);
    let base = arena.base(Team::Ember);
    let start = arena.base(Team::Frost).spawn_room[0];
    let areas = Group::ALL.map(|group| base.area(group));
    for plug in map.floor().filter(|tile| tile.x < map.width_tiles() / 2) {
        let is_plugged = |tile: Tile| (tile.x - plug.x).abs() <= 1 && (tile.y - plug.y).abs() <= 1;
        let plugged = Map::from_fn(map.width_tiles(), map.height_tiles(), |tile| {
            (if is_plugged(tile) { Terrain::Rock } else { map.terrain(tile) }, Biome::Stone)
        });
        let steps = check::steps_from(start, &plugged);
        for goal in areas.into_iter().chain([base.capture_point]).map(Vec2::tile) {
            assert!(is_plugged(goal) || steps.get(goal).unwrap().is_some(), "{plug:?} cuts it off");
        }
    }
}

#[test]
fn a_file_as_editors_save_it_reads_like_a_clean_one() {
    let messy = format!("\u{feff}; mine\r\n\r\n  {}\t\r\n", SMALL.replace('\n', " ; row\r\n  "));
    let messy = Arena::parse(&messy.to_lowercase()).unwrap();
    let clean = Arena::parse(SMALL).unwrap();
    assert_eq!((messy.map, messy.bases), (clean.map, clean.bases));
}

#[test]
fn a_fault_is_named_with_its_place() {
    for (from, to, expected) in [
        ("R.", "Rx", "line 2, column 2: 'X' is not a tile"),
        ("R.", "R", "line 2, column 14: this row has 13 tiles; give it 14"),
        ("R.", "RR", "line 2, column 2: this R is one too many"),
        ("BB", "B.", "line 2, column 9: the drawing has 2 of B; draw at least 3"),
        (".\n", "#\n", "line 1, column 12: the enemy team cannot walk to this A"),
        ("R", ".", "line 1, column 1: the drawing has 0 of R"),
        ("R....C..", ".....C.R", "line 2, column 8: this R is no farther from the enemy than C"),
        (".....CC", "...C#.C", "line 2, column 6: robots cannot walk straight from this C"),
    ] {
        let source = SMALL.replace(from, to);
        assert!(refusal(&source).starts_with(expected), "{}", refusal(&source));
    }
    assert!(refusal("").contains("has 0 of S"));
    assert!(refusal(&".".repeat(97)).contains("at most 96 tiles"));
    assert!(refusal(&".\n".repeat(97)).starts_with("line 97"));
    assert!(refusal(&";".repeat(40_000)).contains("over 32768 bytes"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_file_is_read_or_refused_at_a_real_line(at in 0..SMALL.len(), text in "[#.~SRABC;é \n]{0,2}") {
        let source = format!("{}{text}{}", &SMALL[..at], &SMALL[at + 1..]);
        if let Err(error) = Arena::parse(&source) {
            prop_assert!((1..=source.lines().count()).contains(&error.line));
        }
    }
}
