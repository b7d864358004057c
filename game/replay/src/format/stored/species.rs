//! The stored types of species, moves and chains.

use gloam_rules::taming;
use serde::{Deserialize, Serialize};

use super::{Stored, stored_enum, stored_newtype, stored_struct};

stored_newtype!(Key(String) for taming::Key);

stored_struct!(Species for taming::Species {
    key: Key,
    name: String,
    lore: String,
    element: Element,
    rarity: u8,
    #[serde(default)]
    starter: bool,
    #[serde(rename = "trait")]
    innate: Option<Trait>,
    #[serde(default)]
    other_traits: Vec<Trait>,
    biomes: Vec<Biome>,
    moves: [Key; 4],
    #[serde(default)]
    learns: Vec<LearnedMove>,
    evolves_from: Option<Evolution>,
    stats: StatCurves,
    genes: Genes,
});
stored_struct!(LearnedMove for taming::LearnedMove { level: u8, known: Key });
stored_struct!(Evolution for taming::Evolution { species: Key, level: u8, material: Option<Key> });
stored_struct!(Guardian for taming::Guardian {
    key: Key,
    name: Name,
    species: Key,
    trick: Trait,
    #[serde(default)]
    is_last: bool,
});
stored_struct!(StatCurves for taming::StatSet<taming::Curve> {
    health: Curve,
    strength: Curve,
    defence: Curve,
    speed: Curve,
    power: Curve,
    energy: Curve,
    luck: Curve,
});
stored_struct!(Curve for taming::Curve { base: u16, a: Decimal, b: Decimal });
stored_enum!(#[serde(rename_all = "lowercase")] Element for taming::Element {
    Neutral, Fire, Water, Nature, Dark, Light,
});
stored_enum!(#[serde(rename_all = "lowercase")] Trait for taming::Trait {
    Stubborn, Fierce, Thorny, Mending, Hardy, Tireless, Keen, Armoured, Undying, Tidal, Barked,
    Wrathful, Sapping, Mirrored, Shifting,
});
stored_enum!(#[serde(rename_all = "lowercase")] Biome for gloam_rules::Biome {
    Forest, Plains, Desert, Tundra, Volcano, Swamp, Metal, Stone, Mushroom, Astral, Shallows,
    Crystal,
});

stored_struct!(Genes for taming::Genes {
    body: BodyPlan,
    size_pct: u8,
    girth_pct: u8,
    head_pct: u8,
    limbs: Limbs,
    limb_pct: u8,
    crest: Crest,
    tail: Tail,
    wings: Wings,
    eyes: Eyes,
    eye_count: u8,
    markings: Markings,
    hue_shift_deg: i8,
    #[serde(default)]
    maturity: u8,
});
stored_enum!(#[serde(rename_all = "lowercase")] BodyPlan for taming::BodyPlan {
    Beast, Biped, Bird, Serpent, Insect, Fish, Blob, Shell, Wisp, Jelly, Fungus, Golem,
});
stored_enum!(#[serde(rename_all = "lowercase")] Limbs for taming::Limbs {
    None, Paws, Claws, Hooves, Stilts, Fins, Pincers, Tendrils,
});
stored_enum!(#[serde(rename_all = "lowercase")] Crest for taming::Crest {
    None, Ears, Horns, Antlers, Antennae, Frill, Spike, Plume, Lure, Crown,
});
stored_enum!(#[serde(rename_all = "lowercase")] Tail for taming::Tail {
    None, Stub, Whip, Bushy, Fan, Club, Stinger, Flame,
});
stored_enum!(#[serde(rename_all = "lowercase")] Wings for taming::Wings {
    None, Feathered, Leathery, Moth, Gauze,
});
stored_enum!(#[serde(rename_all = "lowercase")] Eyes for taming::Eyes {
    Round, Slit, Sleepy, Fierce, Hollow,
});
stored_enum!(#[serde(rename_all = "lowercase")] Markings for taming::Markings {
    None, Spots, Stripes, Belly, Runes, Cracks,
});

stored_struct!(Move for taming::Move {
    key: Key,
    name: String,
    description: String,
    element: Element,
    kind: MoveKind,
    force: u8,
    accuracy_pct: u8,
    energy: u8,
    inflicts: Option<Affliction>,
    effect: Option<MoveEffect>,
});
stored_struct!(Affliction for taming::Affliction { status: Status, chance_pct: u8 });
stored_enum!(#[serde(rename_all = "lowercase")] MoveKind for taming::MoveKind { Strength, Power });
stored_enum!(#[serde(rename_all = "lowercase")] MoveEffect for taming::MoveEffect {
    Guard, Heal, Drain, Rally, Harden, Weaken, Expose, Quick, Charge,
});
stored_enum!(#[serde(rename_all = "lowercase")] Status for taming::Status {
    Burn, Poison, Freeze, Stun,
});

stored_struct!(ChainKind for taming::ChainKind {
    key: Key,
    name: String,
    description: String,
    tier: u8,
    special: Option<Special>,
    catch_pct: u16,
    max_rarity: u8,
    range_px: u16,
    speed_px_per_s: u16,
    charges: u8,
    throws: u8,
    gold: Option<u32>,
    #[serde(default)]
    badges: u8,
    chest_weight: u16,
});
stored_enum!(#[serde(rename_all = "lowercase")] Special for taming::Special {
    Endless, Sure, Gather,
});

/// A number with two decimal places.
#[derive(Serialize, Deserialize)]
pub(crate) struct Decimal(f64);

impl Stored for Decimal {
    type Live = taming::Hundredths;

    fn store(live: &Self::Live) -> Self {
        Self(f64::from(live.0) / 100.0)
    }

    fn restore(self) -> Self::Live {
        taming::Hundredths((self.0 * 100.0).round() as u16)
    }
}

/// A name, stored as text. Reading refuses text that is not safe to show as a name.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Name(taming::Name);

impl TryFrom<String> for Name {
    type Error = taming::NameError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        taming::Name::try_from(text).map(Self)
    }
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.0.to_string()
    }
}

impl Stored for Name {
    type Live = taming::Name;

    fn store(live: &Self::Live) -> Self {
        Self(live.clone())
    }

    fn restore(self) -> Self::Live {
        self.0
    }
}
