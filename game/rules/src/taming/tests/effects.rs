//! Tests of move effects, traits, guardians, and which monster replaces a fallen one.

use super::*;

const SPECIAL: FightAction = FightAction::Attack(MoveChoice::Known(1));

/// Rules in which the player's second move has this effect. The foe has only plain attacks, which
/// hit for 10.
fn with_effect(effect: MoveEffect) -> TestRules {
    let mut setup = TestRules::plain();
    setup.species(OURS).moves = ["bump", "brace", "bump", "bump"].map(Key::from);
    setup.species(THEIRS).moves = ["bump"; 4].map(Key::from);
    setup.tuning.taming.combat.energy_restored_pct = 0;
    setup.every_move(|known| {
        known.energy = 1;
        if known.key.0 == "brace" {
            known.effect = Some(effect);
            known.force = if effect.strikes() { 50 } else { 0 };
        }
    });
    setup
}

/// The health of the player's monster, and then of the foe.
fn health(view: &FightView) -> [u16; 2] {
    [view.fighter().unwrap().hp(), view.foe.hp]
}

fn health_after(setup: &TestRules, actions: &[FightAction]) -> [u16; 2] {
    let mut test_fight = setup.single(1);
    health(&actions.iter().map(|&action| test_fight.play(action)).last().unwrap())
}

#[test]
fn each_effect_does_what_its_card_says() {
    use MoveEffect::*;
    let cases = [
        (Guard, [78, 80]),
        (Heal, [90, 80]),
        (Drain, [75, 70]),
        (Rally, [70, 74]),
        (Harden, [72, 70]),
        (Weaken, [73, 70]),
        (Expose, [70, 68]),
        (Quick, [70, 70]),
    ];
    for (effect, wanted) in cases {
        let mut setup = with_effect(effect);
        setup.species(THEIRS).stats.speed = flat(30);
        assert_eq!(health_after(&setup, &[ATTACK, SPECIAL, ATTACK]), wanted, "{effect:?}");
    }
}

#[test]
fn a_quick_move_goes_first_but_never_on_the_opening_turn() {
    let mut setup = with_effect(MoveEffect::Quick);
    setup.species(THEIRS).stats.speed = flat(30);
    let rules = setup.rules();
    let wilds = [setup.wild(THEIRS, 0)];
    let fight = Fight::wild(setup.expedition(1), &wilds, Opening::WalkedInto, 1, 0, rules);
    let mut test_fight = TestFight { fight, rules };
    let firsts = [SPECIAL, SPECIAL, ATTACK]
        .map(|action| attackers(&test_fight.play(action), test_fight.fight.turn() - 1)[0]);
    assert_eq!(firsts, [Who::Foe, Who::You, Who::Foe]);
}

#[test]
fn a_charge_is_seen_coming_and_is_the_only_move_until_it_lands() {
    let setup = with_effect(MoveEffect::Charge);
    let mut test_fight = setup.single(1);
    let view = test_fight.play(SPECIAL);
    assert!(view.foe.hp == 100 && view.fighter().unwrap().modifiers.winding_up.is_some());
    assert_eq!(test_fight.choose(Corner::First, ATTACK), Err(FightRefusal::WindingUp));
    let view = test_fight.play(SPECIAL);
    assert_eq!((view.foe.hp, view.fighter().unwrap().energy), (90, 19));
}

#[test]
fn a_guard_cannot_follow_a_guard_and_a_heal_comes_once() {
    let refusals = [
        (MoveEffect::Guard, FightRefusal::JustGuarded),
        (MoveEffect::Heal, FightRefusal::AlreadyHealed),
    ];
    for (effect, refusal) in refusals {
        let setup = with_effect(effect);
        let mut test_fight = setup.single(1);
        test_fight.play(SPECIAL);
        assert_eq!(test_fight.choose(Corner::First, SPECIAL), Err(refusal));
        test_fight.play(ATTACK);
        assert_eq!(test_fight.choose(Corner::First, SPECIAL).is_ok(), effect == MoveEffect::Guard);
    }
}

