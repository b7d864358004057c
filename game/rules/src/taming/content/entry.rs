//! What makes each kind of entry valid.

use std::collections::{BTreeMap, BTreeSet};

use super::field_checks::{
    Checked, EntryFault, check_name, check_sentence, measure, quoted, require, within,
};
use super::{
    CaveCharacter, ChainKind, Charm, Content, Contract, Cosmetic, CosmeticLook, Curve, Evolution,
    Genes, Goal, Guardian, Hundredths, ItemEffect, ItemKind, Key, Milestone, Move, Reward, Species,
    Temperament, Trait,
};
use crate::Biome;

const MAX_LESSONS: usize = 16;
const MAX_REWARD_ITEMS: usize = 8;

/// One entry of a list in the content, such as a species or a move.
pub(super) trait Entry {
    fn key(&self) -> &Key;

    /// The bytes of all the entry's text but its own key.
    fn text_bytes(&self) -> usize;

    fn check(&self, known: &Known) -> Checked;
}

/// The entries that other entries can name, by key.
pub(super) struct Known<'a> {
    species: BTreeMap<&'a Key, &'a Species>,
    moves: BTreeMap<&'a Key, &'a Move>,
    items: BTreeMap<&'a Key, &'a ItemKind>,
    guardian_species: BTreeSet<&'a Key>,
}

impl<'a> Known<'a> {
    pub fn of(content: &'a Content) -> Self {
        let moves = content.moves.iter().chain([&content.last_resort]);
        Self {
            // Of two species with one key, the first stands, so the second is the one at fault.
            species: content.species.iter().rev().map(|entry| (&entry.key, entry)).collect(),
            moves: moves.map(|entry| (&entry.key, entry)).collect(),
            items: content.items.iter().map(|entry| (&entry.key, entry)).collect(),
            guardian_species: content.guardians.iter().map(|entry| &entry.species).collect(),
        }
    }

    fn species(&self, field: &str, key: &Key) -> Result<&'a Species, EntryFault> {
        self.species.get(key).copied().ok_or_else(|| unknown(field, "species", key))
    }

    fn item(&self, field: &str, key: &Key) -> Result<&'a ItemKind, EntryFault> {
        self.items.get(key).copied().ok_or_else(|| unknown(field, "item", key))
    }

    fn check_move(&self, field: &str, key: &Key) -> Checked {
        self.moves.get(key).map(drop).ok_or_else(|| unknown(field, "move", key))
    }
}

fn unknown(field: &str, kind: &str, key: &Key) -> EntryFault {
    EntryFault { field: field.to_owned(), cause: format!("no {kind} has the key {}", quoted(key)) }
}

fn key_bytes<'a>(keys: impl IntoIterator<Item = &'a Key>) -> usize {
    keys.into_iter().map(|key| key.0.len()).sum()
}

impl Entry for Species {
    fn key(&self) -> &Key {
        &self.key
    }

    fn text_bytes(&self) -> usize {
        let lessons = self.learns.iter().map(|lesson| &lesson.known);
        let evolution = self.evolves_from.iter();
        let evolution = evolution.flat_map(|from| from.material.iter().chain([&from.species]));
        let references = key_bytes(self.moves.iter().chain(lessons).chain(evolution));
        self.name.len() + self.lore.len() + references
    }

    fn check(&self, known: &Known) -> Checked {
        check_name(&self.name)?;
        check_sentence("lore", &self.lore)?;
        within("rarity", self.rarity, 1..=Self::MAX_RARITY)?;
        let needs_biome = self.starter
            || (self.evolves_from.is_none() && !known.guardian_species.contains(&self.key));
        let biomes = usize::from(needs_biome)..=Biome::ALL.len();
        measure("biomes", "the number of biomes", self.biomes.len(), biomes)?;
        let traits = self.other_traits.len();
        measure("other_traits", "the number of other traits", traits, 0..=Trait::OF_SPECIES.len())?;
        for (index, key) in self.moves.iter().enumerate() {
            known.check_move(&format!("moves.{index}"), key)?;
        }
        measure("learns", "the number of moves learned", self.learns.len(), 0..=MAX_LESSONS)?;
        for (index, lesson) in self.learns.iter().enumerate() {
            within(&format!("learns.{index}.level"), lesson.level, 1..=100)?;
            known.check_move(&format!("learns.{index}.move"), &lesson.known)?;
        }
        if let Some(evolution) = &self.evolves_from {
            check_evolution(self, evolution, known)?;
        }
        for (stat, curve) in self.stats.named() {
            within(&format!("stats.{stat}.base"), curve.base, 1..=1000)?;
            within(&format!("stats.{stat}.a"), curve.a, Hundredths(0)..=Hundredths(5000))?;
            within(&format!("stats.{stat}.b"), curve.b, Hundredths(0)..=Curve::MAX_B)?;
        }
        check_genes(&self.genes)
    }
}

