//! Tests of wild fights with two tamers.

use proptest::prelude::*;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::properties::{RandomResolver, any_fight_action, seeded_cases};
use super::*;

const TAMERS: [Corner; 2] = [Corner::First, Corner::Third];

fn shared<'a>(setup: &'a TestRules, wilds: &[Wild], seed: u64) -> TestFight<'a> {
    let mut test_fight = setup.fight(setup.expedition(2), wilds, seed);
    test_fight.fight.join(setup.expedition(2), 0, setup.rules());
    test_fight
}

#[test]
fn the_turn_waits_for_both_and_each_sees_the_other_as_their_ally() {
    let setup = TestRules::plain();
    let mut test_fight = shared(&setup, &[setup.wild(THEIRS, 0)], 1);
    assert!(!test_fight.fight.may_be_joined());
    assert_eq!(test_fight.play(ATTACK).turn, 1);
    test_fight.choose(Corner::Third, ATTACK).unwrap();
    test_fight.fight.tick(0, test_fight.rules, &mut BuiltIn);
    let views = TAMERS.map(|corner| test_fight.fight.view(corner, test_fight.rules).unwrap());
    assert_eq!(attackers(&views[0], 1), [Who::You, Who::Foe, Who::Ally]);
    assert_eq!(attackers(&views[1], 1), [Who::Ally, Who::Foe, Who::You]);
    assert_eq!((views[1].foe.hp, views[1].ally.as_ref().unwrap().hp), (80, 90));
}

#[test]
fn when_both_throw_the_first_chain_takes_the_monster_and_the_second_is_not_spent() {
    let setup = TestRules::plain();
    let sure = || Expedition::begin(&setup.profile(1, 0, "oath"), setup.rules());
    let mut test_fight = setup.fight(sure(), &[setup.wild(THEIRS, 99); 2], 1);
    test_fight.fight.join(sure(), 0, test_fight.rules);
    test_fight.choose(Corner::Third, FightAction::Catch(CHAIN)).unwrap();
    test_fight.play(FightAction::Catch(CHAIN));
    let [first, third] = TAMERS.map(|corner| test_fight.fight.expedition(corner).unwrap());
    assert_eq!((first.team.len(), third.team.len()), (2, 1));
    assert_eq!(third.chains, sure().chains);
    let told = test_fight.fight.view(Corner::Third, test_fight.rules).unwrap().log;
    assert!(told.iter().any(|event| event.to_string().starts_with("Your friend catches")));
}

#[test]
fn a_friend_fights_on_when_the_other_is_gone() {
    let setup = TestRules::plain();
    let mut test_fight = shared(&setup, &[setup.wild(THEIRS, 0)], 1);
    test_fight.fight.forfeit(Corner::First, test_fight.rules);
    assert_eq!(test_fight.choose(Corner::First, ATTACK), Err(FightRefusal::Over));
    while test_fight.fight.outcome(Corner::Third).is_none() {
        let attack =
            test_fight.fight.view(Corner::Third, test_fight.rules).unwrap().sensible_attack();
        test_fight.choose(Corner::Third, attack).unwrap();
        test_fight.fight.tick(0, test_fight.rules, &mut BuiltIn);
    }
    let outcomes = TAMERS.map(|corner| test_fight.fight.outcome(corner));
    assert_eq!(outcomes, [Some(FightOutcome::Forfeited), Some(FightOutcome::Won)]);
    assert_eq!(test_fight.expedition().loot, Purse::default());
}

#[test]
fn a_friend_s_choice_is_shown_at_once_and_a_rival_s_is_not() {
    let setup = TestRules::plain();
    let mut test_fight = shared(&setup, &[setup.wild(THEIRS, 0)], 1);
    let revision = test_fight.fight.revision(Corner::First);
    test_fight.choose(Corner::Third, FightAction::Flee).unwrap();
    assert_eq!(test_fight.view().ally_choice, Some(AllyChoice::Flee));
    assert!(test_fight.fight.revision(Corner::First) > revision);

    let rules = setup.rules();
    let mut duel = Fight::duel(setup.expedition(1), setup.expedition(1), 1, 0, rules);
    duel.choose(Corner::Second, 1, FightAction::Flee, rules).unwrap();
    assert_eq!(duel.view(Corner::First, rules).unwrap().ally_choice, None);
}

