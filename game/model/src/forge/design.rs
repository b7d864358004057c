//! The forge's prompt, and the conversion of the model's answer into a species and a move.

use std::ops::RangeInclusive;

use gloam_rules::Biome;
use gloam_rules::taming::{
    Affliction, BodyPlan, Content, Crest, Element, Eyes, Genes, Key, Limbs, Markings, Move,
    MoveEffect, MoveKind, Pack, Species, StatSet, Status, Tail, Trait, Wings,
};
use serde::Deserialize;

use super::fit::{self, TALENT};
use super::upbringing;
use crate::chat::Prompt;
use crate::schema::{Schema, variant_names};

const SYSTEM: &str = "You invent monsters for a game about taming creatures in a dark cave. Give \
    each a new, made-up name, one sentence of lore, a move of its own, and a body that suits it. \
    Answer in JSON only.";
const NAME_PATTERN: &str = "^[A-Z][a-z]{2,13}( [A-Z][a-z]{2,11})?$";
/// The newest names are shown to the model, so that it does not repeat them.
const NAMES_SHOWN: usize = 12;
const MAX_SLUG_BYTES: usize = 30;
const RARITIES: [&str; Species::MAX_RARITY as usize] =
    ["common", "uncommon", "rare", "very rare", "legendary"];
/// A species gets one built-in attack from each range of energy cost, so that it always has a cheap
/// move and a strong one. The dearest moves are left for it to learn.
const MOVE_SLOTS: [(&str, RangeInclusive<u8>); 3] =
    [("light_move", 0..=5), ("medium_move", 6..=9), ("heavy_move", 10..=14)];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Design {
    name: String,
    lore: String,
    element: Element,
    #[serde(rename = "trait")]
    innate: Option<Trait>,
    own_move: OwnMove,
    light_move: String,
    medium_move: String,
    heavy_move: String,
    biomes: Vec<Biome>,
    pub talents: StatSet<u8>,
    genes: Genes,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OwnMove {
    name: String,
    description: String,
    kind: MoveKind,
    effect: Effect,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase", expecting = "effect is not one of those offered")]
enum Effect {
    None,
    #[serde(untagged)]
    Inflicts(Status),
    #[serde(untagged)]
    Does(MoveEffect),
}

impl Effect {
    fn schema() -> Schema {
        let names = [&["none"], variant_names::<Status>(), variant_names::<MoveEffect>()];
        Schema::one_of(names.concat())
    }
}

pub(super) struct DesignRequest<'a> {
    pub theme: &'a str,
    pub rarity: u8,
    /// The species that the pack holds so far.
    pub made: &'a [Species],
    /// The number of this try, from 1.
    pub tries: u32,
    /// Why the last try failed.
    pub complaint: Option<&'a str>,
}

pub(super) fn prompt(design_request: &DesignRequest, built_in: &Content) -> Prompt {
    // This number is coprime to the length of every list of genes, so the rotations cover all
    // choices.
    const STEPS_PER_SPECIES: usize = 11;
    let schema = schema(
        built_in,
        STEPS_PER_SPECIES * design_request.made.len() + design_request.tries as usize,
    );
    // The parts that change least come first, so that a server can cache that prefix.
    let mut lines = vec![format!("Answer as {schema}")];
    let newest =
        design_request.made.iter().rev().take(NAMES_SHOWN).map(|species| species.name.as_str());
    if !design_request.made.is_empty() {
        lines.push(format!("These names are taken: {}.", newest.collect::<Vec<_>>().join(", ")));
    }
    lines.extend(
        design_request.complaint.map(|complaint| format!("Your last try failed: {complaint}.")),
    );
    let rarity = RARITIES[usize::from(design_request.rarity) - 1];
    lines.push(format!("Invent one {rarity} monster. Its theme is: {}", design_request.theme));
    Prompt { system: SYSTEM, user: lines.join("\n"), schema }
}

fn schema(built_in: &Content, turn: usize) -> Schema {
    let name = || Schema::Text { hint: "one or two words", pattern: NAME_PATTERN };
    let own_move = vec![
        ("name", name()),
        ("description", Schema::sentence("one sentence")),
        ("kind", Schema::variants::<MoveKind>()),
        ("effect", Effect::schema().rotated(turn)),
    ];
    let mut fields = vec![
        ("name", name()),
        ("lore", Schema::sentence("one sentence")),
        ("element", Schema::variants::<Element>()),
        (
            "trait",
            Schema::one_of(Trait::OF_SPECIES.map(|innate| innate.name().to_lowercase()))
                .rotated(turn),
        ),
        ("own_move", Schema::Object(own_move)),
    ];
    for (slot, energy) in &MOVE_SLOTS {
        fields
            .push((slot, Schema::one_of(moves_costing(energy, built_in).map(|known| &known.name))));
    }
    let talent = Schema::Integer((*TALENT.start()).into()..=(*TALENT.end()).into());
    let talents = StatSet::<u8>::default().named().map(|(stat, _)| (stat, talent.clone()));
    fields.extend([
        ("biomes", Schema::List(Box::new(Schema::variants::<Biome>()), 1..=3)),
        ("talents", Schema::Object(talents.into())),
        ("genes", genes_schema(turn)),
    ]);
    Schema::Object(fields)
}

/// A small model tends to take the first choice of each list, so the lists are rotated differently
/// for every try.
fn genes_schema(turn: usize) -> Schema {
    fn integer<T: Copy + Into<i32>>(range: RangeInclusive<T>) -> Schema {
        Schema::Integer((*range.start()).into()..=(*range.end()).into())
    }
    Schema::Object(vec![
        ("body", Schema::variants::<BodyPlan>().rotated(turn)),
        ("limbs", Schema::variants::<Limbs>().rotated(turn)),
        ("crest", Schema::variants::<Crest>().rotated(turn)),
        ("tail", Schema::variants::<Tail>().rotated(turn)),
        ("wings", Schema::variants::<Wings>().rotated(turn)),
        ("eyes", Schema::variants::<Eyes>().rotated(turn)),
        ("markings", Schema::variants::<Markings>().rotated(turn)),
        ("eye_count", integer(Genes::EYE_COUNT)),
        ("size_pct", integer(Genes::PROPORTION_PCT)),
        ("girth_pct", integer(Genes::PROPORTION_PCT)),
        ("head_pct", integer(Genes::PROPORTION_PCT)),
        ("limb_pct", integer(Genes::PROPORTION_PCT)),
        ("hue_shift_deg", integer(Genes::HUE_SHIFT_DEG)),
    ])
}

fn moves_costing<'a>(
    energy: &'a RangeInclusive<u8>,
    built_in: &'a Content,
) -> impl Iterator<Item = &'a Move> {
    built_in.moves.iter().filter(|known| known.strikes() && energy.contains(&known.energy))
}