fn check_evolution(form: &Species, evolution: &Evolution, known: &Known) -> Checked {
    const SPECIES: &str = "evolves_from.species";
    require("starter", !form.starter, "an evolved form cannot be a starter")?;
    within("evolves_from.level", evolution.level, 1..=100)?;
    if let Some(material) = &evolution.material {
        let is_material =
            known.item("evolves_from.material", material)?.effect == ItemEffect::Material;
        require("evolves_from.material", is_material, "that item is not a material")?;
    }
    let earlier = known.species(SPECIES, &evolution.species)?;
    require(SPECIES, earlier.can_be_owned(), "nobody can own that species, so it cannot evolve")?;
    let has_same_body = earlier.genes.body == form.genes.body;
    require("genes.body", has_same_body, "an evolved form keeps the body of its earlier form")?;
    // A limit on the steps also rules out a circle of evolutions.
    let first = earlier.evolves_from.as_ref().map(|step| known.species(SPECIES, &step.species));
    let is_short = first.transpose()?.is_none_or(|first| first.evolves_from.is_none());
    require(SPECIES, is_short, "a species evolves in at most two steps")
}

fn check_genes(genes: &Genes) -> Checked {
    within("genes.size_pct", genes.size_pct, Genes::PROPORTION_PCT)?;
    within("genes.girth_pct", genes.girth_pct, Genes::PROPORTION_PCT)?;
    within("genes.head_pct", genes.head_pct, Genes::PROPORTION_PCT)?;
    within("genes.limb_pct", genes.limb_pct, Genes::PROPORTION_PCT)?;
    within("genes.eye_count", genes.eye_count, Genes::EYE_COUNT)?;
    within("genes.hue_shift_deg", genes.hue_shift_deg, Genes::HUE_SHIFT_DEG)?;
    within("genes.maturity", genes.maturity, Genes::MATURITY)
}

impl Entry for Move {
    fn key(&self) -> &Key {
        &self.key
    }

    fn text_bytes(&self) -> usize {
        self.name.len() + self.description.len()
    }

    fn check(&self, _: &Known) -> Checked {
        check_name(&self.name)?;
        check_sentence("description", &self.description)?;
        if !self.strikes() {
            let is_harmless = self.force == 0 && self.inflicts.is_none();
            let cause = "a move with this effect has force = 0 and inflicts nothing";
            require("force", is_harmless, cause)?;
        }
        within("force", self.force, self.strikes().into()..=200)?;
        within("accuracy_pct", self.accuracy_pct, 1..=100)?;
        match self.inflicts {
            Some(affliction) => within("inflicts.chance_pct", affliction.chance_pct, 1..=100),
            None => Ok(()),
        }
    }
}

impl Entry for Guardian {
    fn key(&self) -> &Key {
        &self.key
    }

    fn text_bytes(&self) -> usize {
        self.name.as_str().len() + self.species.0.len()
    }

    fn check(&self, known: &Known) -> Checked {
        known.species("species", &self.species).map(drop)
    }
}

impl Entry for Temperament {
    fn key(&self) -> &Key {
        &self.key
    }

    fn text_bytes(&self) -> usize {
        self.name.len()
    }

    fn check(&self, _: &Known) -> Checked {
        check_name(&self.name)?;
        require("lowers", self.raises != self.lowers, "raises and lowers must be two stats")?;
        within("pct", self.pct, 1..=50)
    }
}

impl Entry for ChainKind {
    fn key(&self) -> &Key {
        &self.key
    }

    fn text_bytes(&self) -> usize {
        self.name.len() + self.description.len()
    }

    fn check(&self, _: &Known) -> Checked {
        check_name(&self.name)?;
        check_sentence("description", &self.description)?;
        within("tier", self.tier, 1..=5)?;
        within("catch_pct", self.catch_pct, 1..=1000)?;
        within("max_rarity", self.max_rarity, 1..=Species::MAX_RARITY)?;
        within("range_px", self.range_px, 40..=900)?;
        within("speed_px_per_s", self.speed_px_per_s, 100..=1000)?;
        within("charges", self.charges, 1..=99)?;
        within("throws", self.throws, 1..=99)
    }
}

