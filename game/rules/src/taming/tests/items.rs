//! Tests of the satchel, the bag, the stash and charms.

use super::*;

/// Plain rules with one item of each of these effects, and no others.
fn with_items(effects: &[(&str, ItemEffect)]) -> TestRules {
    let mut setup = TestRules::plain();
    let model = setup.content.items[0].clone();
    let item = |&(key, effect): &(&str, _)| ItemKind {
        key: key.into(),
        effect,
        gold: Some(10),
        badges: 0,
        ..model.clone()
    };
    setup.content.items = effects.iter().map(item).collect();
    setup
}

const SALVE: (&str, ItemEffect) = ("salve", ItemEffect::Heal { hp_pct: 50 });
const SALT: (&str, ItemEffect) = ("salt", ItemEffect::Revive { hp_pct: 25 });
const STONE: (&str, ItemEffect) = ("stone", ItemEffect::Material);
const HEART: (&str, ItemEffect) =
    ("heart", ItemEffect::Charm(Charm::Boost { stat: Stat::Health, pct: 20 }));

#[test]
fn a_full_satchel_refuses_a_catch_before_a_charge_is_spent_until_one_is_let_go() {
    let mut setup = TestRules::plain();
    setup.tuning.taming.growth.satchel_size = 1;
    let rules = setup.rules();
    let mut profile = setup.profile(4, 0, "oath");
    profile.chains[0].charges = 2;
    let wilds = [setup.wild(THEIRS, 99); 2];
    let mut test_fight = setup.fight(Expedition::begin(&profile, rules), &wilds, 1);
    test_fight.play(FightAction::Catch(CHAIN));
    let second = test_fight.choose(Corner::First, FightAction::Catch(CHAIN));
    assert_eq!(second, Err(FightRefusal::SatchelFull));

    let mut expedition = test_fight.expedition().clone();
    assert_eq!(expedition.chains[0].chain.charges, 1);
    expedition.free_catch(expedition.satchel[0].id).unwrap();
    assert_eq!(expedition.shelter_for_catch(rules), Some(Shelter::Vault));
}

#[test]
fn the_winner_of_a_duel_takes_the_satchel_as_far_as_their_vault_has_room() {
    let setup = TestRules::plain();
    let rules = setup.rules();
    for (vault, taken) in [(0, 2), (99, 1), (100, 0)] {
        let winner = Expedition::begin(&setup.profile(1, vault, "iron"), rules);
        let mut loser = setup.expedition(1);
        loser.satchel = setup.profile(0, 2, "iron").vault;
        let mut fight = Fight::duel(winner, loser, 1, 0, rules);
        fight.forfeit(Corner::Second, rules);
        let [winner, loser] = Corner::BOTH.map(|corner| fight.expedition(corner).unwrap());
        assert_eq!((winner.catches().count(), loser.satchel.len()), (taken, 2 - taken));
    }
}

#[test]
fn a_remedy_is_spent_only_on_a_monster_that_needs_it() {
    let setup = with_items(&[SALVE, SALT]);
    let rules = setup.rules();
    let mut expedition = setup.expedition(3);
    expedition.bag = vec!["salve".into(), "salt".into()];
    expedition.team[1].monster.wounds = 70;
    expedition.team[2].monster.wounds = 100;
    let [fit, hurt, fainted] = [0, 1, 2].map(|place| Some(expedition.team[place].monster.id));
    for (item, patient) in [("salve", fit), ("salve", fainted), ("salt", hurt)] {
        assert_eq!(expedition.use_item(&item.into(), patient, rules), Err(ItemRefusal::NotNeeded));
    }
    expedition.use_item(&"salve".into(), hurt, rules).unwrap();
    expedition.use_item(&"salt".into(), fainted, rules).unwrap();
    assert_eq!(Vec::from_iter(expedition.team.iter().map(Fighter::hp)), [100, 80, 25]);
    assert_eq!(expedition.use_item(&"salve".into(), hurt, rules), Err(ItemRefusal::NoSuchItem));
}

#[test]
fn the_lead_begins_the_next_fight() {
    let setup = TestRules::plain();
    let mut expedition = setup.expedition(3);
    expedition.team[1].monster.wounds = 100;
    let [_, fainted, last] = [0, 1, 2].map(|place| expedition.team[place].monster.id);
    assert_eq!(expedition.set_lead(fainted), Err(ItemRefusal::Fainted));
    expedition.set_lead(last).unwrap();
    let view = setup.fight(expedition, &[setup.wild(THEIRS, 0)], 1).view();
    assert_eq!(view.fighter().unwrap().monster.id, last);
}

