//! Benchmarks of the rules: `cargo bench -p gloam-rules --bench rules`.

use std::sync::Arc;

use divan::Bencher;
use gloam_rules::extraction::{Round, Sight};
use gloam_rules::taming::{Content, Expedition, Profile, Rules};
use gloam_rules::units::secs;
use gloam_rules::{Angle, Input, MAX_SEATS, Map, Tile, Tuning, seeded};
use rand::RngExt;
use rand::seq::IndexedRandom;

fn main() {
    divan::main();
}

#[divan::bench(args = [64, 256, 1024], sample_count = 20)]
fn generate_map(bencher: Bencher, side_tiles: u32) {
    let tuning = Tuning::default().with_map_tiles(side_tiles).unwrap();
    let mut seed = 0;
    bencher.bench_local(|| {
        seed += 1;
        Map::generate(seed, &tuning)
    });
}

/// A minute of ticks, each with all 16 sights. The larger map has ten times the area and
/// ten times the monsters.
#[divan::bench(args = [256, 810], sample_count = 20)]
fn minute_of_a_round(bencher: Bencher, side_tiles: u32) {
    const TICKS: u32 = secs(60);
    let tuning = Arc::new(Tuning::default().with_map_tiles(side_tiles).unwrap());
    let map = Arc::new(Map::generate(1, &tuning));
    let content = Arc::new(Content::built_in());
    let rules = Rules::new(&tuning, &content);
    let entrant = Expedition::begin(&Profile::new(rules, &mut seeded(1)), rules);
    let floor: Vec<Tile> = map.floor().collect();

    let new_round = || {
        let entrants = vec![entrant.clone(); MAX_SEATS];
        let mut round = Round::new(map.clone(), tuning.clone(), content.clone(), 1, entrants);
        // Spawns are clear of monsters, so the players are put among them.
        for (seat, tile) in round.seats().zip(floor.sample(&mut seeded(2), MAX_SEATS)) {
            round.stage().keep_peace().place(seat, tile.centre());
        }
        round
    };
    bencher.counter(TICKS).with_inputs(new_round).bench_local_refs(|round| {
        let mut rng = seeded(3);
        let mut sight = Sight::default();
        let mut inputs = [Input::default(); MAX_SEATS];
        for tick in 0..TICKS as usize {
            inputs[tick % MAX_SEATS].heading = Some(Angle(rng.random()));
            round.tick(&inputs);
            for seat in round.seats() {
                round.fill_sight(seat, divan::black_box(&mut sight));
            }
        }
    });
}