impl Entry for ItemKind {
    fn key(&self) -> &Key {
        &self.key
    }

    fn text_bytes(&self) -> usize {
        self.name.len() + self.description.len()
    }

    fn check(&self, _: &Known) -> Checked {
        check_name(&self.name)?;
        check_sentence("description", &self.description)?;
        within("least_depth_pct", self.least_depth_pct, 0..=100)?;
        match self.effect {
            ItemEffect::Heal { hp_pct } | ItemEffect::Revive { hp_pct } => {
                measure("effect", "hp_pct", hp_pct, 1..=100)
            }
            ItemEffect::Veil { seconds } => measure("effect", "seconds", seconds, 1..=120),
            ItemEffect::Charm(Charm::Ward { pct, .. }) => measure("effect", "pct", pct, 1..=90),
            ItemEffect::Charm(
                Charm::Boost { pct, .. } | Charm::Attune { pct, .. } | Charm::Study { pct },
            ) => measure("effect", "pct", pct, 1..=100),
            ItemEffect::Lure { .. } | ItemEffect::Smoke | ItemEffect::Material => Ok(()),
        }
    }
}

impl Entry for Contract {
    fn key(&self) -> &Key {
        &self.key
    }

    fn text_bytes(&self) -> usize {
        let species_bytes = match &self.goal {
            Goal::CatchSpecies { species } => species.0.len(),
            _ => 0,
        };
        self.name.len() + species_bytes + key_bytes(&self.reward.items)
    }

    fn check(&self, known: &Known) -> Checked {
        check_name(&self.name)?;
        measure("goal", "the goal's number", self.goal.needed(), 1..=100)?;
        match &self.goal {
            Goal::CatchSpecies { species } => {
                let is_wild = known.species("goal", species)?.is_wild();
                require("goal", is_wild, "that species is never met in the wild")?;
            }
            Goal::CatchRarity { rarity } => {
                measure("goal", "rarity", *rarity, 1..=Species::MAX_RARITY)?;
            }
            _ => {}
        }
        check_reward(&self.reward, known)
    }
}

impl Entry for Milestone {
    fn key(&self) -> &Key {
        &self.key
    }

    fn text_bytes(&self) -> usize {
        key_bytes(&self.reward.items)
    }

    fn check(&self, known: &Known) -> Checked {
        check_reward(&self.reward, known)
    }
}

fn check_reward(reward: &Reward, known: &Known) -> Checked {
    measure("reward.items", "the number of items", reward.items.len(), 0..=MAX_REWARD_ITEMS)?;
    for (index, item) in reward.items.iter().enumerate() {
        known.item(&format!("reward.items.{index}"), item)?;
    }
    Ok(())
}

impl Entry for Cosmetic {
    fn key(&self) -> &Key {
        &self.key
    }

    fn text_bytes(&self) -> usize {
        self.name.len()
    }

    fn check(&self, _: &Known) -> Checked {
        check_name(&self.name)?;
        match self.look {
            CosmeticLook::Colour { hue_deg } | CosmeticLook::Lantern { hue_deg, .. } => {
                measure("look", "hue_deg", hue_deg, 0..=359)
            }
            CosmeticLook::Hat(_) => Ok(()),
        }
    }
}

impl Entry for CaveCharacter {
    fn key(&self) -> &Key {
        &self.key
    }

    fn text_bytes(&self) -> usize {
        self.name.len() + self.description.len()
    }

    fn check(&self, _: &Known) -> Checked {
        check_name(&self.name)?;
        check_sentence("description", &self.description)?;
        within("sight_pct", self.sight_pct, 30..=100)?;
        within("flooded_pct", self.flooded_pct, 0..=100)?;
        if let Some(bloom) = self.bloom {
            within("bloom.share_pct", bloom.share_pct, 1..=100)?;
        }
        within("guardian_roam_px", self.guardian_roam_px, 0..=800)?;
        within("chest_gold_pct", self.chest_gold_pct, 0..=1000)?;
        within("hoard_pct", self.hoard_pct, 0..=1000)?;
        within("extra_springs", self.extra_springs, 0..=8)?;
        within("extra_hoards", self.extra_hoards, 0..=8)?;
        within("landmark_drift_pct", self.landmark_drift_pct, 0..=35)
    }
}