#[test]
fn smoke_makes_an_escape_certain_and_is_spent_only_when_it_is_needed() {
    let setup = with_items(&[("smoke", ItemEffect::Smoke)]);
    assert_frequency(40, |seed| {
        let mut expedition = setup.expedition(1);
        expedition.bag.push("smoke".into());
        let mut test_fight = setup.fight(expedition, &[setup.wild(THEIRS, 0)], seed);
        assert_eq!(test_fight.view().flee_odds, Odds::CERTAIN);
        assert_eq!(test_fight.play(FightAction::Flee).outcome, Some(FightOutcome::Fled));
        test_fight.expedition().bag.is_empty()
    });
}

#[test]
fn each_kind_of_charm_does_what_it_says() {
    let element = Element::Neutral;
    let setup = with_items(&[
        HEART,
        ("attune", ItemEffect::Charm(Charm::Attune { element, pct: 50 })),
        ("ward", ItemEffect::Charm(Charm::Ward { element, pct: 50 })),
        ("study", ItemEffect::Charm(Charm::Study { pct: 100 })),
    ]);
    let after_a_turn = |charm: &str, foe_wounds| {
        let mut profile = setup.profile(1, 0, "iron");
        profile.team[0].charm = Some(charm.into());
        let player = Expedition::begin(&profile, setup.rules());
        setup.fight(player, &[setup.wild(THEIRS, foe_wounds)], 1).play(ATTACK)
    };
    let health = |view: FightView| (view.team[0].hp(), view.foe.hp);
    assert_eq!(health(after_a_turn("removed", 0)), (90, 90));
    assert_eq!(health(after_a_turn("heart", 0)), (110, 90));
    assert_eq!(health(after_a_turn("attune", 0)), (90, 85));
    assert_eq!(health(after_a_turn("ward", 0)), (95, 90));
    let xp = |charm| after_a_turn(charm, 99).team[0].monster.xp;
    assert_eq!(xp("study"), 2 * xp("heart"));
}

#[test]
fn the_bag_takes_only_what_works_in_the_cave_and_only_as_much_as_fits() {
    let mut setup = with_items(&[SALVE, STONE]);
    setup.tuning.taming.growth.bag_slots = 1;
    let rules = setup.rules();
    let mut profile = setup.profile(1, 0, "iron");
    profile.purse.gold = 30;
    for item in ["stone", "salve", "salve"] {
        profile = CampAction::BuyItem { item: item.into() }.apply(&profile, rules).unwrap();
    }
    assert_eq!((&profile.bag[..], profile.stash.kinds().count()), (&["salve".into()][..], 2));
    let pack = |item: &str| CampAction::Pack { item: item.into() }.apply(&profile, rules);
    assert_eq!(pack("stone"), Err(CampRefusal::NoUseInCave));
    assert_eq!(pack("salve"), Err(CampRefusal::BagFull));
    assert!(!Expedition::begin(&profile, rules).take(&Find::Item("stone".into()), rules));
}

#[test]
fn an_extraction_banks_the_finds_and_a_defeat_takes_the_bag_and_the_teams_charms() {
    let setup = with_items(&[SALVE, STONE, HEART]);
    let rules = setup.rules();
    let mut before = setup.profile(1, 5, "iron");
    before.bag.push("salve".into());
    before.stash.add("salve".into());
    before.team[0].charm = Some("heart".into());
    before.vault[4].charm = Some("heart".into());
    let mut expedition = Expedition::begin(&before, rules);
    expedition.take(&Find::Item("stone".into()), rules);

    let mut after = before.clone();
    let report = end_run(&mut after, &expedition, RunEnd::Extracted, rules, &mut seeded(1));
    assert_eq!((&after.bag, after.stash.count(&"stone".into())), (&before.bag, 1));
    assert_eq!(report.items_banked, ["stone".into()]);
    assert_eq!(report.achievements.new_items, report.items_banked);

    let mut after = before.clone();
    let report = end_run(&mut after, &expedition, RunEnd::Zone, rules, &mut seeded(1));
    assert_eq!(report.items_lost, ["salve", "stone", "heart"].map(Key::from));
    assert_eq!((after.bag.len(), &after.stash), (0, &before.stash));
    assert_eq!(after.vault[0].charm, Some("heart".into()));
}

#[test]
fn a_run_begins_with_the_best_chain_in_hand() {
    let setup = TestRules::built_in();
    let mut profile = setup.profile(1, 0, "twine");
    for kind in ["silver", "copper"] {
        let id = ChainId(profile.new_id());
        profile.chains.push(Chain::new(id, setup.content.chain_of(&kind.into())));
    }
    let expedition = Expedition::begin(&profile, setup.rules());
    assert_eq!(expedition.chain_in_hand().unwrap().chain.kind.as_str(), "silver");
}
