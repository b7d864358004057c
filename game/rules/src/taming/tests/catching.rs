//! Tests of catching monsters.

use super::*;

const CATCH: FightAction = FightAction::Catch(CHAIN);

fn test_fight<'a>(setup: &'a TestRules, profile: &Profile, wild: Wild, seed: u64) -> TestFight<'a> {
    setup.fight(Expedition::begin(profile, setup.rules()), &[wild], seed)
}

fn odds(setup: &TestRules, chain: &str, species: &str, hp: u16) -> Result<Odds, FightRefusal> {
    test_fight(setup, &setup.profile(1, 0, chain), setup.wild(species, 100 - hp), 1).view().catches
        [0]
    .odds
}

#[test]
fn the_chance_steps_at_each_quarter_of_health() {
    let setup = TestRules::plain();
    for (hp, pct) in
        [(100, 5u8), (75, 5), (74, 20), (50, 20), (49, 40), (25, 40), (24, 70), (1, 70)]
    {
        assert_eq!(odds(&setup, "iron", THEIRS, hp), Ok(Odds::from_pct(pct)), "at {hp} HP");
    }
}

#[test]
fn the_chain_multiplies_the_chance_up_to_the_cap() {
    let setup = TestRules::plain();
    for (chain, hp, shown) in [
        ("twine", 24, "35%"),
        ("copper", 100, "3.75%"),
        ("copper", 24, "52.5%"),
        ("starmetal", 24, "95%"),
        ("oath", 25, "40%"),
        ("oath", 24, "100%"),
    ] {
        assert_eq!(odds(&setup, chain, THEIRS, hp).unwrap().to_string(), shown);
    }
}

#[test]
fn a_status_adds_to_the_chance_before_the_chain() {
    let mut setup = TestRules::plain();
    setup.tuning.taming.combat.wear_off_pct = 0;
    setup.every_move(|known| {
        known.inflicts = Some(Affliction { status: Status::Poison, chance_pct: 100 })
    });
    let view =
        test_fight(&setup, &setup.profile(1, 0, "twine"), setup.wild(THEIRS, 0), 1).play(ATTACK);
    assert_eq!(view.catches[0].odds, Ok(Odds::from_pct(10u8)));
}

#[test]
fn each_badge_lets_a_tamer_catch_stronger_monsters() {
    let setup = TestRules::plain();
    let refusal = |badges, level| {
        let mut profile = setup.profile(1, 0, "twine");
        let beaten = setup.content.guardians.iter().take(badges);
        profile.journal.badges = beaten.map(|guardian| guardian.key.clone()).collect();
        let wild = Wild { level, ..setup.wild(THEIRS, 0) };
        test_fight(&setup, &profile, wild, 1).view().catches[0].odds.err()
    };
    let catch = &setup.tuning.taming.catch;
    for badges in [0, 2] {
        let highest = catch.highest_level + badges * catch.levels_per_badge;
        assert_eq!(refusal(badges.into(), highest), None);
        assert_eq!(refusal(badges.into(), highest + 1), Some(FightRefusal::TooStrong));
    }
}

#[test]
fn a_monster_too_rare_for_the_chain_cannot_be_tried() {
    let setup = TestRules::plain();
    assert!(odds(&setup, "twine", "flarefox", 1).is_ok());
    assert_eq!(odds(&setup, "twine", "gongram", 1), Err(FightRefusal::TooRare));
}

#[test]
fn catches_come_as_often_as_shown_and_only_they_spend_a_charge() {
    let setup = TestRules::plain();
    assert_frequency(40, |seed| {
        let mut test_fight = setup.fight(setup.expedition(1), &[setup.wild(THEIRS, 60)], seed);
        let caught = happened(&test_fight.play(CATCH), Who::Foe, Happening::Caught(Shelter::Team));
        assert_eq!(test_fight.expedition().chains[0].chain.charges, 3 - u8::from(caught));
        caught
    });
}

#[test]
fn a_catch_goes_to_the_team_then_the_vault_and_is_refused_when_both_are_full() {
    let setup = TestRules::plain();
    let start = |team, vault| {
        test_fight(&setup, &setup.profile(team, vault, "oath"), setup.wild(THEIRS, 99), 1)
    };

    let mut room = start(3, 100);
    let view = room.play(CATCH);
    assert_eq!((view.outcome, view.team[3].hp()), (Some(FightOutcome::Won), 50));
    assert_eq!((view.team[0].monster.xp, room.fight.survivors()), (45, vec![None]));
    assert_eq!(room.expedition().chains, [], "a chain with no charge left is gone");

    let mut last_place = start(4, 99);
    last_place.play(CATCH);
    assert_eq!(last_place.expedition().satchel.len(), 1);
    assert_eq!(last_place.expedition().shelter_for_catch(setup.rules()), None);

    let mut full = start(4, 100);
    assert_eq!(full.view().catches[0].odds, Err(FightRefusal::NoRoom));
    assert_eq!(full.choose(Corner::First, CATCH), Err(FightRefusal::NoRoom));
}

#[test]
fn throws_run_out_and_the_hand_moves_on_but_the_homing_chain_lasts() {
    let setup = TestRules::plain();
    let rules = setup.rules();
    let mut player = Expedition::begin(&setup.profile(1, 0, "twine"), rules);
    let throw = |player: &mut Expedition| player.spend_throw(rules).map(|kind| kind.key.as_str());
    assert_eq!(
        [(); 4].map(|()| throw(&mut player)),
        [Some("twine"), Some("twine"), Some("twine"), None]
    );

    for key in ["copper", "homing"] {
        assert!(player.find_chain(rules.content.chain_of(&key.into()), rules));
    }
    assert_eq!(throw(&mut player), Some("copper"));
    player.next_chain();
    assert!((0..50).all(|_| throw(&mut player) == Some("homing")));
    player.next_chain();
    assert_eq!(throw(&mut player), Some("copper"));
}

#[test]
fn a_careful_player_weakens_then_catches_and_flees_the_hopeless() {
    let setup = TestRules::plain();
    let advice = |wild| setup.fight(setup.expedition(4), &[wild], 1).view().sensible_action();
    assert!(matches!(advice(setup.wild(THEIRS, 0)), FightAction::Attack(_)));
    assert_eq!(advice(setup.wild(THEIRS, 80)), CATCH);
    assert_eq!(advice(Wild { level: 20, ..setup.wild(THEIRS, 0) }), FightAction::Flee);
}
