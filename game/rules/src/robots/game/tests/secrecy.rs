//! Two matches that differ only in a secret must give an enemy the same sights.

use super::*;

const SHADES: [Kit; 6] = [Kit::Shade; 6];

fn is_raider(kind: ThingKind) -> bool {
    matches!(kind, ThingKind::Raider { .. })
}

/// Every sight that the foe is sent while `walker` passes through the foe and among its robots, and
/// a teammate of the foe comes into sight on the same tick.
fn sights_of_a_walk(scene: &mut Scene, walker: Seat) -> Vec<Sight> {
    let start = east_of(scene.robot(0).position, -300);
    scene.place(FOE, east_of(start, 200)).run(1);
    scene.place(walker, start).place(OTHER_FOE, east_of(start, -100));
    scene.walk(walker, Some(Angle::EAST));
    (0..secs(6)).map(|_| scene.run(1).sight(FOE)).collect()
}

#[test]
fn a_cloaked_shade_leaves_no_trace_in_an_enemys_sight() {
    let sights = |presses, walker| {
        let mut scene = Scene::with(SHADES);
        scene.input(PLAYER).ability_presses = presses;
        sights_of_a_walk(&mut scene, walker)
    };
    let nobody = Seat(15);
    assert!(sights(1, PLAYER) == sights(0, nobody));
    assert!(sights(0, PLAYER) != sights(0, nobody), "the comparison can tell a difference");
}

#[test]
fn a_disguised_shade_gives_the_very_sights_that_a_teammate_would() {
    let scene = || {
        let mut scene = Scene::with(SHADES);
        // A Shade takes the name of the farthest enemy.
        scene.place(Seat(5), Tile::new(59, 0).centre()).disguise(PLAYER);
        scene
    };
    let of_the_shade = sights_of_a_walk(&mut scene(), PLAYER);
    assert!(of_the_shade == sights_of_a_walk(&mut scene(), Seat(5)));
    assert_eq!(of_the_shade[0].things.iter().filter(|thing| is_raider(thing.kind)).count(), 2);
}

#[test]
fn a_shade_beside_its_double_cannot_be_told_from_it() {
    let sights = |first, second| {
        let mut scene = Scene::with(SHADES);
        scene.place(Seat(5), Tile::new(59, 0).centre()).disguise(PLAYER).place(FOE, FIELD).run(1);
        let alone = scene.place(first, east_of(FIELD, 100)).run(1).sight(FOE);
        (alone, scene.place(second, east_of(FIELD, 300)).run(1).sight(FOE))
    };
    assert_eq!(sights(PLAYER, Seat(5)), sights(Seat(5), PLAYER));
}

#[test]
fn nobody_is_shown_a_shade_under_their_own_name_or_a_name_that_changes() {
    let mut scene = Scene::playing(Kit::Shade);
    scene.disguise(PLAYER).place(PLAYER, FIELD);
    for (viewer, other) in [(FOE, OTHER_FOE), (OTHER_FOE, FOE)] {
        scene.place(viewer, east_of(FIELD, 100)).place(other, east_of(FIELD, 1500)).run(1);
        let shown = scene.seen(viewer, is_raider);
        let ThingKind::Raider { seat, team, kit, stance, .. } = shown[0].kind else { panic!() };
        assert_eq!((seat, team, kit, stance), (other, Team::Frost, Kit::Striker, Stance::Plain));
    }
}

#[test]
fn a_shades_own_team_sees_it_as_it_is() {
    let mut scene = Scene::playing(Kit::Shade);
    for expected in [Stance::Cloaked, Stance::Disguised] {
        let shown = scene.use_ability(PLAYER).seen(MATE, is_raider);
        let ThingKind::Raider { seat, team, stance, .. } = shown[0].kind else { panic!() };
        assert_eq!((seat, team, stance), (PLAYER, Team::Ember, expected));
    }
}

#[test]
fn nothing_is_shown_beyond_900_px() {
    for (beyond, count) in [(0, 1), (1, 0)] {
        let mut scene = Scene::new();
        scene.place(PLAYER, FIELD).place(FOE, FIELD + Vec2::new(px(900) + beyond, 0)).run(1);
        assert_eq!(scene.seen(PLAYER, is_raider).len(), count);
    }
}
