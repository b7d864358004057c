//! The one source of chance.

use rand::SeedableRng;

/// A named generator, whose output for a seed is the same on every platform.
pub type SeededRng = rand_pcg::Pcg64Mcg;

pub fn seeded(seed: u64) -> SeededRng {
    SeededRng::seed_from_u64(seed)
}