#[test]
fn each_trait_of_the_foe_shows_in_three_plain_turns() {
    use Trait::*;
    let cases = [
        (None, 0, [70, 70]),
        (Some(Fierce), 50, [64, 20]),
        (Some(Thorny), 0, [64, 70]),
        (Some(Mending), 0, [70, 79]),
        (Some(Armoured), 0, [70, 73]),
        (Some(Stubborn), 70, [70, 1]),
        (Some(Undying), 70, [70, 35]),
        (Some(Tidal), 0, [70, 85]),
        (Some(Barked), 0, [70, 78]),
        (Some(Wrathful), 0, [64, 70]),
        (Some(Shifting), 0, [70, 80]),
    ];
    for (innate, wounds, wanted) in cases {
        let mut setup = with_effect(MoveEffect::Quick);
        setup.species(THEIRS).innate = innate;
        let mut test_fight = setup.fight(setup.expedition(1), &[setup.wild(THEIRS, wounds)], 1);
        let [.., view] = [ATTACK; 3].map(|action| test_fight.play(action));
        assert_eq!(health(&view), wanted, "{innate:?}");
    }
}

#[test]
fn a_shifting_monster_resists_only_the_element_that_last_hit_it() {
    let mut setup = TestRules::plain();
    setup.species(THEIRS).innate = Some(Trait::Shifting);
    setup.species(OURS).moves[1] = "coal-bite".into();
    let fire = FightAction::Attack(MoveChoice::Known(1));
    let mut test_fight = setup.single(1);
    let foe_hp = [ATTACK, fire, fire, ATTACK].map(|action| test_fight.play(action).foe.hp);
    assert_eq!(foe_hp, [90, 80, 75, 65]);
}

#[test]
fn the_tamer_chooses_who_steps_up_and_loses_no_turn() {
    let setup = with_effect(MoveEffect::Quick);
    let mut team = setup.expedition(3);
    team.team[0].monster.wounds = 95;
    let mut test_fight = setup.fight(team, &[setup.wild(THEIRS, 0)], 1);
    assert_eq!(test_fight.play(ATTACK).steps_up, Some(Who::You));
    assert_eq!(test_fight.choose(Corner::First, ATTACK), Err(FightRefusal::NobodyOut));
    let view = test_fight.play(FightAction::Swap(2));
    assert_eq!((view.active, view.turn, view.steps_up, health(&view)), (2, 2, None, [100, 90]));
}

#[test]
fn a_guardian_is_named_and_large_cannot_be_caught_and_is_whole_for_the_next() {
    let setup = TestRules::plain();
    let guardian = Wild::guardian(0, 1, &setup.content).unwrap();
    let mut test_fight = setup.fight(setup.expedition(1), &[guardian], 1);
    let view = test_fight.play(ATTACK);
    assert_eq!(
        (&*view.foe.name, view.foe.max_hp, view.foe.innate),
        ("Ashwake", 150, Some(Trait::Undying))
    );
    assert_eq!(
        test_fight.choose(Corner::First, FightAction::Catch(CHAIN)),
        Err(FightRefusal::Guardian)
    );
    assert_eq!(test_fight.fight.survivors(), [Some(guardian)]);
}

#[test]
fn every_species_has_a_trait_every_kind_of_move_is_known_and_each_trick_is_one_guardians() {
    assert!(
        CONTENT.species.iter().all(|species| species
            .innate
            .is_some_and(|innate| Trait::OF_SPECIES.contains(&innate)))
    );
    let known = Vec::from_iter(
        CONTENT
            .species
            .iter()
            .flat_map(|species| &species.moves)
            .map(|key| CONTENT.move_of(key).effect),
    );
    assert!(MoveEffect::ALL.iter().all(|&effect| known.contains(&Some(effect))));
    for guardian in &CONTENT.guardians {
        assert_eq!(
            CONTENT.guardians.iter().filter(|other| other.trick == guardian.trick).count(),
            1
        );
    }
}

#[test]
fn thinking_ahead_wins_and_is_worth_nothing_where_all_moves_are_alike() {
    assert!(foresight::planner_wins(20, 1, TestRules::built_in().rules()) >= 14);
    assert!(foresight::planner_wins(20, 1, TestRules::plain().rules()) < 14);
}

#[test]
fn a_foe_with_one_point_left_is_struck_and_not_guarded_against() {
    let setup = TestRules::built_in();
    let wounds = setup.content.species_of(&THEIRS.into()).stats.health.at(1) - 1;
    let view = setup.fight(setup.expedition(1), &[setup.wild(THEIRS, wounds)], 1).view();
    let FightAction::Attack(choice) = view.sensible_attack() else { panic!("it is no attack") };
    assert!(view.moves.iter().any(|option| option.choice == choice && option.damage > 0));
}
