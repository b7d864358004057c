//! Tests of collisions between enemies.

use std::collections::VecDeque;

use super::*;

/// How far ahead of its newest snapshot a client predicts on a rough link.
const LEAD_TICKS: usize = 8;

/// The player is about to walk east, into someone 200 px away.
fn approaching(kits: [Kit; 3], other: Seat) -> Scene {
    let mut scene = Scene::with(kits);
    scene.place(PLAYER, FIELD).place(other, east_of(FIELD, 200));
    scene
}

/// The positions of the first two players after each tick, when each steps against a delayed sight.
/// Asserts that their clients predict every step exactly.
fn paths_with_lag(scene: &mut Scene, ticks: u32) -> Vec<[Vec2; 2]> {
    let mut sights = VecDeque::new();
    let mut predicted = [PLAYER, FOE].map(|seat| scene.raider(seat));
    let tick = |_| {
        let now = [PLAYER, FOE].map(|seat| scene.sight(seat));
        sights.push_back(now.map(|sight| Seen::new(&sight.raider, sight.things)));
        let seen = if sights.len() == LEAD_TICKS { sights.pop_front().unwrap() } else { sights[0] };
        let steps = [0, 1].map(|seat| {
            let input = scene.inputs[seat];
            predicted[seat].step(&input, &seen[seat], &scene.game.arena, &scene.game.tuning);
            [Step::Taken { input, seen: Some(seen[seat]) }]
        });
        scene.game.advance(|seat| steps.get(seat.index()).unwrap_or(&[Step::Forfeited]));
        assert_eq!(predicted, [PLAYER, FOE].map(|seat| scene.raider(seat)));
        predicted.map(|raider| raider.body.position)
    };
    (0..ticks).map(tick).collect()
}

#[test]
fn an_enemy_blocks_at_40_px_and_is_not_pushed() {
    let mut scene = approaching([Kit::Striker; 3], FOE);
    scene.walk(PLAYER, Some(Angle::EAST)).run(secs(3));
    assert_eq!(scene.position(FOE), east_of(FIELD, 200));
    assert_eq!(scene.position(PLAYER).distance(scene.position(FOE)) / px(1), 40);
}

#[test]
fn teammates_the_dead_and_hidden_shades_are_passed_through() {
    type Preparation = fn(&mut Scene) -> &mut Scene;
    let cases: [(Seat, Preparation); 6] = [
        (MATE, |scene| scene),
        (FOE, |scene| scene.kill(FOE)),
        (FOE, |scene| scene.use_ability(FOE)),
        (FOE, |scene| scene.disguise(FOE)),
        (FOE, |scene| scene.use_ability(PLAYER)),
        (FOE, |scene| scene.disguise(PLAYER)),
    ];
    for (other, prepare) in cases {
        let mut scene = approaching([Kit::Shade; 3], other);
        let interruptions = prepare(&mut scene).raider(PLAYER).interruptions;
        scene.walk(PLAYER, Some(Angle::EAST)).run(secs(2));
        assert_eq!(scene.position(PLAYER), east_of(FIELD, 400));
        assert_eq!(scene.raider(PLAYER).interruptions, interruptions);
    }
}

#[test]
fn an_enemy_who_stands_blocks_alike_at_any_lag() {
    for (aside_px, sprint) in [(0, false), (0, true), (12, false), (-30, true)] {
        let mut scenes = [(); 2].map(|()| {
            let mut scene = approaching([Kit::Striker; 3], FOE);
            scene.place(PLAYER, FIELD + Vec2::from_px(0, aside_px));
            scene.walk(PLAYER, Some(Angle::EAST)).input(PLAYER).sprint = sprint;
            scene
        });
        let truth = Vec::from_iter((0..secs(3)).map(|_| scenes[0].run(1).position(PLAYER)));
        let lagged = paths_with_lag(&mut scenes[1], secs(3));
        assert!(lagged.iter().map(|both| both[0]).eq(truth), "{aside_px} px aside");
    }
}

#[test]
fn two_who_walk_into_each_other_are_never_thrown_back() {
    for (gap_px, aside_px) in (400..414).flat_map(|gap| [0, 2, 8, 20, 35].map(|aside| (gap, aside)))
    {
        let mut scene = approaching([Kit::Striker; 3], FOE);
        scene.place(FOE, FIELD + Vec2::from_px(gap_px, aside_px)).walk(FOE, Some(Angle::WEST));
        let paths = paths_with_lag(scene.walk(PLAYER, Some(Angle::EAST)), secs(4));
        for step in paths.windows(2).map(|pair| pair[1][0] - pair[0][0]) {
            assert!(step.x > -px(1) && step.length() < px(8), "{gap_px}, {aside_px}: {step:?}");
        }
    }
}

#[test]
fn enemies_who_overlap_stand_still_and_can_walk_apart() {
    let mut scene = Scene::new();
    scene.place(PLAYER, FIELD).place(FOE, east_of(FIELD, 5)).run(secs(1));
    assert_eq!(scene.position(PLAYER), FIELD);
    scene.walk(PLAYER, Some(Angle::WEST)).run(secs(1));
    assert_eq!(scene.position(PLAYER), east_of(FIELD, -200));
}

#[test]
fn a_raider_who_has_not_heard_of_their_death_moves_as_their_screen_has_it() {
    for (kit, uses_ability) in Kit::ALL.into_iter().flat_map(|kit| [(kit, false), (kit, true)]) {
        let mut scene = approaching([kit; 3], FOE);
        if uses_ability {
            scene.use_ability(PLAYER);
        }
        let sight = scene.sight(PLAYER);
        let game = &scene.game;
        let mut on_screen = sight.raider;
        let seen = Seen::new(&sight.raider, sight.things);
        let mut on_server = Raider { alive: false, ..on_screen };
        let input = Input { heading: Some(Angle::EAST), primary_held: true, ..scene.inputs[0] };
        for _ in 0..secs(2) {
            on_screen.step(&input, &seen, &game.arena, &game.tuning);
            assert_eq!(on_server.step(&input, &seen, &game.arena, &game.tuning), None);
            assert_eq!(on_server.body, on_screen.body, "{kit:?}");
        }
    }
}

#[test]
fn a_shade_who_has_not_heard_that_a_core_ended_their_disguise_is_not_blocked() {
    let mut scene = approaching([Kit::Shade; 3], FOE);
    let sight = scene.disguise(PLAYER).sight(PLAYER);
    let game = &scene.game;
    let mut on_screen = sight.raider;
    let seen = Seen::new(&sight.raider, sight.things);
    let mut on_server = Raider { carrying: true, stance: Stance::Plain, ..on_screen };
    let input = Input { heading: Some(Angle::EAST), ..scene.inputs[0] };
    for raider in [&mut on_screen, &mut on_server] {
        (0..secs(2)).for_each(|_| _ = raider.step(&input, &seen, &game.arena, &game.tuning));
        assert_eq!(raider.body.position, east_of(FIELD, 400));
    }
}
