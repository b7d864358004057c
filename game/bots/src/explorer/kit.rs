//! What a bot does with what it carries: its remedies, its lead, its chains, its bag and its
//! satchel.

use gloam_rules::extraction::{Action, Inventory};
use gloam_rules::taming::{Content, Fighter, ItemEffect, ItemKind, Key};

use super::agenda::Agenda;
use super::tactics::fittest;

/// A monster that has lost this share of its health gets a remedy, even one that would heal more.
const BADLY_HURT_PCT: u32 = 70;
/// A lead with less than this share of the fittest monster's health makes way for it.
const TIRED_LEAD_PCT: u32 = 60;

/// The next thing to do after a change of the inventory, if there is any.
pub(super) fn upkeep(inventory: &Inventory, content: &Content) -> Option<Action> {
    remedy(inventory, content)
        .or_else(|| change_of_lead(&inventory.team))
        .or_else(|| change_of_chain(inventory, content))
}

/// Drops the cheapest item of a full bag, if that is worth less than an item in a chest.
pub(super) fn make_room_for(
    find: &Key,
    inventory: &Inventory,
    content: &Content,
) -> Option<Action> {
    // What the shop does not sell is worth more than anything that it does.
    let worth = |item: &Key| content.item_of(item).map_or(0, |kind| kind.gold.unwrap_or(u32::MAX));
    let cheapest = inventory.bag.iter().min_by_key(|item| worth(item))?;
    (worth(cheapest) < worth(find)).then(|| Action::DropItem(cheapest.clone()))
}

/// Frees the weakest catch that the bot does not prize.
pub(super) fn free_a_catch(
    inventory: &Inventory,
    agenda: &Agenda,
    content: &Content,
) -> Option<Action> {
    let spare = inventory.satchel.iter().filter(|catch| !agenda.prizes(catch, inventory, content));
    spare.min_by_key(|catch| catch.level).map(|catch| Action::FreeCatch(catch.id))
}

/// The action that uses the first item in the bag with an effect of the right kind.
pub(super) fn use_item(
    inventory: &Inventory,
    content: &Content,
    is_right: impl Fn(ItemEffect) -> bool,
) -> Option<Action> {
    let kind = items(inventory, content).find(|kind| is_right(kind.effect))?;
    Some(Action::UseItem { item: kind.key.clone(), patient: None })
}

fn remedy(inventory: &Inventory, content: &Content) -> Option<Action> {
    items(inventory, content).find_map(|kind| {
        let patient = inventory.team.iter().find(|fighter| is_worth_using(kind.effect, fighter))?;
        Some(Action::UseItem { item: kind.key.clone(), patient: Some(patient.monster.id) })
    })
}

fn is_worth_using(effect: ItemEffect, fighter: &Fighter) -> bool {
    let lost_pct = u32::from(fighter.monster.wounds) * 100 / u32::from(fighter.stats.health.max(1));
    match effect {
        ItemEffect::Heal { hp_pct } if lost_pct < BADLY_HURT_PCT.min(hp_pct.into()) => false,
        _ => fighter.needs(effect),
    }
}

fn change_of_lead(team: &[Fighter]) -> Option<Action> {
    let lead = team.first()?;
    let fittest = &team[fittest(team)];
    let is_tired = lead.monster.wounds > 0
        && u32::from(lead.hp()) * 100 < u32::from(fittest.hp()) * TIRED_LEAD_PCT;
    is_tired.then_some(Action::Lead(fittest.monster.id))
}

fn change_of_chain(inventory: &Inventory, content: &Content) -> Option<Action> {
    let throwable = inventory.chains.iter().filter(|carried| carried.throws > 0);
    let longest = throwable.max_by_key(|carried| content.chain_of(&carried.chain.kind).range_px)?;
    (inventory.in_hand != Some(longest.chain.id)).then_some(Action::HoldChain(longest.chain.id))
}

fn items<'a>(inventory: &'a Inventory, content: &'a Content) -> impl Iterator<Item = &'a ItemKind> {
    inventory.bag.iter().filter_map(|item| content.item_of(item))
}
