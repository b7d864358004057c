//! What the rules cost: `cargo bench -p gloam-rules --bench rules`.

use divan::Bencher;
use gloam_rules::{Map, Tuning};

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
