//! Tests of the built-in learnsets and lines of evolution.

use std::collections::BTreeSet;

use super::*;

fn evolutions() -> impl Iterator<Item = (&'static Species, &'static Evolution)> {
    CONTENT.species.iter().filter_map(|form| Some((form, form.evolves_from.as_ref()?)))
}

#[test]
fn every_species_knows_eight_moves_by_its_thirties_and_has_other_traits() {
    for species in &CONTENT.species {
        let moves = BTreeSet::from_iter(species.moves_known_at(39));
        assert!(moves.len() >= 8 && moves.len() == 4 + species.learns.len(), "{}", species.name);
        let levels = Vec::from_iter(species.learns.iter().map(|lesson| lesson.level));
        assert!(levels.is_sorted() && levels.last() >= Some(&30), "{}", species.name);
        assert!(!species.is_wild() || levels[0] <= 6, "{}", species.name);
        let is_other = |other| Trait::OF_SPECIES.contains(other) && Some(*other) != species.innate;
        assert!(!species.other_traits.is_empty() && species.other_traits.iter().all(is_other));
    }
}

#[test]
fn many_species_evolve_some_along_a_branch_and_every_starter_early_for_nothing() {
    let ways = |species: &Species| CONTENT.evolutions_of(&species.key).count();
    assert!(CONTENT.species.iter().filter(|kind| kind.is_wild() && ways(kind) > 0).count() >= 12);
    assert!(CONTENT.species.iter().filter(|kind| ways(kind) > 1).count() >= 3);
    for starter in CONTENT.starters() {
        let (_, evolution) = CONTENT.evolutions_of(&starter.key).next().unwrap();
        assert!((8..=10).contains(&evolution.level) && evolution.material.is_none());
    }
    for kind in CONTENT.items.iter().filter(|kind| kind.effect == ItemEffect::Material) {
        assert!(evolutions().any(|(_, way)| way.material.as_ref() == Some(&kind.key)), "{kind:?}");
    }
}

#[test]
fn an_evolution_raises_every_stat_and_teaches_a_move() {
    for (form, evolution) in evolutions() {
        let earlier = CONTENT.species_of(&evolution.species);
        assert!(form.rarity > earlier.rarity, "{}", form.name);
        for level in evolution.level..=50 {
            let [before, after] = [earlier, form].map(|species| species.stats.at(level));
            let rises = |&stat: &Stat| after.get(stat) > before.get(stat);
            assert!(Stat::ALL.iter().all(rises), "{} at level {level}", form.name);
            let [before, after] = [before, after]
                .map(|stats| Stat::ALL.map(|stat| stats.get(stat)).iter().sum::<u16>());
            assert!(after >= before + before * 8 / 100, "{} at level {level}", form.name);
        }
        let [before, after] =
            [earlier, form].map(|species| Monster::new(MonsterId(1), species.key.clone(), 50));
        assert!(!after.moves_learned_since(&before, &CONTENT).is_empty(), "{}", form.name);
    }
}

#[test]
fn only_the_last_guardian_s_species_cannot_be_owned_and_no_goal_needs_it() {
    let (owned, others): (Vec<_>, Vec<_>) =
        CONTENT.species.iter().partition(|species| species.can_be_owned());
    let last = CONTENT.guardians.iter().find(|guardian| guardian.is_last).unwrap();
    assert_eq!(others, [CONTENT.species_of(&last.species)]);
    assert!(!others[0].is_wild() && owned.len() >= 62);
    for milestone in &CONTENT.milestones {
        assert!(usize::from(milestone.species) <= owned.len(), "{}", milestone.key);
    }
    for cosmetic in &CONTENT.cosmetics {
        assert!(!matches!(cosmetic.unlock, Unlock::Species(count) if count as usize > owned.len()));
    }
}
