//! Checks that each save of a character is explained, so that no monster, item or reward appears or
//! vanishes between two revisions.

use std::collections::{BTreeMap, BTreeSet};

use gloam_rules::Tuning;
use gloam_rules::taming::{
    CampAction, Content, Key, Monster, MonsterId, Profile, Rules, RunReport,
};
use gloam_server::storage::CharacterState;

use crate::choices::ALL_CONTENTS;

/// An action in camp that a client has sent, with the revision that it names.
pub(crate) struct SentAction {
    pub revision: u32,
    pub action: CampAction,
}

/// Checks the save from `before` to `after`. `actions` are those that were sent for `before`.
pub(crate) fn check_save(
    before: &CharacterState,
    after: &CharacterState,
    actions: &[&CampAction],
) -> Result<(), String> {
    let old = &before.profile;
    let new = &after.profile;
    if let Some(report) = after.unseen_report.as_ref().filter(|_| before.is_in_run) {
        return check_run(old, new, report);
    }
    let is_after_match = [false, true].into_iter().any(|has_won| {
        let mut counted = old.clone();
        counted.journal.count_match(has_won);
        counted == *new
    });
    // The servers' tunings differ only in what they refuse, and the default refuses least.
    let tuning = Tuning::default();
    let leads_there = |action: &&CampAction| {
        let apply = |content: &Content| action.apply(old, Rules::new(&tuning, content));
        ALL_CONTENTS.iter().any(|content| apply(content).as_ref() == Ok(new))
    };
    if old == new || is_after_match || actions.iter().any(leads_there) {
        return Ok(());
    }
    Err(format!("none of {actions:?} explains a save"))
}

fn check_run(old: &Profile, new: &Profile, report: &RunReport) -> Result<(), String> {
    if new.purse != old.purse.plus(report.earned()) || new.journal.runs != old.journal.runs + 1 {
        return Err("a run was not paid or counted exactly once".to_owned());
    }
    let mut expected = ids(old.monsters().chain(&report.caught).chain(&report.starters));
    expected.retain(|id| !ids(&report.monsters_lost).contains(id));
    if ids(new.monsters()) != expected || new.monsters().count() != expected.len() {
        return Err("a run lost or doubled a monster".to_owned());
    }

    let contracts = report.achievements.contracts.iter();
    let contracts = contracts.filter_map(|key| ALL_CONTENTS[0].contract_of(key));
    let rewards = contracts.flat_map(|contract| &contract.reward.items);
    let gains = Vec::from_iter(report.items_banked.iter().chain(rewards));
    let owned_before = items(old);
    let owned_after = items(new);
    for item in owned_before.keys().chain(owned_after.keys()).chain(&gains) {
        let count = |items: &BTreeMap<&Key, usize>| items.get(item).copied().unwrap_or(0);
        let most = count(&owned_before) + gains.iter().filter(|gain| *gain == item).count();
        // What was carried into the cave may have been used, thrown away or lost there.
        let charms = old.team.iter().filter_map(|monster| monster.charm.as_ref());
        let carried = old.bag.iter().chain(charms).filter(|carried| carried == item).count();
        if !(most - carried..=most).contains(&count(&owned_after)) {
            return Err(format!("a run lost or doubled the item {item}"));
        }
    }
    Ok(())
}

fn ids<'a>(monsters: impl IntoIterator<Item = &'a Monster>) -> BTreeSet<MonsterId> {
    monsters.into_iter().map(|monster| monster.id).collect()
}

/// How many of each item are in the stash, in the bag, and held by monsters.
fn items(profile: &Profile) -> BTreeMap<&Key, usize> {
    let stash = profile.stash.0.iter().map(|(item, count)| (item, *count as usize));
    let mut counts = BTreeMap::from_iter(stash);
    let charms = profile.monsters().filter_map(|monster| monster.charm.as_ref());
    for item in profile.bag.iter().chain(charms) {
        *counts.entry(item).or_default() += 1;
    }
    counts
}

#[cfg(test)]
mod tests {
    use gloam_rules::seeded;
    use gloam_rules::taming::{Expedition, RunEnd, end_run};

    use super::*;

    #[test]
    fn whatever_a_save_loses_or_doubles_is_caught() {
        let tuning = Tuning::default();
        let rules = Rules::new(&tuning, &ALL_CONTENTS[0]);
        let mut profile = Profile::new(rules, &mut seeded(1));
        profile.purse.gold = 1000;
        profile.stash.add("moss-salve".into());
        let before = CharacterState { profile, is_in_run: true, unseen_report: None };

        let buy = CampAction::BuyItem { item: "moss-salve".into() };
        let profile = buy.apply(&before.profile, rules).unwrap();
        let bought = CharacterState { profile, ..CharacterState::default() };
        assert!(check_save(&before, &bought, &[]).is_err());
        let mut ended = CharacterState { is_in_run: false, ..before.clone() };
        let expedition = Expedition::begin(&before.profile, rules);
        let end = RunEnd::Extracted;
        let report = end_run(&mut ended.profile, &expedition, end, rules, &mut seeded(1));
        ended.unseen_report = Some(report);

        let faults: [fn(&mut Profile); 5] = [
            |profile| profile.stash.add("moss-salve".into()),
            |profile| profile.stash.0.clear(),
            |profile| profile.vault.push(profile.team[0].clone()),
            |profile| profile.team.truncate(1),
            |profile| profile.purse.gold += 1,
        ];
        for after in [bought, ended] {
            assert_eq!(check_save(&before, &after, &[&buy]), Ok(()));
            for fault in faults {
                let mut faulty = after.clone();
                fault(&mut faulty.profile);
                assert!(check_save(&before, &faulty, &[&buy]).is_err());
            }
        }
    }
}
