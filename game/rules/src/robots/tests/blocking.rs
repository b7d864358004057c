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

/// Where the player's client draws them on each tick, replaying from a snapshot that is late.
fn predicted_path(scene: &mut Scene, ticks: u32) -> Vec<Vec2> {
    let mut snapshots = VecDeque::new();
    let mut path = Vec::new();
    for _ in 0..ticks {
        snapshots.push_back(scene.raider(PLAYER));
        let mut raider = snapshots[0];
        for _ in 0..snapshots.len() {
            raider.step(&scene.inputs[0], &scene.game.arena, &scene.game.tuning);
        }
        path.push(raider.body.position);
        if snapshots.len() == LEAD_TICKS {
            snapshots.pop_front();
        }
        scene.run(1);
    }
    path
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
fn walking_into_an_enemy_who_stands_is_predicted_exactly() {
    for (aside_px, sprint) in [(0, false), (0, true), (12, false), (-30, true)] {
        let mut scenes = [(); 2].map(|()| {
            let mut scene = approaching([Kit::Striker; 3], FOE);
            scene.place(PLAYER, FIELD + Vec2::from_px(0, aside_px));
            scene.walk(PLAYER, Some(Angle::EAST)).input(PLAYER).sprint = sprint;
            scene
        });
        let truth = Vec::from_iter((0..secs(3)).map(|_| scenes[0].run(1).position(PLAYER)));
        assert_eq!(predicted_path(&mut scenes[1], secs(3)), truth, "{aside_px} px aside");
    }
}

#[test]
fn two_who_walk_into_each_other_come_to_rest_without_a_shake() {
    for gap_px in 400..414 {
        let mut scene = approaching([Kit::Striker; 3], FOE);
        scene.place(FOE, east_of(FIELD, gap_px)).walk(FOE, Some(Angle::WEST));
        let path = predicted_path(scene.walk(PLAYER, Some(Angle::EAST)), secs(4));
        let steps_back = path.windows(2).filter(|pair| pair[1].x < pair[0].x - px(1)).count();
        assert!(steps_back <= 1, "{gap_px} px: {path:?}");
        assert!(path[secs(2) as usize..].iter().all(|&at| at == scene.position(PLAYER)));
        assert!(scene.position(FOE).x - scene.position(PLAYER).x >= px(33));
    }
}

#[test]
fn two_who_brush_past_each_other_are_never_drawn_swaying() {
    for aside_px in [2, 8, 20, 35] {
        let mut scene = approaching([Kit::Striker; 3], FOE);
        scene.place(FOE, FIELD + Vec2::from_px(400, aside_px)).walk(FOE, Some(Angle::WEST));
        let path = predicted_path(scene.walk(PLAYER, Some(Angle::EAST)), secs(4));
        let steps = Vec::from_iter(path.windows(2).map(|pair| pair[1] - pair[0]));
        assert!(steps.iter().all(|step| step.x > -px(1)), "{aside_px} px aside: {path:?}");
        // Out of the way once, and at most once back.
        let mut sideways = Vec::from_iter(steps.iter().map(|step| (step.y / px(1)).signum()));
        sideways.retain(|&side| side != 0);
        sideways.dedup();
        assert!(sideways.len() <= 2, "{aside_px} px aside: {path:?}");
        assert!(scene.position(PLAYER).x > scene.position(FOE).x);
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