#[test]
fn the_timer_never_fells_a_monster_that_can_be_caught() {
    let setup = TestRules::plain();
    let deadline_tick = setup.rules().tuning.combat.turn_ticks;
    let friends_choices = [None, Some(FightAction::Catch(CHAIN)), Some(FightAction::Swap(1))];
    for wounds in 60..100 {
        let wilds = [setup.wild(THEIRS, wounds)];
        let alone = setup.fight(setup.expedition(2), &wilds, wounds.into());
        let together = friends_choices.map(|choice| {
            let mut test_fight = shared(&setup, &wilds, wounds.into());
            if let Some(action) = choice {
                test_fight.choose(Corner::Third, action).unwrap();
            }
            test_fight
        });
        for mut test_fight in together.into_iter().chain([alone]) {
            let friend_has_chosen = test_fight.view().ally_choice.is_some();
            test_fight.fight.tick(deadline_tick, test_fight.rules, &mut BuiltIn);
            let view = test_fight.view();
            assert!(view.turn == 2 || view.outcome.is_some());
            assert!(view.log.iter().all(|event| event.happening != Happening::Fainted));
            assert!(!friend_has_chosen || view.team.len() == 2, "the catch is the friend's");
        }
    }
}

/// A resolver that sets every hit to one of its bounds.
struct BoundResolver(fn(&HitBounds) -> u16);

impl Resolver for BoundResolver {
    fn rule(&mut self, question: &Question) -> Option<Ruling> {
        let blow =
            |bounds: &HitBounds| Blow { damage: self.0(bounds), inflicts: bounds.inflicts[0] };
        let blows = Corner::ALL.map(|corner| question.bounds(corner).map(blow));
        Some(Ruling { blows, ..Ruling::default() })
    }
}

#[test]
fn a_judge_rules_on_all_three_hits_and_cannot_change_who_falls() {
    let setup = TestRules::plain();
    let hp_after = |wounds, judge: &mut dyn Resolver| {
        let mut test_fight = shared(&setup, &[setup.wild(THEIRS, wounds)], 1);
        TAMERS.into_iter().for_each(|corner| test_fight.choose(corner, ATTACK).unwrap());
        test_fight.fight.tick(0, test_fight.rules, judge);
        test_fight.view().foe.hp
    };
    let [mut mild, mut harsh] = [
        BoundResolver(|bounds| *bounds.damage.start()),
        BoundResolver(|bounds| *bounds.damage.end()),
    ];
    assert!(hp_after(0, &mut harsh) < 79 && hp_after(0, &mut mild) > 81);
    for wounds in 70..100 {
        let falls = hp_after(wounds, &mut BuiltIn) == 0;
        let judged = [hp_after(wounds, &mut mild), hp_after(wounds, &mut harsh)];
        assert_eq!(judged.map(|hp| hp == 0), [falls; 2], "{wounds} wounds");
    }
}

proptest! {
    #![proptest_config(seeded_cases(300))]

    #[test]
    fn a_shared_fight_ends_pays_once_and_gives_each_monster_to_one_tamer(seed: u64) {
let setup = TestRules::built_in();
let mut rng = seeded(seed);
        let wilds = vec![setup.wild(THEIRS, rng.random_range(0..12)); rng.random_range(1..=MAX_WILDS)];
        let TestFight { mut fight, rules } = shared(&setup, &wilds, seed);
        let mut judge = RandomResolver(seeded(seed));
        for now in (0..100_000).step_by(100) {
            let corner = *TAMERS.choose(&mut rng).unwrap();
            let view = fight.view(corner, rules).unwrap();
            _ = fight.choose(corner, view.turn, any_fight_action(&view, &mut rng), rules);
            if rng.random_ratio(1, 100) {
                fight.forfeit(corner, rules);
            }
            fight.tick(now, rules, &mut judge);
            if fight.is_over() {
                break;
            }
        }
        prop_assert!(TAMERS.iter().all(|&corner| fight.outcome(corner).is_some()));

        let both = TAMERS.map(|corner| fight.expedition(corner).unwrap());
        let caught: usize = both.iter().map(|carried| carried.team.len() - 2 + carried.satchel.len()).sum();
        let gone = fight.survivors().iter().filter(|survivor| survivor.is_none()).count();
let beaten = gone.checked_sub(caught).unwrap() as u32;
let rewards = &rules.tuning.rewards;
        let gold = beaten * u32::from(rewards.win_gold + rewards.win_gold_per_level);
        let pay = Purse { gold, essence: beaten * u32::from(rewards.win_essence) };
        prop_assert_eq!(both[0].loot.plus(both[1].loot), pay);
    }
}
