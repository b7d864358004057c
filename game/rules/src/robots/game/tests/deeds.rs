//! Tests of the scoreboard and the feed.

use proptest::prelude::*;
use rand::RngExt;

use super::*;
use crate::robots::{Deed, DeedCounts, Feat};
use crate::seeded;

fn shoot_dead(scene: &mut Scene, shooter: Seat, victim: Seat, at: Vec2) -> Vec<[Vec<Deed>; 4]> {
    let health = scene.health(victim);
    scene.place(shooter, at).place(victim, east_of(at, 100)).hurt(victim, health - 1).run(1);
    scene.fire(shooter, Angle::EAST);
    let news = |scene: &Scene| [0, 1, 2, 3].map(|seat| scene.game.news(Seat(seat)).collect());
    (0..10)
        .map(|_| news(scene.run(1)))
        .filter(|all: &[Vec<_>; 4]| !all.concat().is_empty())
        .collect()
}

#[test]
fn a_kill_is_told_to_all_once_and_counts_on_two_lines() {
    let mut scene = Scene::new();
    let kill = vec![Deed { by: PLAYER, feat: Feat::Killed(FOE), team: Some(Team::Ember) }];
    assert_eq!(shoot_dead(&mut scene, PLAYER, FOE, FIELD), [[(); 4].map(|()| kill.clone())]);
    let lines = [PLAYER, FOE].map(|seat| scene.game.deed_counts(seat, MATE));
    let none = DeedCounts::default();
    assert_eq!(lines, [DeedCounts { kills: 1, ..none }, DeedCounts { deaths: 1, ..none }]);
}

#[test]
fn a_death_is_kept_from_one_who_sees_a_shade_under_that_name_until_they_no_longer_do() {
    let mut scene = Scene::playing(Kit::Shade);
    let far = Tile::new(55, 9).centre();
    scene
        .place(FOE, far)
        .place(OTHER_FOE, FIELD)
        .place(PLAYER, east_of(FIELD, 80))
        .disguise(PLAYER);
    let told = shoot_dead(&mut scene, MATE, FOE, far);
    assert_eq!(told[0].each_ref().map(Vec::len), [0, 1, 1, 0], "only those two know");
    assert_eq!([OTHER_FOE, FOE].map(|viewer| scene.game.deed_counts(FOE, viewer).deaths), [0, 1]);
    scene.use_ability(PLAYER);
    assert_eq!([OTHER_FOE, FOE].map(|viewer| scene.game.news(viewer).count()), [1, 0]);
    assert_eq!(scene.game.deed_counts(FOE, OTHER_FOE).deaths, 1);
}

#[test]
fn cores_that_a_hidden_shade_collects_count_once_it_is_seen() {
    let mut scene = Scene::playing(Kit::Shade);
    let wreck = scene.robot(0).position;
    scene.destroy([0]).use_ability(PLAYER).run(secs(2));
    for core in
        scene.place(PLAYER, wreck).seen(PLAYER, |kind| matches!(kind, ThingKind::PowerCore { .. }))
    {
        scene.place(PLAYER, core.position).run(1);
    }
    let cores =
        |scene: &Scene| [FOE, PLAYER].map(|seat| scene.game.deed_counts(PLAYER, seat).cores);
    let collected = scene.standing(Team::Ember).collected;
    assert!(collected > 0 && cores(&scene) == [0, collected]);
    assert_eq!(cores(scene.fire(PLAYER, Angle::EAST)), [collected; 2]);
}

#[test]
fn those_who_are_anchored_are_not_moved_to_even_the_teams() {
    let mut scene = Scene::new();
    scene.game.change_team(FOE, Team::Ember);
    [FOE, MATE].into_iter().for_each(|seat| scene.game.anchor(seat));
    let teams = [PLAYER, FOE, MATE].map(|seat| scene.run(1).raider(seat).team);
    assert_eq!(teams, [Team::Frost, Team::Ember, Team::Ember]);
}

proptest! {
    #![proptest_config(crate::taming::tests::properties::seeded_cases(12))]

    /// Nothing that a player reads contradicts a disguise that they see, or reveals a Shade that
    /// they do not see.
    #[test]
    fn the_scoreboard_and_the_feed_give_away_no_shade(seed: u64) {
let mut scene = Scene::with([Kit::Shade; 8]);
let mut rng = seeded(seed);
let seats = || (0..8).map(Seat);
let mut disguises_seen = 0;
        let board = |scene: &Scene| Vec::from_iter(seats().map(|seat| scene.game.deed_counts(seat, FOE)));
        for _ in 0..secs(40) {
            for seat in seats() {
                if scene.raider(seat).is_in_spawn_room(&scene.game.arena) {
                    let robots = scene.robot(seat.index() % 3).position;
                    scene.place(seat, robots);
                }
                let input = scene.input(seat);
input.heading = Some(Angle(rng.random()));
input.aim = Angle(rng.random());
                input.primary_held = seat.0 > 1 || rng.random_ratio(1, 200);
                input.ability_presses += u8::from(seat == PLAYER && rng.random_ratio(1, 40));
            }
            let before = board(&scene);
let after = board(scene.run(1));
let shade = scene.raider(PLAYER);
            if shade.alive && !shade.stance.is_solid() {
                prop_assert_eq!(before[PLAYER.index()].cores, after[PLAYER.index()].cores);
            }
            let alias = scene.game.member(FOE).unwrap().aliases.of(PLAYER);
            let shown = scene.sight(FOE).things.into_iter().find(|thing| Some(thing.id) == alias);
            if let Some(ThingKind::Raider { seat, .. }) = shown.map(|thing| thing.kind)
                && shade.stance == Stance::Disguised
            {
                disguises_seen += 1;
                let mut of_others = scene.game.news(FOE).filter(|deed| !deed.names(FOE));
                prop_assert!(!of_others.any(|deed| deed.names(seat)));
                prop_assert_eq!(before[seat.index()].deaths, after[seat.index()].deaths);
            }
        }
        prop_assume!(disguises_seen > 0);
    }
}
