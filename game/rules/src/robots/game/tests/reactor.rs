//! Tests of Reactor Cores, in which the player steals from team Frost.

use super::*;

const TICKS_PER_POINT: u32 = 3;

impl Scene {
    /// Puts the player on Frost's point, for as long as it takes to charge `points`.
    fn charge(&mut self, points: u32) -> &mut Self {
        self.place(PLAYER, self.point_of(Team::Frost)).run(1 + points * TICKS_PER_POINT)
    }

    /// The player is in the field, with 30 of Frost's 100 points.
    fn carrying() -> Self {
        let mut scene = Self::new();
        scene.award(Team::Frost, 100).charge(30).place(PLAYER, FIELD).run(2);
        scene
    }

    /// Frost's score, and its core's state and points.
    fn victim(&self) -> (u16, CoreState, u16) {
        let standing = self.standing(Team::Frost);
        (standing.score, standing.core, standing.core_points)
    }

    fn return_seconds(&self) -> u16 {
        self.standing(Team::Frost).core_return_seconds
    }

    fn step_aside(&mut self, seat: Seat) -> &mut Self {
        self.place(seat, east_of(FIELD, -400))
    }
}

#[test]
fn a_core_appears_with_a_teams_first_point() {
    let mut scene = Scene::new();
    let point = scene.point_of(Team::Frost);
    let cores =
        |scene: &Scene| scene.seen(FOE, |kind| matches!(kind, ThingKind::ReactorCore { .. }));
    assert_eq!(cores(scene.place(FOE, point).run(1)), []);
    assert_eq!(cores(scene.award(Team::Frost, 1).run(1))[0].position, point);
    assert_eq!(scene.run(secs(1)).victim(), (1, CoreState::Home, 0), "its owner cannot charge it");
}

#[test]
fn a_thief_charges_ten_points_a_second_until_the_score_is_empty() {
    let mut scene = Scene::new();
    scene.award(Team::Frost, 64).charge(0);
    assert_eq!(scene.run(secs(1) - 1).victim(), (55, CoreState::Charging, 9));
    assert_eq!(scene.run(1).victim(), (54, CoreState::Charging, 10));
    assert_eq!(scene.run(secs(20)).victim(), (0, CoreState::Charging, 64));
}

#[test]
fn the_capture_point_ends_at_its_edge() {
    for (beyond, core) in [(0, CoreState::Charging), (1, CoreState::Home)] {
        let mut scene = Scene::new();
        let edge = scene.point_of(Team::Frost) - Vec2::new(px(100) + beyond, 0);
        assert_eq!(scene.award(Team::Frost, 50).place(PLAYER, edge).run(1).victim().1, core);
    }
}

#[test]
fn a_core_leaves_with_25_points_and_not_with_24() {
    let walks_off: fn(&mut Scene) = |scene| _ = scene.place(PLAYER, FIELD);
    let dies: fn(&mut Scene) = |scene| _ = scene.kill(PLAYER);
    let quits: fn(&mut Scene) = |scene| scene.game.leave(PLAYER);
    for (leave, state) in
        [(walks_off, CoreState::Carried), (dies, CoreState::Dropped), (quits, CoreState::Dropped)]
    {
        for (points, expected) in [(24, (100, CoreState::Home, 0)), (25, (75, state, 25))] {
            let mut scene = Scene::new();
            leave(scene.award(Team::Frost, 100).charge(points));
            assert_eq!(scene.run(1).victim(), expected);
        }
    }
}

#[test]
fn a_score_under_25_cannot_be_carried_off() {
    let mut scene = Scene::new();
    assert!(!scene.award(Team::Frost, 24).charge(50).raider(PLAYER).carrying);
    assert_eq!(scene.place(PLAYER, FIELD).run(1).victim(), (24, CoreState::Home, 0));
}

#[test]
fn a_core_carried_to_the_thiefs_point_scores_for_the_thief() {
    let mut scene = Scene::carrying();
    let edge = east_of(scene.point_of(Team::Ember), 100);
    scene.place(PLAYER, edge + Vec2::new(1, 0)).run(1);
    assert_eq!(scene.standing(Team::Ember).score, 0);
    assert_eq!(scene.place(PLAYER, edge).run(1).victim(), (70, CoreState::Home, 0));
    assert_eq!(scene.standing(Team::Ember).score, 30);
    assert!(!scene.raider(PLAYER).carrying);
}

#[test]
fn nothing_more_is_stolen_while_the_core_is_away() {
    let mut scene = Scene::carrying();
    scene.place(MATE, scene.point_of(Team::Frost));
    assert_eq!(scene.run(secs(2)).victim(), (70, CoreState::Carried, 30));
    assert_eq!(scene.drop_core(PLAYER).run(secs(2)).victim(), (70, CoreState::Dropped, 30));
}

#[test]
fn a_carrier_drops_the_core_by_dying_by_the_button_and_by_leaving() {
    let ways: [fn(&mut Scene); 3] = [
        |scene| _ = scene.kill(PLAYER),
        |scene| _ = scene.drop_core(PLAYER),
        |scene| scene.game.leave(PLAYER),
    ];
    for drop in ways {
        let mut scene = Scene::carrying();
        drop(&mut scene);
        assert_eq!(scene.run(secs(1)).victim(), (70, CoreState::Dropped, 30));
        assert_eq!(scene.standing(Team::Frost).core_position, FIELD);
    }
}

