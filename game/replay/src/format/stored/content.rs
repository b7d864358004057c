//! The stored types of the content that a round was played with, and of its items and goals.

use gloam_rules::taming;

use super::species::{ChainKind, Element, Guardian, Key, Move, Species};
use super::{stored_enum, stored_struct};

stored_struct!(Content for taming::Content {
    species: Vec<Species>,
    stand_in: Species,
    moves: Vec<Move>,
    last_resort: Move,
    chains: Vec<ChainKind>,
    #[serde(default)]
    guardians: Vec<Guardian>,
    #[serde(default)]
    temperaments: Vec<Temperament>,
    #[serde(default)]
    items: Vec<ItemKind>,
    #[serde(default)]
    contracts: Vec<Contract>,
    #[serde(default)]
    milestones: Vec<Milestone>,
    #[serde(default)]
    cosmetics: Vec<Cosmetic>,
    #[serde(default)]
    caves: Vec<CaveCharacter>,
});

stored_struct!(CaveCharacter for taming::CaveCharacter {
    key: Key,
    name: String,
    description: String,
    weight: u16,
    sight_pct: u8,
    flooded_pct: u8,
    bloom: Option<Bloom>,
    guardian_roam_px: u16,
    chest_gold_pct: u16,
    hoard_pct: u16,
    extra_springs: u8,
    extra_hoards: u8,
    landmark_drift_pct: u8,
});
stored_struct!(Bloom for taming::Bloom { element: Element, share_pct: u8 });

stored_struct!(Temperament for taming::Temperament {
    key: Key,
    name: String,
    raises: Stat,
    lowers: Stat,
    pct: u8,
});
stored_enum!(Stat for taming::Stat { Health, Strength, Defence, Speed, Power, Energy, Luck });

stored_struct!(ItemKind for taming::ItemKind {
    key: Key,
    name: String,
    description: String,
    effect: ItemEffect,
    gold: Option<u32>,
    badges: u8,
    chest_weight: u16,
    least_depth_pct: u8,
});
stored_enum!(ItemEffect for taming::ItemEffect {
    Heal { hp_pct: u8 },
    Revive { hp_pct: u8 },
    Lure { element: Option<Element> },
    Smoke,
    Veil { seconds: u8 },
    Material,
    Charm(charm: Charm),
});
stored_enum!(Charm for taming::Charm {
    Boost { stat: Stat, pct: u8 },
    Attune { element: Element, pct: u8 },
    Ward { element: Element, pct: u8 },
    Study { pct: u8 },
});

stored_struct!(Contract for taming::Contract {
    key: Key,
    name: String,
    goal: Goal,
    reward: Reward,
    badges: u8,
});
stored_enum!(Goal for taming::Goal {
    Catch { count: u8 },
    CatchSpecies { species: Key },
    CatchElement { element: Element, count: u8 },
    CatchRarity { rarity: u8 },
    ReachDepth { depth_pct: u8 },
    WinFights { count: u8 },
    WinWithoutSwap { level: u8 },
    BeatGuardian { level: u8 },
    WinDuels { count: u8 },
    OpenChests { count: u8 },
    VisitLandmarks { count: u8 },
    Stay { round_pct: u8 },
});
stored_struct!(Reward for taming::Reward { gold: u32, essence: u32, items: Vec<Key> });
stored_struct!(Milestone for taming::Milestone { key: Key, species: u16, reward: Reward });

stored_struct!(Cosmetic for taming::Cosmetic {
    key: Key,
    name: String,
    look: CosmeticLook,
    unlock: Unlock,
});
stored_enum!(CosmeticLook for taming::CosmeticLook {
    Colour { hue_deg: u16 },
    Hat(shape: HatShape),
    Lantern { shape: LanternShape, hue_deg: u16 },
});
stored_enum!(HatShape for taming::HatShape {
    Hood, Brim, Cap, Pointed, Toadstool, Antlers, Helmet, Antenna, Crown,
});
stored_enum!(LanternShape for taming::LanternShape { Cage, Paper, Jar, Crystal, Core, Star });
stored_enum!(Unlock for taming::Unlock {
    Free,
    Badges(count: u32),
    Species(count: u32),
    Contracts(count: u32),
    Matches(count: u32),
    MatchWins(count: u32),
    Ending,
});