impl Design {
    /// Builds a pack with one valid species, at the middle of its stat budget, and its own move. An
    /// error is a message for the model.
    pub fn build(&self, rarity: u8, built_in: &Content) -> Result<Pack, String> {
        if self.talents.named().iter().any(|(_, talent)| !TALENT.contains(talent)) {
            return Err(format!("each talent must be from {} to {}", TALENT.start(), TALENT.end()));
        }
        if self.innate.is_some_and(|innate| !Trait::OF_SPECIES.contains(&innate)) {
            return Err("trait is not one of those offered".to_owned());
        }
        let known = |slot: usize, name: &str| {
            let (field, energy) = &MOVE_SLOTS[slot];
            let mut offered = moves_costing(energy, built_in);
            let named = offered.find(|known| known.name.eq_ignore_ascii_case(name.trim()));
            named
                .map(|known| known.key.clone())
                .ok_or(format!("{field} is not one of those offered"))
        };
        let own_move = self.own_move();
        let mut biomes = self.biomes.clone();
        biomes.sort_unstable();
        biomes.dedup();
        let mut species = Species {
            key: self.key_for(&self.name),
            name: self.name.trim().to_owned(),
            lore: self.lore.trim().to_owned(),
            element: self.element,
            rarity,
            starter: false,
            innate: self.innate,
            other_traits: Vec::new(),
            learns: Vec::new(),
            evolves_from: None,
            biomes,
            moves: [
                own_move.key.clone(),
                known(0, &self.light_move)?,
                known(1, &self.medium_move)?,
                known(2, &self.heavy_move)?,
            ],
            stats: fit::stats(self.talents, rarity, 100, built_in),
            genes: self.genes,
        };
        species.other_traits = upbringing::other_traits(&species);
        species.learns = upbringing::lessons(&species, own_move.kind, built_in);
        let pack = Pack { species: vec![species], moves: vec![own_move] };
        built_in.joined(&pack).validate().map_err(|error| error.cause)?;
        Ok(pack)
    }

    /// The model names the move and picks its effect. The numbers are fixed, and are those of an
    /// average move.
    fn own_move(&self) -> Move {
        let OwnMove { name, description, kind, effect } = &self.own_move;
        let plain = Move {
            key: self.key_for(name),
            name: name.trim().to_owned(),
            description: description.trim().to_owned(),
            element: self.element,
            kind: *kind,
            force: 72,
            accuracy_pct: 95,
            energy: 8,
            inflicts: None,
            effect: None,
        };
        match *effect {
            Effect::None => plain,
            Effect::Inflicts(status) => {
                let (force, chance_pct) = match status {
                    Status::Burn => (62, 30),
                    Status::Poison => (62, 45),
                    Status::Freeze => (62, 25),
                    Status::Stun => (58, 20),
                };
                Move { force, inflicts: Some(Affliction { status, chance_pct }), ..plain }
            }
            Effect::Does(effect) => {
                let (force, energy) = match effect {
                    MoveEffect::Guard => (0, 0),
                    MoveEffect::Heal => (0, 14),
                    MoveEffect::Drain => (54, 8),
                    MoveEffect::Rally => (0, 4),
                    MoveEffect::Harden | MoveEffect::Expose => (48, 5),
                    MoveEffect::Weaken => (46, 6),
                    MoveEffect::Quick => (48, 4),
                    MoveEffect::Charge => (170, 14),
                };
                Move { force, accuracy_pct: 100, energy, effect: Some(effect), ..plain }
            }
        }
    }

    /// Makes a key from a name. Saves refer to keys for ever, so a hash is appended to keep the key
    /// apart from the same name in another pack or a later release.
    fn key_for(&self, name: &str) -> Key {
        let text = self.name.bytes().chain(self.lore.bytes());
        let mark = text.fold(0u32, |mark, byte| mark.wrapping_mul(31).wrapping_add(byte.into()));
        let words =
            name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut slug: String = words.map(|word| word.to_ascii_lowercase() + "-").collect();
        slug.truncate(MAX_SLUG_BYTES);
        Key(format!("{slug}{:06x}", mark % (1 << 24)))
    }
}
