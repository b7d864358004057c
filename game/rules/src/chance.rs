//! The random number generator that all the rules use.

use rand::SeedableRng;

/// A fixed algorithm, so that a seed gives the same numbers on every platform.
pub type SeededRng = rand_pcg::Pcg64Mcg;

pub fn seeded(seed: u64) -> SeededRng {
    SeededRng::seed_from_u64(seed)
}
