//! Tests of what the end of a run does to a profile.

use super::*;

/// Beats one monster, catches another with the banked chain, finds a chain and takes a wound.
fn eventful_run(setup: &TestRules, profile: &Profile) -> Expedition {
    let rules = setup.rules();
    let wilds = [setup.wild("dripfin", 99), setup.wild(THEIRS, 99), setup.wild("puffcap", 0)];
    let mut test_fight = setup.fight(Expedition::begin(profile, rules), &wilds, 1);
    for action in [ATTACK, FightAction::Catch(CHAIN), ATTACK] {
        test_fight.play(action);
    }
    let mut expedition = test_fight.expedition().clone();
    expedition.find_chain(rules.content.chain_of(&"silver".into()), rules);
    assert!(expedition.team[0].monster.wounds > 0);
    expedition
}

fn ended(setup: &TestRules, before: &Profile, end: RunEnd) -> (Profile, RunReport) {
    let mut after = before.clone();
    let report =
        end_run(&mut after, &eventful_run(setup, before), end, setup.rules(), &mut seeded(1));
    (after, report)
}

#[test]
fn extraction_keeps_the_gains_heals_the_team_and_banks_the_chains() {
    let setup = TestRules::plain();
    let (after, report) = ended(&setup, &setup.profile(3, 0, "oath"), RunEnd::Extracted);
    assert_eq!(after.purse, Purse { gold: 9 + 4 + 50, essence: 4 + 2 });
    assert!(after.team.iter().all(|monster| monster.wounds == 0));
    assert_eq!((after.team[0].xp, &report.grown[0].monster), (47 + 45, &after.team[0]));
    assert_eq!(report.caught, after.team[3..]);
    assert_eq!((after.chains[0].kind.as_str(), &report.chains_banked), ("silver", &after.chains));
    assert_eq!(after.bestiary[&THEIRS.into()], Familiarity::Caught);
    assert_eq!(after.bestiary[&"dripfin".into()], Familiarity::Seen);
}

#[test]
fn the_extraction_bonus_grows_for_a_player_who_stays_late() {
    let setup = TestRules::plain();
    let bonus_essence = |stayed_round_pct| {
        let mut profile = setup.profile(1, 0, "twine");
        let mut expedition = Expedition::begin(&profile, setup.rules());
        expedition.loot.essence = 100;
        expedition.feats.stayed_round_pct = stayed_round_pct;
        let mut rng = crate::seeded(1);
        let report = end_run(&mut profile, &expedition, RunEnd::Extracted, setup.rules(), &mut rng);
        report.extraction_bonus.essence
    };
    let rewards = &setup.tuning.taming.rewards;
    let least = u32::from(rewards.extraction_bonus_pct);
    let late = least + 30 * u32::from(rewards.late_bonus_pct);
    assert_eq!([10, 60, 90].map(bonus_essence), [least, least, late]);
}

#[test]
fn upgrades_raise_all_that_a_run_earns() {
    let setup = TestRules::plain();
    let upgrades = Upgrades { gold: 2, essence: 5, sense: 0 };
    let (after, report) =
        ended(&setup, &Profile { upgrades, ..setup.profile(4, 0, "oath") }, RunEnd::Extracted);
    assert_eq!(report.upgrade_bonus, Purse { gold: 12, essence: 3 });
    assert_eq!(after.purse, Purse { gold: 75, essence: 9 });
}

#[test]
fn every_defeat_loses_team_satchel_and_finds_and_keeps_vault_bank_and_loot() {
    let setup = TestRules::plain();
    let mut before = setup.profile(4, 5, "oath");
    before.chains[0].charges = 2;
    for end in &RunEnd::ALL[1..] {
        let (after, report) = ended(&setup, &before, *end);
        assert_eq!(after.team, before.vault[..4]);
        assert_eq!(after.vault, before.vault[4..]);
        assert_eq!((report.caught.len(), report.catches_lost.len()), (0, 1));
        assert_eq!(after.bestiary[&THEIRS.into()], Familiarity::Seen);
        assert_eq!(after.chains, [Chain { charges: 1, ..before.chains[0].clone() }]);
        assert_eq!(after.purse, Purse { gold: 9, essence: 4 });
        assert_eq!((report.monsters_lost.len(), report.chains_lost.len()), (4, 1));
    }
}

#[test]
fn a_catch_in_the_satchel_reaches_the_vault_on_extraction() {
    let setup = TestRules::plain();
    let (after, report) = ended(&setup, &setup.profile(4, 0, "oath"), RunEnd::Extracted);
    assert_eq!((after.vault.len(), &after.vault), (1, &report.caught));
    assert_eq!(report.achievements.new_species, [THEIRS.into()]);
}

#[test]
fn with_nothing_left_come_new_starters_and_a_free_chain() {
    let setup = TestRules::plain();
    let (after, report) = ended(&setup, &setup.profile(3, 0, "oath"), RunEnd::Timeout);
    assert_eq!((report.monsters_lost.len(), report.caught.len()), (4, 0));
    assert_eq!((after.team.len(), &after.team), (4, &report.starters));
    assert!(after.team.iter().all(|new| report.monsters_lost.iter().all(|old| new.id > old.id)));
    assert_eq!(after.chains, Vec::from_iter(report.free_chain));
}

#[test]
fn a_defeat_itself_earns_nothing() {
    let setup = TestRules::plain();
    let mut profile = setup.profile(4, 0, "twine");
    profile.upgrades = Upgrades { gold: 5, essence: 5, sense: 5 };
    let idle = Expedition::begin(&profile, setup.rules());
    end_run(&mut profile, &idle, RunEnd::Disconnect, setup.rules(), &mut seeded(1));
    assert_eq!(
        (profile.purse, profile.monsters().count(), profile.chains.len()),
        (Purse::default(), 4, 1)
    );
}
