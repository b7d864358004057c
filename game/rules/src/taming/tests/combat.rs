//! Tests of turns, damage and statuses.

use super::*;
use crate::units::secs;

#[test]
fn the_opening_decides_the_first_turn_and_speed_the_rest() {
    use Who::{Foe, You};
    for (opening, speed, first, later) in [
        (Opening::Thrown, 19, [You, Foe], [Foe, You]),
        (Opening::WalkedInto, 21, [Foe, You], [You, Foe]),
    ] {
        let mut setup = TestRules::plain();
        setup.species(OURS).stats.speed = flat(speed);
        let rules = setup.rules();
        let fight =
            Fight::wild(setup.expedition(1), &[setup.wild(THEIRS, 0)], opening, 1, 0, rules);
        let mut test_fight = TestFight { fight, rules };
        assert_eq!(attackers(&test_fight.play(ATTACK), 1), first);
        assert_eq!(attackers(&test_fight.play(ATTACK), 2), later);
    }
}

#[test]
fn damage_follows_the_formula() {
    use Element::*;
    // The damage is 0.5 × 30 × 60 / 50 = 18 before the element's multiplier.
    let damage = |used: Element, against: Element, kind: MoveKind, defence: u16| {
        let mut setup = TestRules::plain();
        setup.every_move(|known| (known.element, known.kind) = (used, kind));
        setup.species(OURS).stats.power = flat(30);
        setup.species(THEIRS).element = against;
        setup.species(THEIRS).stats.defence = flat(defence);
        let mut test_fight = setup.single(1);
        let shown = test_fight.view().moves[0].damage;
        assert_eq!(100 - test_fight.play(ATTACK).foe.hp, shown);
        shown
    };
    for (strong, weak) in [(Fire, Nature), (Nature, Water), (Water, Fire)] {
        assert_eq!(damage(strong, weak, MoveKind::Power, 20), 23);
        assert_eq!(damage(weak, strong, MoveKind::Power, 20), 12);
        assert_eq!(damage(strong, strong, MoveKind::Power, 20), 18);
    }
    assert_eq!(damage(Dark, Light, MoveKind::Power, 20), 21);
    assert_eq!(damage(Light, Dark, MoveKind::Power, 20), 21);
    assert_eq!(damage(Neutral, Fire, MoveKind::Strength, 20), 10);
    assert_eq!(damage(Neutral, Fire, MoveKind::Strength, 1000), 1);
}

#[test]
fn luck_sets_critical_hits_up_to_a_quarter_and_accuracy_sets_misses() {
    let mut setup = TestRules::plain();
    for (luck, pct) in [(20, 10), (1000, 25)] {
        setup.species(OURS).stats.luck = flat(luck);
        assert_frequency(pct, |seed| setup.single(seed).play(ATTACK).foe.hp == 85);
    }
    setup.every_move(|known| known.accuracy_pct = 80);
    assert_frequency(20, |seed| setup.single(seed).play(ATTACK).foe.hp == 100);
}

#[test]
fn energy_runs_out_leaves_a_free_move_and_half_returns_with_the_next_fight() {
    let setup = TestRules::plain();
    let mut test_fight = setup.single(1);
    let last_resort = FightAction::Attack(MoveChoice::LastResort);
    for _ in 0..4 {
        assert_eq!(test_fight.choose(Corner::First, last_resort), Err(FightRefusal::NoSuchMove));
        test_fight.play(ATTACK);
    }
    assert_eq!(test_fight.choose(Corner::First, ATTACK), Err(FightRefusal::NotEnoughEnergy));
    assert_eq!(test_fight.view().sensible_attack(), last_resort);
    assert_eq!(test_fight.play(last_resort).foe.hp, 100 - 40 - 6);

    let next = setup.fight(test_fight.expedition().clone(), &[setup.wild(THEIRS, 0)], 1).view();
    assert_eq!((next.team[0].energy, next.team[0].hp()), (10, 54));
}

fn table_inflicting(status: Status) -> TestRules {
    let mut setup = TestRules::plain();
    setup.content.moves[0].inflicts = Some(Affliction { status, chance_pct: 100 });
    setup.species(THEIRS).moves = ["rake"; 4].map(Key::from);
    setup
}

#[test]
fn burn_and_poison_cost_health_and_wear_off() {
    for (status, toll) in [(Status::Burn, 5), (Status::Poison, 3), (Status::Freeze, 0)] {
        let setup = table_inflicting(status);
        assert_eq!(setup.single(1).play(ATTACK).foe.hp, 90 - toll);
        assert_frequency(25, |seed| setup.single(seed).play(ATTACK).foe.status.is_none());
    }
}

#[test]
fn freeze_sometimes_costs_the_attack_and_stun_does_once() {
    let setup = table_inflicting(Status::Freeze);
    assert_frequency(30, |seed| setup.single(seed).play(ATTACK).team[0].hp() == 100);

    let setup = table_inflicting(Status::Stun);
    let mut test_fight = setup.single(1);
    assert_eq!(attackers(&test_fight.play(ATTACK), 1), [Who::You]);
    assert_eq!(attackers(&test_fight.play(FightAction::Attack(MoveChoice::Known(1))), 2).len(), 2);
}

