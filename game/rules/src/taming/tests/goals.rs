//! Tests of contracts, badges, the ending, the bestiary's rewards and cosmetics.

use super::*;

/// Plain rules with a contract for each goal, each of which pays 1,000 gold.
fn with_contracts(goals: &[Goal]) -> TestRules {
    let mut setup = TestRules::plain();
    let contract = |(number, goal): (usize, &Goal)| Contract {
        key: Key(number.to_string()),
        name: "A contract".to_owned(),
        goal: goal.clone(),
        reward: Reward { gold: 1000, ..Reward::default() },
        badges: 0,
    };
    setup.content.contracts = goals.iter().enumerate().map(contract).collect();
    setup
}

fn after_one_run(setup: &TestRules, team: usize) -> Profile {
    let mut profile = setup.profile(team, 0, "oath");
    profile.journal.runs = 1;
    profile
}

fn offered(profile: &Profile, setup: &TestRules) -> String {
    let contracts = profile.journal.offered_contracts(setup.rules());
    contracts.iter().map(|contract| contract.key.as_str()).collect()
}

fn beat_guardian(setup: &TestRules, profile: &mut Profile, place: usize, end: RunEnd) -> RunReport {
    let rules = setup.rules();
    let guardian = Wild::guardian(place as u8, 1, rules.content).unwrap();
    let mut player = Expedition::begin(profile, rules);
    player.team[0].stats.strength = 2000;
    let mut test_fight = setup.fight(player, &[guardian], 1);
    while !test_fight.fight.is_over() {
        test_fight.play(test_fight.view().sensible_attack());
    }
    assert_eq!(test_fight.view().outcome, Some(FightOutcome::Won));
    end_run(profile, test_fight.expedition(), end, rules, &mut seeded(1))
}

#[test]
fn three_contracts_are_offered_after_the_first_run_and_take_turns_without_end() {
    let mut setup = with_contracts(&vec![Goal::WinFights { count: 1 }; 5]);
    setup.content.contracts[4].badges = 1;
    assert_eq!(offered(&setup.profile(1, 0, "iron"), &setup), "");
    let mut profile = after_one_run(&setup, 1);
    let mut offers = Vec::new();
    for passed in ["0", "1", "2"] {
        offers.push(offered(&profile, &setup));
        let pass = CampAction::PassContract { contract: passed.into() };
        profile = pass.apply(&profile, setup.rules()).unwrap();
    }
    assert_eq!(offers, ["012", "123", "230"]);
    beat_guardian(&setup, &mut profile, 0, RunEnd::Extracted);
    assert!(offered(&profile, &setup).starts_with('4'));
}

#[test]
fn a_contract_pays_only_on_extraction_and_only_for_a_catch_that_is_still_carried() {
    let setup = with_contracts(&[Goal::CatchSpecies { species: THEIRS.into() }]);
    let rules = setup.rules();
    let before = after_one_run(&setup, 4);
    let mut test_fight =
        setup.fight(Expedition::begin(&before, rules), &[setup.wild(THEIRS, 99)], 1);
    test_fight.play(FightAction::Catch(CHAIN));
    let mut expedition = test_fight.expedition().clone();
    let pay = |expedition: &Expedition, end| {
        let mut after = before.clone();
        let report = end_run(&mut after, expedition, end, rules, &mut seeded(1));
        assert_eq!(after.purse, report.earned());
        report.achievements.contract_pay.gold
    };
    assert_eq!(pay(&expedition, RunEnd::Extracted), 1000);
    assert_eq!(pay(&expedition, RunEnd::Disconnect), 0);
    expedition.free_catch(expedition.satchel[0].id).unwrap();
    assert_eq!(pay(&expedition, RunEnd::Extracted), 0);
}

#[test]
fn a_win_after_a_swap_does_not_count_as_one_without() {
    let setup = with_contracts(&[Goal::WinWithoutSwap { level: 1 }]);
    let is_met_by = |actions: &[FightAction]| {
        let player = Expedition::begin(&after_one_run(&setup, 2), setup.rules());
        let mut test_fight = setup.fight(player, &[setup.wild(THEIRS, 99)], 1);
        for &action in actions {
            test_fight.play(action);
        }
        test_fight.expedition().contract_progress(setup.rules())[0].is_met()
    };
    assert!(is_met_by(&[ATTACK]));
    assert!(!is_met_by(&[FightAction::Swap(1), ATTACK]));
}

