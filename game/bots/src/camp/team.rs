//! How a bot chooses, raises and protects its monsters.

use std::cmp::Reverse;

use gloam_rules::taming::outfitting::{best_moves, charm_worth};
use gloam_rules::taming::{CampAction, Familiarity, Key, Monster, Origin, Profile, Rules, Shelter};

/// A member of the team makes way only for a monster that is this much stronger.
const PROMOTION_MARGIN_PCT: u64 = 25;
/// A bot keeps this many of the vault's strongest monsters, to replace a lost team.
const RESERVES: usize = 8;
/// A bot keeps this many places in the vault free for the next run's catches.
const FREE_PLACES: usize = 8;
/// A monster that has come home this often is one that the bot has raised.
const RAISED_RUNS: u32 = 5;

/// Evolves the team, and any monster in the vault whose next form is new to the bestiary.
pub(super) fn evolutions(profile: &Profile, rules: Rules) -> Vec<CampAction> {
    let is_owned = |form: &Key| profile.bestiary.get(form) == Some(&Familiarity::Caught);
    let mut actions = Vec::new();
    for (place, monster) in profile.monsters().enumerate() {
        let ready = rules.content.evolutions_of(&monster.species);
        let ready = ready.filter(|(_, needs)| needs.level <= monster.level);
        let mut forms = Vec::from_iter(ready.map(|(form, _)| &form.key));
        forms.retain(|form| place < profile.team.len() || !is_owned(form));
        forms.sort_by_key(|form| is_owned(form));
        let evolve = |form: &Key| CampAction::Evolve { monster: monster.id, into: form.clone() };
        actions.extend(forms.into_iter().map(evolve));
    }
    actions
}

/// Brings the vault's strongest monster into the team. The bot never benches its first choice.
pub(super) fn promotions(profile: &Profile, rules: Rules) -> Vec<CampAction> {
    let Some(best) = profile.vault.iter().max_by_key(|monster| strength(monster, rules)) else {
        return Vec::new();
    };
    let mut actions =
        vec![CampAction::Move { monster: best.id, to: Shelter::Team, place: u16::MAX }];
    let benchable = profile.team.iter().filter(|monster| monster.history.origin != Origin::Chosen);
    if let Some(weakest) = benchable.min_by_key(|monster| strength(monster, rules))
        && strength(best, rules) * 100 > strength(weakest, rules) * (100 + PROMOTION_MARGIN_PCT)
    {
        actions.push(CampAction::Exchange { first: weakest.id, second: best.id });
    }
    actions
}

pub(super) fn moves(profile: &Profile, rules: Rules) -> Vec<CampAction> {
    let retrain = |monster: &Monster| {
        // The best charm depends on the moves, so moves that depended on the charm might never
        // settle.
        let moves = best_moves(&Monster { charm: None, ..monster.clone() }, rules);
        let is_new = moves.iter().any(|key| !monster.moves(rules.content).contains(key));
        is_new.then_some(CampAction::SetMoves { monster: monster.id, moves })
    };
    profile.team.iter().filter_map(retrain).collect()
}

/// Takes the charms off the vault's monsters, and gives each of the team the best in the stash.
pub(super) fn charms(profile: &Profile, rules: Rules) -> Vec<CampAction> {
    let benched = profile.vault.iter().filter(|monster| monster.charm.is_some());
    let take_back =
        benched.map(|monster| CampAction::GiveCharm { monster: monster.id, charm: None });
    let is_charm =
        |item: &&Key| rules.content.item_of(item).is_some_and(|kind| kind.effect.charm().is_some());
    let give = profile.team.iter().filter_map(|monster| {
        let worth = |charm: &Key| charm_worth(monster, charm, rules);
        let best = profile.stash.kinds().filter(is_charm).max_by_key(|charm| worth(charm))?;
        let is_better = worth(best) > monster.charm.as_ref().map_or(0, worth);
        is_better.then(|| CampAction::GiveCharm { monster: monster.id, charm: Some(best.clone()) })
    });
    take_back.chain(give).collect()
}

/// Locks the benched monsters that are rare or that the bot has raised, so that it never releases
/// them, and no defeat sends them into the cave unasked.
pub(super) fn locks(profile: &Profile, _: Rules) -> Vec<CampAction> {
    let unlocked = profile.vault.iter().filter(|monster| !monster.is_locked);
    let dear = unlocked.filter(|monster| {
        monster.individual.has_rare_colouring || monster.history.runs_survived >= RAISED_RUNS
    });
    dear.map(|monster| CampAction::Lock { monster: monster.id, is_locked: true }).collect()
}

/// Bonds a spare monster to its kin in the team, or else releases it. A monster is spare if the
/// vault has a stronger one of its species, or is nearly full.
pub(super) fn duplicates(profile: &Profile, rules: Rules) -> Vec<CampAction> {
    let mut ranked = Vec::from_iter(&profile.vault);
    ranked.sort_by_cached_key(|monster| Reverse(strength(monster, rules)));
    let is_crowded = ranked.len() + FREE_PLACES > rules.tuning.camp.vault_size.into();
    let is_spare = |&rank: &usize| {
        let monster = ranked[rank];
        let has_better = ranked[..rank].iter().any(|better| better.species == monster.species);
        !monster.is_locked && (is_crowded || (has_better && rank >= RESERVES))
    };
    let Some(rank) = (0..ranked.len()).rfind(is_spare) else { return Vec::new() };
    let duplicate = ranked[rank].id;
    let bonds = profile.team.iter().map(|keeper| CampAction::Bond { keeper: keeper.id, duplicate });
    bonds.chain([CampAction::Release { monsters: vec![duplicate] }]).collect()
}

/// Grows with the damage that a monster deals before it faints. Only the species and the level
/// count, so that handing over a charm never changes who should be in the team.
fn strength(monster: &Monster, rules: Rules) -> u64 {
    let stats = rules.content.species_of(&monster.species).stats.at(monster.level);
    let attack = u64::from(stats.strength.max(stats.power));
    u64::from(stats.health) * attack * (attack + u64::from(stats.defence))
}