#[test]
fn a_monster_has_one_status_and_it_ends_with_the_fight() {
    let mut setup = table_inflicting(Status::Burn);
    setup.tuning.taming.combat.wear_off_pct = 0;
    setup.content.moves[1].inflicts = Some(Affliction { status: Status::Poison, chance_pct: 100 });
    let mut test_fight = setup.single(1);
    test_fight.play(ATTACK);
    let view = test_fight.play(FightAction::Attack(MoveChoice::Known(1)));
    assert_eq!((view.foe.status, view.team[0].status), (Some(Status::Burn), Some(Status::Poison)));
    test_fight.fight.forfeit(Corner::First, test_fight.rules);
    assert_eq!(test_fight.expedition().team[0].status, None);
}

#[test]
fn fleeing_depends_on_speed_improves_with_tries_and_costs_the_turn() {
    let mut setup = TestRules::plain();
    for (speed, pct) in [(1, 40u8), (20, 60), (25, 75), (99, 90)] {
        setup.species(OURS).stats.speed = flat(speed);
        assert_eq!(setup.single(1).view().flee_odds, Odds::from_pct(pct));
        let flees =
            |seed| setup.single(seed).play(FightAction::Flee).outcome == Some(FightOutcome::Fled);
        assert_frequency(pct.into(), flees);
    }
    setup.species(OURS).stats.speed = flat(1);
    let mut tries = (0..).map(|seed| setup.single(seed).play(FightAction::Flee));
    let failed = tries.find(|view| view.outcome.is_none()).unwrap();
    assert_eq!((failed.flee_odds, failed.team[0].hp()), (Odds::from_pct(50u8), 90));
}

#[test]
fn the_monster_swapped_in_takes_the_blow() {
    let setup = TestRules::plain();
    let mut test_fight = setup.fight(setup.expedition(2), &[setup.wild(THEIRS, 0)], 1);
    for place in [0, 2] {
        assert_eq!(
            test_fight.choose(Corner::First, FightAction::Swap(place)),
            Err(FightRefusal::CannotSwap)
        );
    }
    let view = test_fight.play(FightAction::Swap(1));
    assert_eq!((view.active, view.team[0].hp(), view.team[1].hp()), (1, 100, 90));
}

#[test]
fn the_next_monster_steps_up_without_the_fainted_one_s_attack_until_none_is_left() {
    let setup = TestRules::plain();
    let mut player = setup.expedition(2);
    player.team.iter_mut().for_each(|fighter| fighter.monster.wounds = 99);
    let rules = setup.rules();
    let fight = Fight::wild(player, &[setup.wild(THEIRS, 0)], Opening::WalkedInto, 1, 0, rules);
    let mut test_fight = TestFight { fight, rules };
    let view = test_fight.play(ATTACK);
    assert_eq!((view.active, view.foe.hp, view.outcome), (1, 100, None));
    assert_eq!(
        test_fight.play(FightAction::Attack(MoveChoice::Known(1))).outcome,
        Some(FightOutcome::Wiped)
    );
    assert!(test_fight.fight.survivors()[0].is_some());
}

#[test]
fn gathered_monsters_come_in_turn_and_each_win_pays() {
    let setup = TestRules::plain();
    let weak = Wild { level: 8, ..setup.wild(THEIRS, 95) };
    let mut test_fight = setup.fight(setup.expedition(1), &[weak, setup.wild("dripfin", 0)], 1);
    let view = test_fight.play(ATTACK);
    let log: Vec<_> = view.log.iter().map(FightEvent::to_string).collect();
    assert_eq!(
        log,
        [
            "The foe Tinmite (level 8) steps up.",
            "Your Pebblepup (level 1) steps up.",
            "Your Pebblepup uses Bump.",
            "The foe Tinmite loses 5 HP.",
            "The foe Tinmite faints.",
            "Your Pebblepup gains 131 XP. You found 30 gold and 4 essence.",
            "Your Pebblepup reaches level 2!",
            "The foe Dripfin (level 1) steps up.",
        ]
    );
    test_fight.play(ATTACK);
    assert_eq!(test_fight.fight.survivors(), [None, Some(setup.wild("dripfin", 10))]);
    assert_eq!(test_fight.expedition().loot, Purse { gold: 30, essence: 4 });
}

#[test]
fn after_fifteen_seconds_the_best_attack_is_chosen() {
    let mut setup = TestRules::plain();
    setup.content.moves[1].force = 100;
    let mut test_fight = setup.single(1);
    test_fight.fight.tick(secs(15) - 1, test_fight.rules, &mut BuiltIn);
    assert_eq!(test_fight.view().turn, 1);
    test_fight.fight.tick(secs(15), test_fight.rules, &mut BuiltIn);
    let view = test_fight.view();
    assert_eq!((view.turn, view.foe.hp, view.deadline_tick), (2, 80, Some(secs(30))));
    assert_eq!(view.team[0].hp(), 80, "the wild monster picks its best move too");
}

#[test]
fn a_repeated_or_early_choice_is_refused() {
    let setup = TestRules::plain();
    let TestFight { mut fight, rules } = setup.single(1);
    assert_eq!(fight.choose(Corner::First, 2, ATTACK, rules), Err(FightRefusal::WrongTurn));
    assert_eq!(fight.choose(Corner::First, 1, ATTACK, rules), Ok(()));
    assert_eq!(
        fight.choose(Corner::First, 1, FightAction::Flee, rules),
        Err(FightRefusal::AlreadyChosen)
    );
    fight.tick(0, rules, &mut BuiltIn);
    assert_eq!(fight.choose(Corner::First, 1, ATTACK, rules), Err(FightRefusal::WrongTurn));
    fight.forfeit(Corner::First, rules);
    assert_eq!(fight.choose(Corner::First, 2, ATTACK, rules), Err(FightRefusal::Over));
}
