//! Tests of the choice of moves and charms.

use std::collections::BTreeSet;

use super::*;
use crate::taming::outfitting::{best_moves, built_team_wins, charm_worth};

#[test]
fn a_built_team_beats_the_same_monsters_as_they_come() {
    let mut setup = TestRules::built_in();
    assert!(built_team_wins(60, 1, setup.rules()) >= 39);

    setup.content.items.clear();
    for species in &mut setup.content.species {
        species.learns.clear();
        species.evolves_from = None;
    }
    let with_no_choice = built_team_wins(60, 1, setup.rules());
    assert!((21..39).contains(&with_no_choice), "{with_no_choice}");
}

#[test]
fn the_best_moves_are_four_known_ones_whatever_the_monster_has_now() {
    let setup = TestRules::built_in();
    for (species, level) in CONTENT.species.iter().zip([1, 12, 40].into_iter().cycle()) {
        let mut monster = Monster::new(MonsterId(1), species.key.clone(), level);
        let best = best_moves(&monster, setup.rules());
        monster.chosen_moves = Some(best.clone());
        assert_eq!((monster.moves(&CONTENT), BTreeSet::from_iter(&best).len()), (&best, 4));
        assert_eq!(best_moves(&monster, setup.rules()), best);
    }
}

#[test]
fn a_charm_is_worth_what_it_does_for_its_holder() {
    let setup = TestRules::built_in();
    let worth = |species: &str, charm: &str| {
        charm_worth(&Monster::new(MonsterId(1), species.into(), 10), &charm.into(), setup.rules())
    };
    assert!(worth("pebblepup", "fang-charm") > 100 && worth("pebblepup", "rune-charm") == 0);
    assert!(worth("sootchick", "coal-charm") > 100 && worth("sootchick", "wave-charm") == 0);
    assert_eq!([worth("pebblepup", "moss-salve"), worth("pebblepup", "no-such-item")], [0, 0]);
}
