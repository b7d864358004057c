//! What a bot buys, crafts and packs.

use std::cmp::Reverse;
use std::mem::discriminant;

use gloam_rules::taming::outfitting::charm_worth;
use gloam_rules::taming::{CampAction, Chain, ItemEffect, ItemKind, Key, Profile, Rules, Upgrade};

/// A bot shops until it carries this many chains.
pub(super) const CHAINS_WANTED: usize = 3;
/// A bot with more chains than this throws the weakest away.
const MAX_CHAINS: usize = 12;
/// A bot buys no upgrade that would leave it less than this for the next run's supplies.
const SAVINGS_GOLD: u32 = 500;

/// How many items of one sort of effect a bot packs.
struct Ration {
    /// Only the variant counts, and not its numbers.
    effect: ItemEffect,
    count: usize,
    /// Whether the bot buys what the stash lacks.
    is_bought: bool,
}

const RATIONS: [Ration; 5] = [
    Ration { effect: ItemEffect::Heal { hp_pct: 0 }, count: 2, is_bought: true },
    Ration { effect: ItemEffect::Smoke, count: 1, is_bought: true },
    Ration { effect: ItemEffect::Revive { hp_pct: 0 }, count: 1, is_bought: true },
    Ration { effect: ItemEffect::Lure { element: None }, count: 1, is_bought: false },
    Ration { effect: ItemEffect::Veil { seconds: 0 }, count: 1, is_bought: false },
];

pub(super) fn chains(profile: &Profile, rules: Rules) -> Vec<CampAction> {
    let tier = |chain: &&Chain| rules.content.chain_of(&chain.kind).tier;
    let mut owned = Vec::from_iter(&profile.chains);
    owned.sort_by_key(|chain| Reverse(tier(chain)));
    if let Some(weakest) = owned.last().filter(|_| owned.len() > MAX_CHAINS) {
        return vec![CampAction::Discard { chain: weakest.id }];
    }
    let mut kinds = Vec::from_iter(&rules.content.chains);
    kinds.retain(|_| owned.len() < CHAINS_WANTED);
    kinds.sort_by_key(|kind| Reverse(kind.gold));
    let purchases = kinds.into_iter().map(|kind| CampAction::Buy { kind: kind.key.clone() });
    let crafts = owned.iter().map(|chain| CampAction::Craft { chain: chain.id });
    purchases.chain(crafts).collect()
}

/// Brings the bag to its rations: from the stash if possible, and with the dearest kind first.
pub(super) fn supplies(profile: &Profile, rules: Rules) -> Vec<CampAction> {
    let mut unpacking = Vec::new();
    let mut packing = Vec::new();
    for ration in &RATIONS {
        let mut kinds = Vec::from_iter(&rules.content.items);
        kinds.retain(|kind| discriminant(&kind.effect) == discriminant(&ration.effect));
        kinds.sort_by_key(|kind| Reverse(kind.gold));
        let is_of_ration = |item: &&Key| kinds.iter().any(|kind| kind.key == **item);
        let packed = Vec::from_iter(profile.bag.iter().filter(is_of_ration));
        if let Some(&surplus) = packed.get(ration.count) {
            unpacking.push(CampAction::Unpack { item: surplus.clone() });
        }
        if packed.len() < ration.count && rules.tuning.growth.has_room_in_bag(profile.bag.len()) {
            packing.extend(kinds.iter().map(|kind| CampAction::Pack { item: kind.key.clone() }));
            packing.extend(kinds.into_iter().filter(|_| ration.is_bought).map(buy));
        }
    }
    [unpacking, packing].concat()
}

/// Buys what a member of the team needs to evolve.
pub(super) fn materials(profile: &Profile, rules: Rules) -> Vec<CampAction> {
    let mut actions = Vec::new();
    for monster in &profile.team {
        let needs = rules.content.evolutions_of(&monster.species).map(|(_, needs)| needs);
        let ready = needs.filter(|needs| needs.level <= monster.level);
        let materials = ready.filter_map(|needs| rules.content.item_of(needs.material.as_ref()?));
        actions.extend(materials.map(buy));
    }
    actions
}

/// Buys the best charm that the bot can afford for a member of the team that has none.
pub(super) fn charms(profile: &Profile, rules: Rules) -> Vec<CampAction> {
    let Some(bare) = profile.team.iter().find(|monster| monster.charm.is_none()) else {
        return Vec::new();
    };
    let is_affordable = |kind: &&ItemKind| {
        kind.effect.charm().is_some() && kind.gold.is_some_and(|price| price <= profile.purse.gold)
    };
    let affordable = rules.content.items.iter().filter(is_affordable);
    let mut rated =
        Vec::from_iter(affordable.map(|kind| (charm_worth(bare, &kind.key, rules), kind)));
    rated.retain(|&(worth, _)| worth > 0);
    rated.sort_by_key(|&(worth, _)| Reverse(worth));
    rated.into_iter().map(|(_, kind)| buy(kind)).collect()
}

pub(super) fn upgrades(profile: &Profile, rules: Rules) -> Vec<CampAction> {
    let is_affordable = |&upgrade: &Upgrade| {
        let price = rules.tuning.camp.upgrade_price_gold(profile.upgrades.level(upgrade));
        price.is_some_and(|price| price + SAVINGS_GOLD <= profile.purse.gold)
    };
    let affordable = Upgrade::ALL.into_iter().filter(is_affordable);
    affordable.map(|upgrade| CampAction::Improve { upgrade }).collect()
}

fn buy(kind: &ItemKind) -> CampAction {
    CampAction::BuyItem { item: kind.key.clone() }
}
