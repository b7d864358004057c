//! Chooses wild monsters: the species by biome, and the level and rarity by depth.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Temper;
use crate::chance::SeededRng;
use crate::extraction::layout::Habitat;
use crate::extraction::{Depth, RoundContext};
use crate::taming::{Content, Element, Species, SpeciesId, Wild};
use crate::tuning::WildTuning;

/// Below this depth, geodes and lures call more and more of the two highest rarities.
const RARER_FROM_DEPTH_PCT: i32 = 10;

pub(super) fn temper(tuning: &WildTuning, rng: &mut SeededRng) -> Temper {
    if rng.random_ratio(tuning.hidden_pct, 100) {
        Temper::Ambusher
    } else if rng.random_ratio(tuning.chaser_pct, 100) {
        Temper::Chaser
    } else {
        Temper::Placid
    }
}

/// Draws a species that lives in the biome, or any species if none of those suits this depth. In
/// a bloom, a share of the monsters is drawn from its element instead.
pub(super) fn wild(habitat: Habitat, context: &RoundContext, rng: &mut SeededRng) -> Wild {
    let Habitat { biome, depth_pct } = habitat;
    let weight = |species: &Species| rarity_weight(species.rarity, depth_pct);
    let bloom = context.character().bloom;
    let bloom = bloom.filter(|bloom| rng.random_ratio(bloom.share_pct.into(), 100));
    let is_preferred = |species: &Species| match bloom {
        Some(bloom) => species.element == bloom.element,
        None => species.biomes.contains(&biome),
    };
    let species = draw(weight, is_preferred, &context.content, rng);
    let level = rng.random_range(Depth::levels(depth_pct, &context.tuning.wild));
    Wild::born(species, level, biome, context.rules(), rng)
}

/// Draws the monster of a geode or a lure, which is rarer than the monsters around it but has no
/// higher level. The basic chain can catch some of them.
pub(in crate::extraction) fn rare(
    habitat: Habitat,
    element: Option<Element>,
    context: &RoundContext,
    rng: &mut SeededRng,
) -> Wild {
    let deeper_pct = (habitat.depth_pct - RARER_FROM_DEPTH_PCT).max(0).unsigned_abs();
    let weights = [1, 1, 120, 30 + 12 * deeper_pct, 10 + 4 * deeper_pct];
    let weight = |species: &Species| weights[usize::from(species.rarity) - 1];
    let is_called = |species: &Species| element.is_none_or(|called| called == species.element);
    let species = draw(weight, is_called, &context.content, rng);
    let level = *Depth::levels(habitat.depth_pct, &context.tuning.wild).start();
    Wild::born(species, level, habitat.biome, context.rules(), rng)
}

/// Draws a wild species by weight from those that are preferred, or from all if none of those has
/// any weight.
fn draw(
    weight: impl Fn(&Species) -> u32,
    is_preferred: impl Fn(&Species) -> bool,
    content: &Content,
    rng: &mut SeededRng,
) -> SpeciesId {
    let wild = Vec::from_iter(content.all_species().filter(|(_, species)| species.is_wild()));
    wild.choose_weighted(rng, |(_, species)| weight(species) * u32::from(is_preferred(species)))
        .or_else(|_| wild.choose_weighted(rng, |(_, species)| weight(species)))
        .map_or(SpeciesId(0), |&(id, _)| id)
}

/// The likeliest rarity is 1 on the rim and 5 in the middle. A rarity that is 2.5 or more away from
/// the likeliest has no weight.
fn rarity_weight(rarity: u8, depth_pct: i32) -> u32 {
    let likeliest_hundredths = 100 + 4 * depth_pct;
    250_u32.saturating_sub(likeliest_hundredths.abs_diff(100 * i32::from(rarity))).pow(2)
}
