//! Chooses wild monsters: the species by biome, and the level and rarity by depth.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Temper;
use crate::biome::Biome;
use crate::chance::SeededRng;
use crate::extraction::Depth;
use crate::taming::{Content, Species, SpeciesId, Wild};
use crate::tuning::WildTuning;

pub(super) fn temper(tuning: &WildTuning, rng: &mut SeededRng) -> Temper {
    if rng.random_ratio(tuning.hidden_pct, 100) {
        Temper::Ambusher
    } else if rng.random_ratio(tuning.chaser_pct, 100) {
        Temper::Chaser
    } else {
        Temper::Placid
    }
}

/// Draws a species that lives in the biome, or any species if none of those suits this depth.
pub(super) fn wild(
    biome: Biome,
    depth_pct: i32,
    tuning: &WildTuning,
    content: &Content,
    rng: &mut SeededRng,
) -> Wild {
    let everyone: Vec<(SpeciesId, &Species)> = content.all_species().collect();
    let weight = |species: &Species| rarity_weight(species.rarity, depth_pct);
    let if_native = |species: &Species| u32::from(species.biomes.contains(&biome));
    let drawn = everyone
        .choose_weighted(rng, |(_, species)| weight(species) * if_native(species))
        .or_else(|_| everyone.choose_weighted(rng, |(_, species)| weight(species)));
    Wild::new(
        drawn.map_or(SpeciesId(0), |&(id, _)| id),
        rng.random_range(Depth::levels(depth_pct, tuning)),
    )
}

/// Draws a geode's monster, which is rarer than the monsters around it but has no higher level. The
/// basic chain can catch some of them.
pub(in crate::extraction) fn rare(
    depth_pct: i32,
    tuning: &WildTuning,
    content: &Content,
    rng: &mut SeededRng,
) -> Wild {
    let everyone = Vec::from_iter(content.all_species());
    let weight =
        |(_, species): &(_, &Species)| [1, 1, 120, 30, 10][usize::from(species.rarity) - 1];
    let species = everyone.choose_weighted(rng, weight).map_or(SpeciesId(0), |&(id, _)| id);
    Wild::new(species, *Depth::levels(depth_pct, tuning).start())
}

/// The likeliest rarity is 1 on the rim and 4 in the middle. A rarity that is 2.5 or more away from
/// the likeliest has no weight.
fn rarity_weight(rarity: u8, depth_pct: i32) -> u32 {
    let likeliest_hundredths = 100 + 3 * depth_pct;
    250_u32.saturating_sub(likeliest_hundredths.abs_diff(100 * i32::from(rarity))).pow(2)
}
