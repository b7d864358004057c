//! The stored types of Extraction: the cave's landmarks, the inventory and a run's report.

use gloam_rules::{extraction, taming};

use super::common::{ThingId, Vec2};
use super::fight::{Chain, ChainId, Fighter, Monster, Purse};
use super::species::Key;
use super::{stored_enum, stored_newtype, stored_struct};

stored_newtype!(CaveId(u8) for taming::CaveId);
stored_struct!(Zone for extraction::Zone { centre: Vec2, full_radius_px: i32 });
stored_struct!(#[derive(Default)] Depth for extraction::Depth { middle_px: u16, rim_px: u16 });

stored_struct!(Survey for extraction::Survey {
    landmarks: Vec<Landmark>,
    sightings: Vec<Sighting>,
    mark: Option<Vec2>,
    #[serde(default)]
    next_guardian: Option<u8>,
});
stored_struct!(Landmark for extraction::Landmark {
    kind: LandmarkKind,
    position: Vec2,
    is_spent: bool,
});
stored_enum!(LandmarkKind for extraction::LandmarkKind {
    Spring,
    Beacon,
    Hoard(guardian: Option<HoardGuardian>),
    Geode,
});
stored_struct!(HoardGuardian for extraction::HoardGuardian { id: ThingId, guardian: u8, level: u8 });
stored_struct!(Sighting for extraction::Sighting { id: ThingId, position: Vec2, level: Option<u8> });

stored_struct!(Inventory for extraction::Inventory {
    team: Vec<Fighter>,
    chains: Vec<CarriedChain>,
    in_hand: Option<ChainId>,
    loot: Purse,
    #[serde(default)]
    satchel: Vec<Monster>,
    #[serde(default)]
    bag: Vec<Key>,
    #[serde(default)]
    contracts: Vec<ContractProgress>,
    #[serde(default)]
    badges: Vec<Key>,
    #[serde(default)]
    veiled_until_tick: u32,
});
stored_struct!(ContractProgress for taming::ContractProgress { contract: Key, done: u8, needed: u8 });
stored_struct!(CarriedChain for taming::CarriedChain { chain: Chain, throws: u8, found: bool });

stored_struct!(RunReport for taming::RunReport {
    end: RunEnd,
    loot: Purse,
    extraction_bonus: Purse,
    upgrade_bonus: Purse,
    caught: Vec<Monster>,
    grown: Vec<Growth>,
    monsters_lost: Vec<Monster>,
    from_vault: Vec<Monster>,
    starters: Vec<Monster>,
    chains_banked: Vec<Chain>,
    chains_lost: Vec<Chain>,
    free_chain: Option<Chain>,
    #[serde(default)]
    catches_lost: Vec<Monster>,
    #[serde(default)]
    items_banked: Vec<Key>,
    #[serde(default)]
    items_lost: Vec<Key>,
    #[serde(default)]
    achievements: Achievements,
});
stored_struct!(#[derive(Default)] Achievements for taming::Achievements {
    contracts: Vec<Key>,
    contract_pay: Purse,
    badges: Vec<Key>,
    new_species: Vec<Key>,
    new_items: Vec<Key>,
    new_cosmetics: Vec<Key>,
});
stored_enum!(RunEnd for taming::RunEnd { Extracted, Wipe, Zone, Timeout, Disconnect });
stored_struct!(Growth for taming::Growth { monster: Monster, old_level: u8 });
