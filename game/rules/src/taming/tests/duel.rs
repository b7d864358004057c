//! Tests of duels between players.

use super::*;

/// A duel in which each player has a banked chain, and the target has also found a silver one.
fn duel(setup: &TestRules, target_wounds: u16) -> TestFight<'_> {
    let rules = setup.rules();
    let mut target = setup.expedition(1);
    target.team[0].monster.wounds = target_wounds;
    target.find_chain(rules.content.chain_of(&"silver".into()), rules);
    TestFight { fight: Fight::duel(setup.expedition(2), target, 1, 0, rules), rules }
}

fn chains(test_fight: &TestFight, corner: Corner) -> Vec<(String, bool)> {
    let carried = test_fight.fight.expedition(corner).unwrap().chains.iter();
    carried.map(|carried| (carried.chain.kind.to_string(), carried.found)).collect()
}

#[test]
fn a_choice_is_secret_until_both_have_chosen_and_the_thrower_acts_first() {
    let setup = TestRules::plain();
    let mut test_fight = duel(&setup, 0);
    let before = (test_fight.view(), test_fight.fight.revision(Corner::First));
    test_fight.choose(Corner::Second, ATTACK).unwrap();
    test_fight.fight.tick(1, test_fight.rules, &mut BuiltIn);
    assert_eq!((test_fight.view(), test_fight.fight.revision(Corner::First)), before);

    assert_eq!(attackers(&test_fight.play(ATTACK), 1), [Who::You, Who::Foe]);
    let other = test_fight.fight.view(Corner::Second, test_fight.rules).unwrap();
    assert_eq!((attackers(&other, 1), other.foe.reserves), (vec![Who::Foe, Who::You], 1));
}

#[test]
fn nothing_can_be_caught() {
    let setup = TestRules::plain();
    let mut test_fight = duel(&setup, 99);
    assert_eq!(
        test_fight.choose(Corner::First, FightAction::Catch(CHAIN)),
        Err(FightRefusal::NotWild)
    );
    assert_eq!(test_fight.view().catches, []);
}

#[test]
fn the_winner_takes_only_the_found_chains_even_from_one_who_leaves() {
    let setup = TestRules::plain();
    let mut wiped = duel(&setup, 99);
    wiped.choose(Corner::Second, ATTACK).unwrap();
    wiped.play(ATTACK);
    let mut left = duel(&setup, 0);
    left.fight.forfeit(Corner::Second, left.rules);

    for (test_fight, loss) in [(wiped, FightOutcome::Wiped), (left, FightOutcome::Forfeited)] {
        assert_eq!(
            Corner::BOTH.map(|corner| test_fight.fight.outcome(corner)),
            [Some(FightOutcome::Won), Some(loss)]
        );
        assert_eq!(
            chains(&test_fight, Corner::First),
            [("iron".into(), false), ("silver".into(), true)]
        );
        assert_eq!(chains(&test_fight, Corner::Second), [("iron".into(), false)]);
        assert_eq!(test_fight.expedition().loot, Purse::default());
    }
}

#[test]
fn fleeing_keeps_the_chains() {
    let mut setup = TestRules::plain();
    setup.tuning.taming.combat.flee_lowest_pct = 100;
    setup.tuning.taming.combat.flee_highest_pct = 100;
    let mut test_fight = duel(&setup, 0);
    test_fight.choose(Corner::Second, FightAction::Flee).unwrap();
    assert_eq!(test_fight.play(ATTACK).outcome, Some(FightOutcome::FoeFled));
    assert_eq!(chains(&test_fight, Corner::Second).len(), 2);
}

#[test]
fn endless_swapping_ends_at_the_turn_limit() {
    let setup = TestRules::plain();
    let rules = setup.rules();
    let mut test_fight = TestFight {
        fight: Fight::duel(setup.expedition(2), setup.expedition(2), 1, 0, rules),
        rules,
    };
    for turn in 1..=rules.tuning.combat.max_turns {
        let swap = FightAction::Swap(turn as u8 % 2);
        test_fight.choose(Corner::Second, swap).unwrap();
        test_fight.play(swap);
    }
    assert_eq!(test_fight.view().outcome, Some(FightOutcome::Stalemate));
}
