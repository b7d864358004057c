//! What a run's gains and a character's possessions are worth in gold.

use gloam_rules::taming::{Chain, Content, Key, Monster, Profile, RunReport};

const GOLD_PER_RARITY: u32 = 25;
const GOLD_PER_LEVEL: u32 = 5;

/// The worth of all that a run kept. One essence counts as one gold, which is about what it saves
/// when it upgrades a chain.
pub fn earnings(report: &RunReport, content: &Content) -> u32 {
    let chains = report.chains_banked.iter().map(|chain| chain_worth(chain, content));
    let catches = report.caught.iter().map(|monster| monster_worth(monster, content));
    let items = report.items_banked.iter().map(|item| item_worth(item, content));
    let goods: u32 = chains.chain(catches).chain(items).sum();
    report.earned().gold + report.earned().essence + goods
}

/// The worth of all that a character owns. Its change over a run counts the losses too: the team,
/// its charms, the bag, and whatever was used up.
pub fn wealth(profile: &Profile, content: &Content) -> u32 {
    let chains = profile.chains.iter().map(|chain| chain_worth(chain, content));
    // The starters that replace a lost team are free.
    let raised = profile.monsters().filter(|own| !own.history.origin.is_gift() || own.level > 1);
    let monsters = raised.map(|monster| monster_worth(monster, content));
    let charms = profile.monsters().filter_map(|monster| monster.charm.as_ref());
    let carried = profile.bag.iter().chain(charms).map(|item| item_worth(item, content));
    let stashed = profile.stash.0.iter().map(|(item, count)| item_worth(item, content) * count);
    let goods: u32 = chains.chain(monsters).chain(carried).chain(stashed).sum();
    profile.purse.gold + profile.purse.essence + goods
}

fn chain_worth(chain: &Chain, content: &Content) -> u32 {
    let kind = content.chain_of(&chain.kind);
    let gold = content.chain_of_tier(kind.tier).and_then(|kind| kind.gold).unwrap_or(0);
    gold * u32::from(chain.charges) / u32::from(kind.charges)
}

fn monster_worth(monster: &Monster, content: &Content) -> u32 {
    let rarity = content.species_of(&monster.species).rarity;
    GOLD_PER_RARITY * u32::from(rarity) + GOLD_PER_LEVEL * u32::from(monster.level)
}

/// The items that the shop does not sell are charms, and count as much as the cheapest that it does.
fn item_worth(item: &Key, content: &Content) -> u32 {
    let charms = content.items.iter().filter(|kind| kind.effect.charm().is_some());
    let cheapest_charm = || charms.filter_map(|kind| kind.gold).min();
    content.item_of(item).and_then(|kind| kind.gold).or_else(cheapest_charm).unwrap_or(0)
}
