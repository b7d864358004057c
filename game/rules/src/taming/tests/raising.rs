//! Tests of what makes a monster its tamer's own: its nature, moves, forms and duplicates.

use super::*;
use crate::Biome;

const GROWN: &str = "test-grown";
const MATERIAL: &str = "star-iron";

/// Plain rules in which [`OURS`] learns one move at level 5, and evolves at level 10.
fn with_a_line() -> TestRules {
    let mut setup = TestRules::plain();
    setup.species(OURS).learns = vec![LearnedMove { level: 5, known: "shrill".into() }];
    let mut grown = setup.species(THEIRS).clone();
    grown.key = GROWN.into();
    grown.learns.clear();
    grown.evolves_from =
        Some(Evolution { species: OURS.into(), level: 10, material: Some(MATERIAL.into()) });
    setup.content.species.push(grown);
    setup
}

fn caught(monster: &mut Monster) {
    monster.history.origin = Origin::Caught { biome: Biome::Stone, level: 1 };
}

#[test]
fn a_new_player_chooses_and_names_a_first_monster_once() {
    let setup = TestRules::built_in();
    let rules = setup.rules();
    assert_eq!(rules.content.first_choices().count(), 3);
    for species in rules.content.first_choices() {
        let profile = Profile::new(rules, &mut seeded(1));
        let choose = CampAction::ChooseFirst { species: species.key.clone(), name: "Pip".into() };
        let chosen = choose.apply(&profile, rules).unwrap();
        let lead = &chosen.team[0];
        assert_eq!((&lead.species, lead.name(rules.content)), (&species.key, "Pip"));
        assert_eq!((lead.history.origin, chosen.team.len()), (Origin::Chosen, 4));
        assert_eq!(choose.apply(&chosen, rules), Err(CampRefusal::NotOffered));
    }
    let rare = CampAction::ChooseFirst { species: "eclipsar".into(), name: String::new() };
    let profile = Profile::new(rules, &mut seeded(1));
    assert_eq!(rare.apply(&profile, rules), Err(CampRefusal::NotOffered));
}

#[test]
fn a_monster_with_no_nature_has_exactly_the_stats_and_moves_of_its_species() {
    for species in &CONTENT.species {
        for level in [1, 17, 50] {
            let monster = Monster::new(MonsterId(1), species.key.clone(), level);
            assert_eq!(monster.stats(&CONTENT), species.stats.at(level));
            assert_eq!(monster.moves(&CONTENT), &species.moves);
        }
    }
}

#[test]
fn a_temperament_shifts_two_stats_and_potential_raises_all() {
    let mut setup = TestRules::plain();
    let Temperament { key, raises, lowers, .. } = setup.content.temperaments[0].clone();
    setup.content.temperaments[0].pct = 10;
    let mut monster = Monster::new(MonsterId(1), OURS.into(), 1);
    let plain = monster.stats(&setup.content);
    monster.individual.temperament = Some(key);
    let shifted = monster.stats(&setup.content);
    let changed = Stat::ALL.into_iter().filter(|&stat| shifted.get(stat) != plain.get(stat));
    assert_eq!((changed.count(), shifted.get(raises), shifted.get(lowers)), (2, 22, 18));

    monster.individual = Individual { potential_pct: 5, ..Individual::default() };
    assert_eq!((monster.max_hp(&setup.content), monster.stats(&setup.content).speed), (105, 21));
}

#[test]
fn about_one_wild_monster_in_fifty_has_a_rare_colouring() {
    let setup = TestRules::built_in();
    let rng = &mut seeded(1);
    let wilds = (0..10_000).map(|_| Wild::born(SpeciesId(0), 1, Biome::Stone, setup.rules(), rng));
    let rare = wilds.filter(Wild::has_rare_colouring).count();
    assert!((160..=240).contains(&rare), "{rare}");
}

#[test]
fn a_catch_keeps_its_colouring_and_remembers_where_it_was_caught() {
    let setup = TestRules::plain();
    let birth = Birth { biome: Biome::Swamp, seed: 3, has_rare_colouring: true };
    let wild = Wild { birth: Some(birth), ..setup.wild(THEIRS, 90) };
    let player = Expedition::begin(&setup.profile(1, 0, "oath"), setup.rules());
    let mut test_fight = setup.fight(player, &[wild], 1);
    assert!(test_fight.view().foe.has_rare_colouring);
    test_fight.play(FightAction::Catch(CHAIN));
    let tamed = test_fight.expedition().catches().next().unwrap();
    assert!(tamed.individual.has_rare_colouring && tamed.individual.temperament.is_some());
    assert_eq!(tamed.history.origin, Origin::Caught { biome: Biome::Swamp, level: 1 });
}