#[test]
fn a_badge_comes_once_and_only_to_one_who_gets_out_and_the_team_remembers() {
    let setup = TestRules::plain();
    let guardian = setup.content.guardians[0].key.clone();
    let mut profile = setup.profile(2, 0, "iron");
    let lost = beat_guardian(&setup, &mut profile.clone(), 0, RunEnd::Zone);
    assert_eq!(lost.achievements, Achievements::default());

    let first = beat_guardian(&setup, &mut profile, 0, RunEnd::Extracted);
    let second = beat_guardian(&setup, &mut profile, 0, RunEnd::Extracted);
    assert_eq!(
        (&first.achievements.badges[..], second.achievements.badges.len()),
        (&[guardian.clone()][..], 0)
    );
    let history = &profile.team[1].history;
    assert_eq!((history.runs_survived, history.guardians_beaten.contains(&guardian)), (2, true));
}

#[test]
fn the_ending_needs_every_other_badge_and_opens_harder_contracts() {
    let setup = TestRules::plain();
    let content = &setup.content;
    let last = content.guardians.iter().position(|guardian| guardian.is_last).unwrap();
    let mut profile = setup.profile(1, 0, "iron");
    beat_guardian(&setup, &mut profile, last, RunEnd::Extracted);
    assert!(profile.journal.badges.is_empty());

    while let Some(next) = profile.journal.next_guardian(content) {
        assert!(!profile.journal.has_reached_ending(content));
        assert_eq!(profile.journal.has_every_badge(content), next.is_last);
        let place = content.guardians.iter().position(|guardian| guardian == next).unwrap();
        beat_guardian(&setup, &mut profile, place, RunEnd::Extracted);
    }
    assert!(profile.journal.has_reached_ending(content));
    let badges = profile.journal.badge_count(content);
    assert!(content.contracts.iter().any(|contract| contract.badges == badges));
}

#[test]
fn gold_and_essence_alone_do_not_buy_the_best_chain() {
    let setup = TestRules::built_in();
    let mut profile = setup.profile(1, 0, "silver");
    profile.purse = Purse { gold: 1_000_000, essence: 1_000_000 };
    let missing = setup.content.chain_of(&"starmetal".into()).badges;
    for action in [CampAction::Buy { kind: "starmetal".into() }, CampAction::Craft { chain: CHAIN }]
    {
        let refused = action.apply(&profile, setup.rules());
        assert_eq!(refused, Err(CampRefusal::NotEnoughBadges { missing }));
    }
}

#[test]
fn a_milestone_is_claimed_once_after_enough_species_are_owned() {
    let setup = TestRules::built_in();
    let rules = setup.rules();
    let milestone = &rules.content.milestones[0];
    let claim = CampAction::ClaimMilestone { milestone: milestone.key.clone() };
    let mut profile = setup.profile(1, 0, "twine");
    for species in &rules.content.species[..milestone.species.into()] {
        assert_eq!(claim.apply(&profile, rules), Err(CampRefusal::NotEarned));
        profile.record(&species.key, Familiarity::Caught);
    }
    let claimed = claim.apply(&profile, rules).unwrap();
    assert_eq!(claimed.purse.gold, milestone.reward.gold);
    assert_eq!(claim.apply(&claimed, rules), Err(CampRefusal::NotEarned));
}

#[test]
fn a_cosmetic_is_worn_once_it_is_earned_and_only_in_its_slot() {
    let setup = TestRules::built_in();
    let rules = setup.rules();
    let cosmetics = &rules.content.cosmetics;
    let helmet = cosmetics.iter().find(|cosmetic| cosmetic.unlock == Unlock::MatchWins(1)).unwrap();
    let wear = |slot, profile: &Profile| {
        CampAction::Wear { slot, cosmetic: Some(helmet.key.clone()) }.apply(profile, rules)
    };
    let mut profile = setup.profile(1, 0, "twine");
    profile.journal.count_match(false);
    assert_eq!(wear(CosmeticSlot::Hat, &profile), Err(CampRefusal::NotEarned));
    profile.journal.count_match(true);
    assert_eq!(wear(CosmeticSlot::Lantern, &profile), Err(CampRefusal::NotEarned));
    let outfit = wear(CosmeticSlot::Hat, &profile).unwrap().outfit;
    assert_eq!(outfit.look(CosmeticSlot::Hat, rules.content), Some(helmet.look));
}
