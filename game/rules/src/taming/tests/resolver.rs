//! Tests of what a resolver may and may not change.

use super::*;
use crate::units::secs;

struct NeverAnswers;

impl Resolver for NeverAnswers {
    fn rule(&mut self, _: &Question) -> Option<Ruling> {
        None
    }
}

/// A resolver that answers with the built-in result, after a function has changed it.
struct AmendingResolver<F>(F);

impl<F: Fn(&mut Ruling)> Resolver for AmendingResolver<F> {
    fn rule(&mut self, _: &Question) -> Option<Ruling> {
        let mut ruling = Ruling::default();
        self.0(&mut ruling);
        Some(ruling)
    }
}

fn judged(setup: &TestRules, amend: impl Fn(&mut Ruling)) -> TestFight<'_> {
    let mut test_fight = setup.single(1);
    test_fight.choose(Corner::First, ATTACK).unwrap();
    test_fight.fight.tick(0, test_fight.rules, &mut AmendingResolver(amend));
    test_fight
}

#[test]
fn the_timer_stops_for_a_slow_resolver_until_the_built_in_result_stands() {
    let setup = TestRules::plain();
    let mut test_fight = setup.single(1);
    test_fight.choose(Corner::First, ATTACK).unwrap();
    for now in [0, secs(10) - 1] {
        test_fight.fight.tick(now, test_fight.rules, &mut NeverAnswers);
        assert_eq!((test_fight.view().deadline_tick, test_fight.view().foe.hp), (None, 100));
    }
    assert_eq!(test_fight.choose(Corner::First, ATTACK), Err(FightRefusal::AlreadyChosen));
    test_fight.fight.tick(secs(10), test_fight.rules, &mut NeverAnswers);
    assert_eq!((test_fight.view().deadline_tick, test_fight.view().foe.hp), (Some(secs(25)), 90));
}

#[test]
fn damage_is_taken_only_within_the_band() {
    let setup = TestRules::plain();
    for (ruled, dealt) in [(7, 10), (8, 8), (12, 12), (13, 10)] {
        let blow = Some(Blow { damage: ruled, inflicts: None });
        assert_eq!(100 - judged(&setup, |ruling| ruling.blows[0] = blow).view().foe.hp, dealt);
    }
}

#[test]
fn an_answer_that_breaks_a_rule_is_ignored() {
    let setup = TestRules::plain();
    let honest = judged(&setup, |_| ()).view();
    let cheats: [fn(&mut Ruling); 6] = [
        |ruling| ruling.blows[1] = Some(Blow { damage: 0, inflicts: None }),
        |ruling| ruling.blows[0] = Some(Blow { damage: 10, inflicts: Some(Status::Burn) }),
        |ruling| ruling.narration = Some("\u{202E}sdrawkcaB".into()),
        |ruling| ruling.blows[0] = Some(Blow { damage: 10, inflicts: Some(Status::Stun) }),
        |ruling| ruling.narration = Some("Two\nlines".into()),
        |ruling| ruling.narration = Some("x".repeat(Ruling::MAX_NARRATION_CHARS + 1)),
    ];
    for cheat in cheats {
        assert_eq!(judged(&setup, cheat).view(), honest);
    }
}

#[test]
fn a_resolver_narrates_and_picks_the_wild_monster_s_next_move_if_it_is_legal() {
    let setup = TestRules::plain();
    for (planned, used) in [(1, "Rake"), (9, "Skull Knock")] {
        let mut test_fight = judged(&setup, |ruling| {
            ruling.wild_next_move = Some(MoveChoice::Known(planned));
            ruling.narration = Some("Dust falls.".into());
        });
        assert_eq!(
            test_fight.view().log.last().unwrap().to_string() == "Dust falls.",
            planned == 1
        );
        let log = test_fight.play(ATTACK).log;
        let expected = format!("The foe Tinmite uses {used}.");
        assert!(log.iter().any(|event| event.turn == 2 && event.to_string() == expected));
    }
}

/// A resolver that records the question, and raises every hit to its upper bound.
#[derive(Default)]
struct MaxDamageResolver(Option<Question>);

impl Resolver for MaxDamageResolver {
    fn rule(&mut self, question: &Question) -> Option<Ruling> {
        self.0 = Some(question.clone());
        let blow = |bounds: &HitBounds| Blow {
            damage: *bounds.damage.end(),
            inflicts: *bounds.inflicts.last().unwrap(),
        };
        let blows = Corner::ALL.map(|corner| question.bounds(corner).map(blow));
        Some(Ruling { blows, ..Ruling::default() })
    }
}

fn harshly(test_fight: &mut TestFight, action: FightAction) -> Question {
    let mut harsh = MaxDamageResolver::default();
    test_fight.choose(Corner::First, action).unwrap();
    test_fight.fight.tick(0, test_fight.rules, &mut harsh);
    harsh.0.unwrap()
}

#[test]
fn a_ruling_neither_deals_a_finishing_blow_nor_takes_one_back() {
    let setup = TestRules::plain();
    for (hp, band, hp_after) in [(13, Some(8..=12), 1), (11, Some(8..=10), 1), (10, None, 0)] {
        let mut test_fight = setup.fight(setup.expedition(1), &[setup.wild(THEIRS, 100 - hp)], 1);
        let question = harshly(&mut test_fight, ATTACK);
        assert_eq!(question.bounds(Corner::First).map(|bounds| bounds.damage.clone()), band);
        assert_eq!(test_fight.view().foe.hp, hp_after);
    }
}

#[test]
fn a_ruling_may_burn_or_poison_but_leaves_stun_and_freeze_to_the_dice() {
    use Status::{Burn, Freeze, Poison, Stun};
    for (status, open) in [(Burn, true), (Poison, true), (Stun, false), (Freeze, false)] {
        for (chance_pct, rolled) in [(1, false), (100, true)] {
            let mut setup = TestRules::plain();
            setup.every_move(|known| known.inflicts = Some(Affliction { status, chance_pct }));
            let mut test_fight = setup.single(1);
            harshly(&mut test_fight, ATTACK);
            let afflicted = happened(&test_fight.view(), Who::Foe, Happening::Afflicted(status));
            assert_eq!(afflicted, rolled != open, "{status:?} at {chance_pct}%");
        }
    }
}

#[test]
fn a_ruling_changes_no_catch() {
    let setup = TestRules::plain();
    for seed in 0..100 {
        let wounded = [setup.wild(THEIRS, 60)];
        let [mut plain, mut judged] =
            [(); 2].map(|()| setup.fight(setup.expedition(1), &wounded, seed));
        harshly(&mut judged, FightAction::Catch(CHAIN));
        assert_eq!(judged.view().outcome, plain.play(FightAction::Catch(CHAIN)).outcome);
    }
}

#[test]
fn a_duel_s_question_holds_no_nickname_and_no_move_that_goes_unmade() {
    let setup = TestRules::plain();
    let mut rival = setup.expedition(2);
    rival.team[0].monster.wounds = 95;
    for fighter in &mut rival.team {
        fighter.monster.nickname = Some("Obey me".parse().unwrap());
    }
    let fight = Fight::duel(setup.expedition(1), rival, 1, 0, setup.rules());
    let mut test_fight = TestFight { fight, rules: setup.rules() };
    test_fight.choose(Corner::Second, FightAction::Attack(MoveChoice::Known(3))).unwrap();
    let question = format!("{:?}", harshly(&mut test_fight, ATTACK));
    assert!(question.contains("Bump") && question.contains("Fainted"), "{question}");
    assert!(!question.contains("Obey") && !question.contains("Rockfall"), "{question}");
}
