//! What sets a monster apart from the others of its species.

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::{Key, Rules, Species, Trait};
use crate::SeededRng;

/// The default is a monster with exactly the stats, trait and colours of its species.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Individual {
    pub temperament: Option<Key>,
    /// This percentage is added to every stat.
    pub potential_pct: u8,
    /// A trait that takes the place of the species' usual one.
    pub other_trait: Option<Trait>,
    pub has_rare_colouring: bool,
}

impl Individual {
    /// Draws all but the colouring, which [`Wild::born`](super::Wild::born) decides.
    pub fn roll(species: &Species, rules: Rules, rng: &mut SeededRng) -> Self {
        let numbers = &rules.tuning.growth;
        let temperament = rules.content.temperaments.choose(rng);
        let has_other_trait = rng.random_ratio(numbers.other_trait_pct.into(), 100);
        Self {
            temperament: temperament.map(|temperament| temperament.key.clone()),
            potential_pct: rng.random_range(0..=numbers.wild_potential_pct),
            other_trait: species.other_traits.choose(rng).copied().filter(|_| has_other_trait),
            has_rare_colouring: false,
        }
    }
}
