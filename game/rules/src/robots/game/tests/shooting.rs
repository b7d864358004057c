//! Tests of bolts and what they hit.

use super::*;

#[test]
fn a_bolt_costs_ammo_passes_a_teammate_and_stops_at_the_first_enemy() {
    let mut scene = Scene::new();
    for (seat, distance_px) in [(PLAYER, 0), (MATE, 100), (FOE, 200), (OTHER_FOE, 300)] {
        scene.place(seat, east_of(FIELD, distance_px));
    }
    scene.fire(PLAYER, Angle::EAST).run(secs(1));
    assert_eq!([MATE, FOE, OTHER_FOE].map(|seat| scene.health(seat)), [120, 100, 120]);
    assert_eq!((scene.raider(PLAYER).ammo, scene.sight(PLAYER).hits_landed), (59, 1));
}

#[test]
fn a_bolt_hurts_an_enemy_robot_unless_it_is_shielded() {
    for (seat, robot, health) in [(PLAYER, 0, 180), (PLAYER, 3, 330), (FOE, 0, 200)] {
        let mut scene = Scene::new();
        let beside = east_of(scene.robot(robot).position, -50);
        scene.place(seat, beside).fire(seat, Angle::EAST).run(secs(1));
        assert_eq!(scene.robot(robot).health.points(), health);
    }
}

#[test]
fn a_heavy_bolt_hurts_every_enemy_in_its_splash() {
    for (aside_px, health) in [(100, 65), (111, 120)] {
        let mut scene = Scene::new();
        let target = east_of(FIELD, 200);
        scene.place(PLAYER, FIELD).place(FOE, target).place(MATE, east_of(target, 45));
        scene.place(OTHER_FOE, target + Vec2::from_px(0, aside_px));
        scene.use_ability(PLAYER).run(secs(1));
        assert_eq!([FOE, OTHER_FOE, MATE].map(|seat| scene.health(seat)), [65, health, 120]);
    }
}

/// Whether a bolt hits an enemy who stood in its way until `ticks_ago`, and then was far off.
fn hits_where_the_enemy_was(ticks_ago: u32, claimed_quarter_ticks: u8) -> bool {
    let mut scene = Scene::new();
    scene.place(PLAYER, FIELD).place(FOE, east_of(FIELD, 20)).run(secs(1));
    scene.game.member_mut(FOE).unwrap().raider.body.position = east_of(FIELD, -400);
    scene.input(PLAYER).view_lag_quarter_ticks = claimed_quarter_ticks;
    scene.run(ticks_ago - 1).fire(PLAYER, Angle::EAST).run(secs(1)).health(FOE) < 120
}

#[test]
fn a_hit_is_judged_against_what_the_shooter_saw_up_to_500_ms_ago() {
    assert!(!hits_where_the_enemy_was(6, 0));
    assert!(hits_where_the_enemy_was(6, 24));
    assert!(hits_where_the_enemy_was(15, 60));
    for claim in [60, 64, 255] {
        assert!(!hits_where_the_enemy_was(16, claim), "a claim of {claim} gained a hit");
    }
}

#[test]
fn no_way_of_pressing_fires_faster_than_holding() {
    for (held, presses_a_tick) in [(true, 0), (false, 1), (true, 1), (true, 100)] {
        let mut scene = Scene::new();
        scene.place(PLAYER, FIELD);
        for _ in 0..secs(3) {
            let input = scene.input(PLAYER);
            input.primary_held = held;
            input.primary_presses = input.primary_presses.wrapping_add(presses_a_tick);
            scene.run(1);
        }
        assert_eq!((scene.raider(PLAYER).shots_fired, scene.raider(PLAYER).ammo), (9, 51));
    }
}

#[test]
fn nothing_is_fired_without_the_ammo_for_it_or_by_the_dead() {
    let mut scene = Scene::new();
    scene.place(PLAYER, FIELD).place(FOE, east_of(FIELD, 100));
    scene.game.member_mut(PLAYER).unwrap().raider.ammo = 2;
    scene.use_ability(PLAYER).input(PLAYER).primary_held = true;
    assert_eq!(scene.run(secs(5)).use_ability(PLAYER).run(secs(1)).health(FOE), 80);

    scene.kill(FOE).fire(FOE, Angle::WEST).use_ability(FOE).run(secs(1));
    assert_eq!(scene.health(PLAYER), 120);
}

#[test]
fn a_bolt_stops_at_an_enemy_who_has_died_since_the_shooter_saw_them() {
    for (lag_quarter_ticks, health_behind) in [(48, 120), (0, 100)] {
        let mut scene = Scene::new();
        scene.place(PLAYER, FIELD).place(FOE, east_of(FIELD, 100));
        scene.place(OTHER_FOE, east_of(FIELD, 200)).run(secs(1));
        scene.input(PLAYER).view_lag_quarter_ticks = lag_quarter_ticks;
        let respawn_tick = scene.kill(FOE).sight(FOE).respawn_tick;
        scene.fire(PLAYER, Angle::EAST).run(secs(1));
        assert_eq!(scene.health(OTHER_FOE), health_behind);
        assert_eq!(scene.sight(FOE).respawn_tick, respawn_tick);
    }
}

#[test]
fn a_bolt_hurts_a_hidden_shade_once_and_flies_on() {
    for stance in [Stance::Cloaked, Stance::Disguised] {
        let mut scene = Scene::new();
        scene.place(PLAYER, FIELD).place(FOE, east_of(FIELD, 100));
        scene.place(OTHER_FOE, east_of(FIELD, 200));
        let shade = &mut scene.game.member_mut(FOE).unwrap().raider;
        shade.kit = Kit::Shade;
        shade.stance = stance;
        shade.stance_ticks = 100;
        scene.game.choose_kit(FOE, Kit::Shade);
        scene.fire(PLAYER, Angle::EAST).run(secs(1));
        assert_eq!([FOE, OTHER_FOE].map(|seat| scene.health(seat)), [100, 100]);
    }
}

#[test]
fn a_bolt_stops_at_a_leaper_as_it_does_on_the_shooters_screen() {
    let mut scene = Scene::with([Kit::Striker, Kit::Leaper]);
    scene.place(PLAYER, FIELD).place(FOE, east_of(FIELD, 200)).input(FOE).aim = Angle::WEST;
    scene.use_ability(FOE).fire(PLAYER, Angle::EAST).run(secs(1));
    assert_eq!((scene.health(FOE), scene.sight(PLAYER).last_shot_to_strike), (100, Some(1)));
}

#[test]
fn a_spent_bolt_is_shown_for_a_second_and_only_to_its_victim() {
    let mut scene = Scene::new();
    scene.place(PLAYER, FIELD).place(FOE, east_of(FIELD, 100));
    scene.place(MATE, east_of(FIELD, -50)).place(OTHER_FOE, east_of(FIELD, 200));
    let bolts = |scene: &mut Scene| {
        let is_bolt = |kind| matches!(kind, ThingKind::Bolt { .. });
        [FOE, OTHER_FOE, MATE].map(|seat| scene.seen(seat, is_bolt).len())
    };
    assert_eq!(bolts(scene.fire(PLAYER, Angle::EAST)), [1, 1, 1]);
    assert_eq!(bolts(scene.run(secs(1))), [1, 0, 0]);
    assert_eq!(bolts(scene.run(5)), [0, 0, 0]);
}