#[test]
fn a_player_chooses_four_different_moves_from_those_learned_and_fights_with_them() {
    let setup = with_a_line();
    let rules = setup.rules();
    let mut profile = setup.profile(1, 0, "twine");
    let monster = profile.team[0].id;
    let set = |moves: [&str; 4]| CampAction::SetMoves { monster, moves: moves.map(Key::from) };
    let wanted = set(["shrill", "bump", "rake", "rockfall"]);
    profile.team[0].level = 4;
    let younger = profile.team[0].clone();
    assert_eq!(wanted.apply(&profile, rules), Err(CampRefusal::UnknownMove));

    profile.team[0].level = 5;
    assert_eq!(profile.team[0].moves_learned_since(&younger, rules.content), [&"shrill".into()]);
    let twice = set(["shrill", "shrill", "rake", "bump"]);
    assert_eq!(twice.apply(&profile, rules), Err(CampRefusal::RepeatedMove));
    let player = Expedition::begin(&wanted.apply(&profile, rules).unwrap(), rules);
    let view = setup.fight(player, &[setup.wild(THEIRS, 0)], 1).view();
    assert_eq!(view.moves[0].key.as_str(), "shrill");
}

#[test]
fn chosen_moves_outlast_the_removal_of_a_lesson() {
    let mut setup = with_a_line();
    let mut monster = Monster::new(MonsterId(1), OURS.into(), 5);
    let chosen = ["shrill", "bump", "rake", "rockfall"].map(Key::from);
    monster.chosen_moves = Some(chosen.clone());
    assert_eq!(monster.moves(&setup.content), &chosen);
    setup.species(OURS).learns.clear();
    assert_eq!(monster.moves(&setup.content), &setup.content.species_of(&OURS.into()).moves);
}

#[test]
fn an_evolution_takes_a_level_and_a_material_and_changes_only_the_species() {
    let setup = with_a_line();
    let rules = setup.rules();
    let mut profile = setup.profile(1, 0, "twine");
    let monster = &mut profile.team[0];
    monster.level = 9;
    monster.nickname = Name::new("Pip").ok();
    monster.individual.has_rare_colouring = true;
    monster.history.runs_survived = 7;
    let evolve = CampAction::Evolve { monster: monster.id, into: GROWN.into() };
    assert_eq!(evolve.apply(&profile, rules), Err(CampRefusal::LevelTooLow { needed: 10 }));
    profile.team[0].level = 10;
    assert_eq!(evolve.apply(&profile, rules), Err(CampRefusal::NoMaterial));

    profile.stash.add(MATERIAL.into());
    let after = evolve.apply(&profile, rules).unwrap();
    assert_eq!(after.team, [Monster { species: GROWN.into(), ..profile.team[0].clone() }]);
    assert_eq!(after.stash.count(&MATERIAL.into()), 0);
    assert_eq!(after.bestiary[&GROWN.into()], Familiarity::Caught);
    assert!(after.team[0].known_moves(rules.content).contains(&&"rockfall".into()));
    assert_eq!(evolve.apply(&after, rules), Err(CampRefusal::CannotEvolve));
}

#[test]
fn a_caught_duplicate_is_worth_essence_or_potential_and_a_starter_is_worth_nothing() {
    let setup = with_a_line();
    let rules = setup.rules();
    let mut profile = setup.profile(2, 0, "twine");
    profile.team[0].species = GROWN.into();
    profile.team[1].history.origin = Origin::Starter;
    let [keeper, duplicate] = [profile.team[0].id, profile.team[1].id];
    let release = CampAction::Release { monsters: vec![duplicate] };
    let bond = CampAction::Bond { keeper, duplicate };
    assert_eq!(release.apply(&profile, rules).unwrap().purse, Purse::default());
    assert_eq!(bond.apply(&profile, rules), Err(CampRefusal::Gift));

    caught(&mut profile.team[1]);
    assert!(release.apply(&profile, rules).unwrap().purse.essence > 0);
    let bonded = bond.apply(&profile, rules).unwrap();
    let gain_pct = rules.tuning.growth.bond_potential_pct;
    assert_eq!((bonded.team.len(), bonded.team[0].individual.potential_pct), (1, gain_pct));

    let with_itself = CampAction::Bond { keeper: duplicate, duplicate };
    assert_eq!(with_itself.apply(&profile, rules), Err(CampRefusal::NoSuchMonster));
    profile.team[0].individual.potential_pct = rules.tuning.growth.highest_potential_pct;
    assert_eq!(bond.apply(&profile, rules), Err(CampRefusal::FullPotential));
    profile.team[1].species = THEIRS.into();
    assert_eq!(bond.apply(&profile, rules), Err(CampRefusal::NotKin));
}
