//! Applies the result of a run to a profile. Nothing else in a run changes a profile.

use super::{
    Achievements, Chain, Expedition, Familiarity, Growth, Key, Profile, Purse, Rules, RunEnd,
    RunReport, Upgrade, Upgrades, percent_of,
};
use crate::SeededRng;

/// Applies a finished run to `profile`, which must be the profile that `expedition` began from.
pub fn end_run(
    profile: &mut Profile,
    expedition: &Expedition,
    end: RunEnd,
    rules: Rules,
    rng: &mut SeededRng,
) -> RunReport {
    let before = profile.clone();
    let extracted = end == RunEnd::Extracted;
    let mut report = RunReport::empty(end);
    report.loot = expedition.loot;
    if extracted {
        report.extraction_bonus = extraction_bonus(expedition, rules);
    }
    let with_bonus = report.loot.plus(report.extraction_bonus);
    report.upgrade_bonus = upgrade_bonus(with_bonus, profile.upgrades, rules);

    profile.last_id = expedition.last_id;
    profile.purse = profile.purse.plus(report.earned());
    profile.journal.runs = profile.journal.runs.saturating_add(1);
    profile.journal.may_choose_first = false;
    for species in &expedition.seen {
        profile.record(species, Familiarity::Seen);
    }

    if extracted {
        bring_monsters_home(profile, expedition, &mut report);
        bring_items_home(profile, expedition, &mut report, rules);
        pay_contracts(profile, expedition, &mut report.achievements, rules);
        award_badges(profile, expedition, &mut report.achievements, rules);
        report.chains_banked = found_chains(expedition);
    } else {
        lose_what_was_carried(profile, expedition, &mut report);
        refill_team(profile, &mut report, rules, rng);
    }

    let kept = expedition.chains.iter().filter(|carried| extracted || !carried.found);
    profile.chains = kept.map(|carried| carried.chain.clone()).collect();
    report.free_chain = profile.give_chain_if_none(rules);
    if extracted {
        list_firsts(&before, profile, &mut report.achievements, rules);
    }
    report
}

fn extraction_bonus(expedition: &Expedition, rules: Rules) -> Purse {
    let rewards = &rules.tuning.rewards;
    let loot = expedition.loot;
    let share = |amount| percent_of(amount, rewards.bonus_pct(expedition.feats.stayed_round_pct));
    let flat = Purse { gold: rewards.extraction_gold.into(), essence: 0 };
    flat.plus(Purse { gold: share(loot.gold), essence: share(loot.essence) })
}

fn upgrade_bonus(earned: Purse, upgrades: Upgrades, rules: Rules) -> Purse {
    let pct = |upgrade| rules.tuning.camp.upgrade_amount(upgrade, upgrades.level(upgrade));
    Purse {
        gold: percent_of(earned.gold, pct(Upgrade::Gold)),
        essence: percent_of(earned.essence, pct(Upgrade::Essence)),
    }
}

fn found_chains(expedition: &Expedition) -> Vec<Chain> {
    let found = expedition.chains.iter().filter(|carried| carried.found);
    found.map(|carried| carried.chain.clone()).collect()
}

fn bring_monsters_home(profile: &mut Profile, expedition: &Expedition, report: &mut RunReport) {
    let mut team = Vec::from_iter(expedition.team.iter().map(|fighter| fighter.monster.clone()));
    for monster in &mut team {
        monster.wounds = 0;
        monster.history.runs_survived = monster.history.runs_survived.saturating_add(1);
        match profile.team.iter().find(|before| before.id == monster.id) {
            None => report.caught.push(monster.clone()),
            Some(before) if (before.level, before.xp) != (monster.level, monster.xp) => {
                report.grown.push(Growth { monster: monster.clone(), old_level: before.level });
            }
            Some(_) => {}
        }
    }
    profile.team = team;
    profile.vault.extend_from_slice(&expedition.satchel);
    report.caught.extend_from_slice(&expedition.satchel);
    for monster in &report.caught {
        profile.record(&monster.species, Familiarity::Caught);
    }
}

