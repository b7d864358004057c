//! Tests of duels between players.

use super::*;

/// Each has a banked chain, and the target has also found a silver one.
fn duel(table: &Table, target_wounds: u16) -> Bout<'_> {
    let rules = table.rules();
    let mut target = table.expedition(1);
    target.team[0].monster.wounds = target_wounds;
    target.find_chain(rules.content.chain_of(&"silver".into()), rules);
    Bout { fight: Fight::duel(table.expedition(2), target, 1, 0, rules), rules }
}

fn chains(bout: &Bout, corner: Corner) -> Vec<(String, bool)> {
    let carried = bout.fight.expedition(corner).unwrap().chains.iter();
    carried.map(|carried| (carried.chain.kind.to_string(), carried.found)).collect()
}

#[test]
fn a_choice_is_secret_until_both_have_chosen_and_the_thrower_acts_first() {
    let table = Table::plain();
    let mut bout = duel(&table, 0);
    let before = (bout.view(), bout.fight.revision(Corner::First));
    bout.choose(Corner::Second, ATTACK).unwrap();
    bout.fight.tick(1, bout.rules, &mut BuiltIn);
    assert_eq!((bout.view(), bout.fight.revision(Corner::First)), before);

    assert_eq!(attackers(&bout.play(ATTACK), 1), [Who::You, Who::Foe]);
    let other = bout.fight.view(Corner::Second, bout.rules).unwrap();
    assert_eq!((attackers(&other, 1), other.foe.reserves), (vec![Who::Foe, Who::You], 1));
}

#[test]
fn nothing_can_be_caught() {
    let table = Table::plain();
    let mut bout = duel(&table, 99);
    assert_eq!(bout.choose(Corner::First, FightAction::Catch(CHAIN)), Err(FightRefusal::NotWild));
    assert_eq!(bout.view().catches, []);
}

#[test]
fn the_winner_takes_only_the_found_chains_even_from_one_who_leaves() {
    let table = Table::plain();
    let mut wiped = duel(&table, 99);
    wiped.choose(Corner::Second, ATTACK).unwrap();
    wiped.play(ATTACK);
    let mut left = duel(&table, 0);
    left.fight.forfeit(Corner::Second, left.rules);

    for (bout, loss) in [(wiped, FightOutcome::Wiped), (left, FightOutcome::Forfeited)] {
        assert_eq!(
            Corner::BOTH.map(|corner| bout.fight.outcome(corner)),
            [Some(FightOutcome::Won), Some(loss)]
        );
        assert_eq!(chains(&bout, Corner::First), [("iron".into(), false), ("silver".into(), true)]);
        assert_eq!(chains(&bout, Corner::Second), [("iron".into(), false)]);
        assert_eq!(bout.expedition().loot, Purse::default());
    }
}

#[test]
fn fleeing_keeps_the_chains() {
    let mut table = Table::plain();
    table.tuning.taming.combat.flee_lowest_pct = 100;
    table.tuning.taming.combat.flee_highest_pct = 100;
    let mut bout = duel(&table, 0);
    bout.choose(Corner::Second, FightAction::Flee).unwrap();
    assert_eq!(bout.play(ATTACK).outcome, Some(FightOutcome::FoeFled));
    assert_eq!(chains(&bout, Corner::Second).len(), 2);
}

#[test]
fn endless_swapping_ends_at_the_turn_limit() {
    let table = Table::plain();
    let rules = table.rules();
    let mut bout =
        Bout { fight: Fight::duel(table.expedition(2), table.expedition(2), 1, 0, rules), rules };
    for turn in 1..=rules.tuning.combat.max_turns {
        let swap = FightAction::Swap(turn as u8 % 2);
        bout.choose(Corner::Second, swap).unwrap();
        bout.play(swap);
    }
    assert_eq!(bout.view().outcome, Some(FightOutcome::Stalemate));
}
