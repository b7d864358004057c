//! Tests of what a bot does in camp.

use gloam_rules::taming::{Content, Monster, MonsterId, Origin, Purse, Readiness};
use gloam_rules::{Biome, Tuning, seeded};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::shopping::CHAINS_WANTED;
use super::*;

/// Takes every action that the bot wants, and fails if there is no end to them.
fn settled(mut profile: Profile, rules: Rules) -> Profile {
    for _ in 0..1000 {
        let Some(action) = camp_action(&profile, rules) else { return profile };
        profile = action.apply(&profile, rules).unwrap();
    }
    panic!("the bot still wants {:?}", camp_action(&profile, rules));
}

fn add_catch(profile: &mut Profile, species: &str, level: u8) {
    profile.last_id += 1;
    let mut catch = Monster::new(MonsterId(profile.last_id), species.into(), level);
    catch.history.origin = Origin::Caught { biome: Biome::Stone, level };
    profile.vault.push(catch);
}

#[test]
fn a_new_bot_chooses_a_first_monster_heals_fills_its_team_and_shops() {
    let tuning = Tuning::default();
    let content = Content::built_in();
    let rules = Rules::new(&tuning, &content);
    let mut profile = Profile::new(rules, &mut seeded(1));
    profile.purse = Purse { gold: 500, essence: 100 };
    profile.team[0].wounds = 5;
    profile.vault = profile.team.split_off(3);

    let profile = settled(profile, rules);
    assert_eq!(profile.team[0].history.origin, Origin::Chosen);
    assert_eq!(profile.readiness(rules), Ok(Readiness::Fit));
    assert_eq!((profile.team.len(), profile.chains.len()), (4, CHAINS_WANTED));
    assert!(!profile.bag.is_empty());
}

#[test]
fn a_bot_evolves_trains_equips_and_bonds_its_team_and_passes_a_duel() {
    let tuning = Tuning::default();
    let content = Content::built_in();
    let rules = Rules::new(&tuning, &content);
    let mut profile = Profile::new(rules, &mut seeded(1)).at_level(25);
    profile.purse.gold = 100_000;
    profile.journal.runs = 1;
    profile.journal.badges =
        content.guardians.iter().map(|guardian| guardian.key.clone()).collect();
    for contract in &content.contracts {
        let is_duel = matches!(contract.goal, Goal::WinDuels { .. });
        let record = profile.journal.contracts.entry(contract.key.clone()).or_default();
        record.times_finished = u32::from(!is_duel);
    }
    for _ in 0..12 {
        add_catch(&mut profile, "sprigling", 2);
    }
    profile.vault[11].individual.has_rare_colouring = true;

    let profile = settled(profile, rules);
    for monster in &profile.team {
        assert_eq!(content.evolutions_of(&monster.species).count(), 0, "{monster:?}");
        assert!(monster.charm.is_some(), "{monster:?}");
    }
    assert!(profile.team.iter().any(|monster| monster.chosen_moves.is_some()));
    let potential_pct = |monster: &Monster| monster.individual.potential_pct;
    let bonded = |monster: &Monster| match monster.history.origin {
        Origin::Chosen => potential_pct(monster) > tuning.taming.growth.wild_potential_pct,
        _ => potential_pct(monster) > 0,
    };
    assert!(profile.team.iter().any(bonded));
    assert_eq!(profile.vault.len(), 9);
    assert!(profile.vault[8].is_locked && profile.vault[8].individual.has_rare_colouring);
    assert_eq!(profile.unclaimed_milestones(&content).count(), 0);
    let offered = profile.journal.offered_contracts(rules);
    assert!(offered.iter().all(|contract| !matches!(contract.goal, Goal::WinDuels { .. })));
}

#[test]
fn a_bot_leaves_camp_whatever_it_owns() {
    let mut tuning = Tuning::default();
    let content = Content::built_in();
    for mut rng in (0..12).map(seeded) {
        tuning.taming.growth.bag_slots = rng.random_range(0..=6);
        tuning.taming.camp.vault_size = rng.random_range(12..=30);
        let rules = Rules::new(&tuning, &content);
        let mut profile = Profile::new(rules, &mut rng).at_level(rng.random_range(1..=30));
        profile.purse = Purse { gold: rng.random_range(0..20_000), essence: 300 };
        profile.journal.runs = 1;
        for guardian in &content.guardians[..rng.random_range(0..=6)] {
            profile.journal.badges.insert(guardian.key.clone());
        }
        for _ in 0..12 {
            let species = &content.species.choose(&mut rng).unwrap().key;
            add_catch(&mut profile, species.as_str(), rng.random_range(1..=30));
            profile.stash.add(content.items.choose(&mut rng).unwrap().key.clone());
        }
        assert_eq!(settled(profile, rules).readiness(rules), Ok(Readiness::Fit));
    }
}