/// What works in the cave stays in the bag for the next run, and the rest goes to the stash.
fn bring_items_home(
    profile: &mut Profile,
    expedition: &Expedition,
    report: &mut RunReport,
    rules: Rules,
) {
    let mut brought = std::mem::take(&mut profile.bag);
    for item in &expedition.bag {
        match brought.iter().position(|packed| packed == item) {
            Some(slot) => drop(brought.swap_remove(slot)),
            None => report.items_banked.push(item.clone()),
        }
        if rules.content.item_of(item).is_some_and(|kind| kind.effect.works_in_cave()) {
            profile.stash.note(item.clone());
            profile.bag.push(item.clone());
        } else {
            profile.stash.add(item.clone());
        }
    }
}

fn pay_contracts(
    profile: &mut Profile,
    expedition: &Expedition,
    achievements: &mut Achievements,
    rules: Rules,
) {
    let met = expedition.contract_progress(rules).into_iter().filter(|progress| progress.is_met());
    for contract in met.filter_map(|progress| rules.content.contract_of(&progress.contract)) {
        let reward = &contract.reward;
        profile.receive(reward);
        let record = profile.journal.contracts.entry(contract.key.clone()).or_default();
        record.times_finished = record.times_finished.saturating_add(1);
        let pay = Purse { gold: reward.gold, essence: reward.essence };
        achievements.contract_pay = achievements.contract_pay.plus(pay);
        achievements.contracts.push(contract.key.clone());
    }
}

/// A friend who helps against the last guardian reaches the ending only with every other badge.
fn award_badges(
    profile: &mut Profile,
    expedition: &Expedition,
    achievements: &mut Achievements,
    rules: Rules,
) {
    let beaten = expedition.feats.guardians_beaten.iter();
    let mut beaten = Vec::from_iter(beaten.filter_map(|key| rules.content.guardian_of(key)));
    beaten.sort_by_key(|guardian| guardian.is_last);
    for guardian in beaten {
        let is_due = !guardian.is_last || profile.journal.has_every_badge(rules.content);
        if is_due && profile.journal.badges.insert(guardian.key.clone()) {
            achievements.badges.push(guardian.key.clone());
        }
    }
}

fn list_firsts(before: &Profile, after: &Profile, achievements: &mut Achievements, rules: Rules) {
    let is_new_species = |key: &&Key| {
        let was_owned = before.bestiary.get(*key) == Some(&Familiarity::Caught);
        after.bestiary[*key] == Familiarity::Caught && !was_owned
    };
    achievements.new_species = after.bestiary.keys().filter(is_new_species).cloned().collect();
    let new_items = after.stash.0.keys().filter(|item| !before.stash.has_ever_held(item));
    achievements.new_items = new_items.cloned().collect();
    let cosmetics = after.earned_cosmetics(rules.content);
    let new = cosmetics.filter(|cosmetic| !before.has_unlocked(cosmetic.unlock, rules.content));
    achievements.new_cosmetics = new.map(|cosmetic| cosmetic.key.clone()).collect();
}

fn lose_what_was_carried(profile: &mut Profile, expedition: &Expedition, report: &mut RunReport) {
    report.monsters_lost = expedition.team.iter().map(|fighter| fighter.monster.clone()).collect();
    report.catches_lost = expedition.satchel.clone();
    report.chains_lost = found_chains(expedition);
    let charms = report.monsters_lost.iter().filter_map(|monster| monster.charm.as_ref());
    report.items_lost = expedition.bag.iter().chain(charms).cloned().collect();
    profile.bag.clear();
}

fn refill_team(profile: &mut Profile, report: &mut RunReport, rules: Rules, rng: &mut SeededRng) {
    let free = profile.vault.extract_if(.., |monster| !monster.is_locked);
    profile.team = free.take(rules.tuning.camp.team_size.into()).collect();
    report.from_vault = profile.team.clone();
    profile.fill_team_with_starters(rules, rng);
    report.starters = profile.team[report.from_vault.len()..].to_vec();
}