#[test]
fn any_thief_who_touches_a_dropped_core_takes_it_and_its_owners_cannot() {
    let mut scene = Scene::carrying();
    scene.drop_core(PLAYER).step_aside(PLAYER).place(FOE, FIELD).walk(FOE, Some(Angle::SOUTH));
    assert_eq!(scene.run(secs(1)).victim(), (70, CoreState::Dropped, 30));
    assert_eq!(scene.standing(Team::Frost).core_position, FIELD);

    let edge = east_of(FIELD, 44);
    assert!(!scene.place(MATE, edge + Vec2::new(1, 0)).run(1).raider(MATE).carrying);
    assert!(scene.place(MATE, edge).run(1).raider(MATE).carrying);
}

#[test]
fn the_return_timer_runs_through_drop_touch_and_drop() {
    let mut scene = Scene::carrying();
    assert_eq!(scene.run(secs(5)).return_seconds(), 60, "it rises no higher");
    scene.drop_core(PLAYER).step_aside(PLAYER);
    assert_eq!(scene.run(secs(1) - 1).return_seconds(), 60);
    assert_eq!(scene.run(1).return_seconds(), 59);

    // The touch comes on the last tick of 40 s on the ground.
    scene.run(secs(39) - 1).place(PLAYER, FIELD).run(1);
    assert_eq!((scene.victim().1, scene.return_seconds()), (CoreState::Carried, 20));
    assert_eq!(scene.run(secs(10)).return_seconds(), 30);

    scene.drop_core(PLAYER).step_aside(PLAYER);
    assert_eq!(scene.run(secs(30) - 1).victim(), (70, CoreState::Dropped, 30));
    assert_eq!(scene.run(1).victim(), (100, CoreState::Home, 0));
}

#[test]
fn a_leaper_never_takes_a_core() {
    let mut scene = Scene::with([Kit::Leaper, Kit::Striker, Kit::Striker]);
    assert_eq!(scene.award(Team::Frost, 100).charge(30).victim(), (100, CoreState::Home, 0));
    scene.place(MATE, scene.point_of(Team::Frost)).run(secs(3)).kill(MATE).run(secs(1));
    assert_eq!(scene.victim().1, CoreState::Dropped);
}

#[test]
fn a_phased_or_cloaked_thief_charges_only_once_that_ends() {
    for (kit, ticks) in [(Kit::Phaser, secs(3)), (Kit::Shade, secs(8))] {
        let mut scene = Scene::playing(kit);
        scene.award(Team::Frost, 100).use_ability(PLAYER);
        scene.place(PLAYER, scene.point_of(Team::Frost));
        assert_eq!(scene.run(ticks - 1).victim().1, CoreState::Home);
        assert_eq!(scene.run(1).victim().1, CoreState::Charging);
    }
}

#[test]
fn a_phased_or_cloaked_thief_cannot_lift_a_dropped_core() {
    for (kit, ticks) in [(Kit::Phaser, secs(3)), (Kit::Shade, secs(8))] {
        let mut scene = Scene::playing(kit);
        let point = scene.point_of(Team::Frost);
        scene.award(Team::Frost, 100).place(MATE, point).run(secs(3)).kill(MATE);
        scene.use_ability(PLAYER).place(PLAYER, point);
        assert!(!scene.run(ticks - 1).raider(PLAYER).carrying);
        assert!(scene.run(1).raider(PLAYER).carrying);
    }
}

#[test]
fn a_carrier_cannot_phase_cloak_or_stay_disguised() {
    for kit in [Kit::Phaser, Kit::Shade] {
        let mut scene = Scene::playing(kit);
        scene.award(Team::Frost, 100).charge(25).use_ability(PLAYER);
        assert_eq!(scene.raider(PLAYER).stance, Stance::Plain);
    }
    let mut scene = Scene::playing(Kit::Shade);
    scene.award(Team::Frost, 100).disguise(PLAYER).charge(24);
    assert_eq!(scene.raider(PLAYER).stance, Stance::Disguised);
    assert_eq!(scene.run(TICKS_PER_POINT).raider(PLAYER).stance, Stance::Plain);
}

#[test]
fn the_match_goes_on_at_299_points_and_ends_at_300() {
    let mut scene = Scene::new();
    assert_eq!(scene.award(Team::Frost, 299).run(secs(60)).game.winner(), None);
    assert_eq!(scene.award(Team::Frost, 1).run(1).game.events(), [Event::Won(Team::Frost)]);
    assert_eq!(scene.charge(30).victim().0, 300, "nothing is stolen after the win");
    assert_eq!(scene.sight(PLAYER).winner, Some(Team::Frost));
}

#[test]
fn every_change_of_score_has_its_cause_its_sign_and_its_side() {
    let mut scene = Scene::new();
    let mut changes_by = |play: fn(&mut Scene) -> &mut Scene| {
        let before = scene.game.standings();
        let changes = ScoreChange::between(&before, &play(&mut scene).game.standings());
        Vec::from_iter(
            changes
                .iter()
                .map(|change| (change.cause, change.points, change.is_good_for(Team::Ember))),
        )
    };
    assert_eq!(changes_by(|scene| scene.award(Team::Frost, 90)), [(Cause::Collected, 90, false)]);
    assert_eq!(changes_by(|scene| scene.charge(9)), [(Cause::Stolen, -9, true)]);
    assert_eq!(
        changes_by(|scene| scene.place(PLAYER, FIELD).run(1)),
        [(Cause::Returned, 9, false)]
    );
    assert_eq!(
        changes_by(|scene| {
            let home = scene.point_of(Team::Ember);
            scene.charge(40).place(PLAYER, home).run(2)
        }),
        [(Cause::Captured, 40, true), (Cause::Stolen, -40, true)]
    );
}
