//! Moves that do more than damage, traits, guardians, and who steps up.

use super::*;

const SPECIAL: FightAction = FightAction::Attack(MoveChoice::Known(1));

/// Our second move has this effect. The foe has only plain blows, of 10.
fn with_effect(effect: MoveEffect) -> Table {
    let mut table = Table::plain();
    table.species(OURS).moves = ["bump", "brace", "bump", "bump"].map(Key::from);
    table.species(THEIRS).moves = ["bump"; 4].map(Key::from);
    table.tuning.taming.combat.energy_restored_pct = 0;
    table.every_move(|known| {
        known.energy = 1;
        if known.key.0 == "brace" {
            known.effect = Some(effect);
            known.force = if effect.strikes() { 50 } else { 0 };
        }
    });
    table
}

/// Ours, and then the foe's.
fn health(view: &FightView) -> [u16; 2] {
    [view.fighter().unwrap().hp(), view.foe.hp]
}

fn health_after(table: &Table, actions: &[FightAction]) -> [u16; 2] {
    let mut bout = table.single(1);
    health(&actions.iter().map(|&action| bout.play(action)).last().unwrap())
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
        let mut table = with_effect(effect);
        table.species(THEIRS).stats.speed = flat(30);
        assert_eq!(health_after(&table, &[ATTACK, SPECIAL, ATTACK]), wanted, "{effect:?}");
    }
}

#[test]
fn a_quick_move_goes_first_but_never_on_the_opening_turn() {
    let mut table = with_effect(MoveEffect::Quick);
    table.species(THEIRS).stats.speed = flat(30);
    let rules = table.rules();
    let wilds = [table.wild(THEIRS, 0)];
    let fight = Fight::wild(table.expedition(1), &wilds, Opening::WalkedInto, 1, 0, rules);
    let mut bout = Bout { fight, rules };
    let firsts = [SPECIAL, SPECIAL, ATTACK]
        .map(|action| attackers(&bout.play(action), bout.fight.turn() - 1)[0]);
    assert_eq!(firsts, [Who::Foe, Who::You, Who::Foe]);
}

#[test]
fn a_charge_is_seen_coming_and_is_the_only_move_until_it_lands() {
    let table = with_effect(MoveEffect::Charge);
    let mut bout = table.single(1);
    let view = bout.play(SPECIAL);
    assert!(view.foe.hp == 100 && view.fighter().unwrap().modifiers.winding_up.is_some());
    assert_eq!(bout.choose(Corner::First, ATTACK), Err(FightRefusal::WindingUp));
    let view = bout.play(SPECIAL);
    assert_eq!((view.foe.hp, view.fighter().unwrap().energy), (90, 19));
}

#[test]
fn a_guard_cannot_follow_a_guard_and_a_heal_comes_once() {
    let refusals = [
        (MoveEffect::Guard, FightRefusal::JustGuarded),
        (MoveEffect::Heal, FightRefusal::AlreadyHealed),
    ];
    for (effect, refusal) in refusals {
        let table = with_effect(effect);
        let mut bout = table.single(1);
        bout.play(SPECIAL);
        assert_eq!(bout.choose(Corner::First, SPECIAL), Err(refusal));
        bout.play(ATTACK);
        assert_eq!(bout.choose(Corner::First, SPECIAL).is_ok(), effect == MoveEffect::Guard);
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
    ];
    for (innate, wounds, wanted) in cases {
        let mut table = with_effect(MoveEffect::Quick);
        table.species(THEIRS).innate = innate;
        let mut bout = table.fight(table.expedition(1), &[table.wild(THEIRS, wounds)], 1);
        let [.., view] = [ATTACK; 3].map(|action| bout.play(action));
        assert_eq!(health(&view), wanted, "{innate:?}");
    }
}

#[test]
fn the_tamer_chooses_who_steps_up_and_loses_no_turn() {
    let table = with_effect(MoveEffect::Quick);
    let mut team = table.expedition(3);
    team.team[0].monster.wounds = 95;
    let mut bout = table.fight(team, &[table.wild(THEIRS, 0)], 1);
    assert_eq!(bout.play(ATTACK).steps_up, Some(Who::You));
    assert_eq!(bout.choose(Corner::First, ATTACK), Err(FightRefusal::NobodyOut));
    let view = bout.play(FightAction::Swap(2));
    assert_eq!((view.active, view.turn, view.steps_up, health(&view)), (2, 2, None, [100, 90]));
}

#[test]
fn a_guardian_is_named_and_large_cannot_be_caught_and_is_whole_for_the_next() {
    let table = Table::plain();
    let guardian = Wild::guardian(0, 1, &table.content).unwrap();
    let mut bout = table.fight(table.expedition(1), &[guardian], 1);
    let view = bout.play(ATTACK);
    assert_eq!(
        (&*view.foe.name, view.foe.max_hp, view.foe.innate),
        ("Ashwake", 150, Some(Trait::Undying))
    );
    assert_eq!(bout.choose(Corner::First, FightAction::Catch(CHAIN)), Err(FightRefusal::Guardian));
    assert_eq!(bout.fight.survivors(), [Some(guardian)]);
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
    assert!(foresight::planner_wins(20, 1, Table::built_in().rules()) >= 14);
    assert!(foresight::planner_wins(20, 1, Table::plain().rules()) < 14);
}

#[test]
fn a_foe_with_one_point_left_is_struck_and_not_guarded_against() {
    let table = Table::built_in();
    let wounds = table.content.species_of(&THEIRS.into()).stats.health.at(1) - 1;
    let view = table.fight(table.expedition(1), &[table.wild(THEIRS, wounds)], 1).view();
    let FightAction::Attack(choice) = view.sensible_attack() else { panic!("it is no attack") };
    assert!(view.moves.iter().any(|option| option.choice == choice && option.damage > 0));
}
