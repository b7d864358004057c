//! Tests of the robots.

use super::*;

impl Scene {
    fn robot_health(&self, index: usize) -> u16 {
        self.robot(index).health.points()
    }

    fn speech(&self, index: usize) -> Option<Speech> {
        self.robot(index).speech(self.game.elapsed_ticks)
    }

    fn ticks_to_reset(&self) -> Option<u32> {
        self.standing(Team::Frost).robots_reset_tick.map(|tick| tick - self.game.elapsed_ticks)
    }

    /// Keeps a player at a fixed offset from where a robot is about to be.
    fn follow(&mut self, seat: Seat, robot: usize, offset: Vec2, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            let next = self.robot(robot).position + self.robot(robot).velocity;
            self.place(seat, next + offset).run(1);
        }
        self
    }
}

#[test]
fn each_group_has_three_robots_with_its_health() {
    let scene = Scene::new();
    let health = Vec::from_iter((0..9).map(|index| scene.robot_health(index)));
    assert_eq!(health, [200, 200, 200, 330, 330, 330, 330, 330, 330]);
}

#[test]
fn a_group_is_shielded_while_any_robot_of_the_one_before_lives() {
    let mut scene = Scene::new();
    for (before, target, group) in [(0, 3, Group::B), (3, 6, Group::C)] {
        scene.destroy([before, before + 1]).hurt_robot(before + 2, 199).hurt_robot(target, 20);
        assert!(scene.standing(Team::Frost).is_shielded(group));
        assert_eq!(scene.robot_health(target), 330);

        scene.destroy([before + 2]).hurt_robot(target, 20);
        assert!(!scene.standing(Team::Frost).is_shielded(group));
        assert_eq!(scene.robot_health(target), 310);
    }
}

#[test]
fn robots_patrol_every_corner_of_their_circuit() {
    let arena = Arc::new(Arena::built_in());
    let mut game = Match::new(arena.clone(), Arc::default(), 1);
    let mut unvisited = Vec::new();
    for (team, index) in
        Team::BOTH.into_iter().flat_map(|team| (0..9).map(move |index| (team, index)))
    {
        let corners = &arena.base(team).circuits[index / ROBOTS_PER_GROUP];
        unvisited.extend(corners.iter().map(|&corner| (team, index, corner)));
    }
    for _ in 0..secs(30) {
        game.tick(&[]);
        unvisited.retain(|&(team, index, corner)| {
            !game.squads[team.index()].robots[index].position.is_within(px(30), corner)
        });
    }
    assert_eq!(unvisited, []);
}

#[test]
fn an_attacked_robot_runs_in_a_circle_and_does_no_harm() {
    let mut scene = Scene::new();
    let start = scene.run(6).robot(0).position;
    scene.place(PLAYER, start).hurt_robot(0, 1).run(1);
    assert!(scene.robot(0).velocity.dot(start - FIELD) > 0, "it sets off away from the attacker");
    assert!(!scene.run(secs(1) - 1).robot(0).position.is_within(px(80), start));
    assert!(scene.run(secs(1)).robot(0).position.is_within(px(15), start));
    assert_eq!(scene.run(secs(5)).health(PLAYER), 120);
}

#[test]
fn a_robot_mends_8_health_a_second_after_7_s_without_damage() {
    let mut scene = Scene::new();
    scene.hurt_robot(0, 50).run(secs(7)).hurt_robot(0, 50);
    assert_eq!(scene.run(secs(7)).robot_health(0), 100);
    assert_eq!(scene.run(1).robot_health(0), 101);
    assert_eq!(scene.run(secs(5) - 1).robot_health(0), 140);
    assert_eq!(scene.run(secs(20)).robot_health(0), 200);
}

#[test]
fn one_timer_starts_at_60_s_and_is_set_to_90_s_by_the_first_death_in_b_and_in_c() {
    let mut scene = Scene::new();
    assert_eq!(scene.hurt_robot(0, 199).ticks_to_reset(), None);
    for (first, seconds) in [(0, 60), (3, 90), (6, 90)] {
        assert_eq!(scene.destroy([first]).ticks_to_reset(), Some(secs(seconds)));
        scene.run(secs(10)).destroy([first + 1, first + 2]);
        assert_eq!(scene.ticks_to_reset(), Some(secs(seconds - 10)));
    }
    assert_eq!(scene.standing(Team::Ember).robots_reset_tick, None);
    assert_eq!(scene.run(secs(80) - 1).standing(Team::Frost).robots_living, [0; 3]);
    assert_eq!(scene.run(1).standing(Team::Frost).robots_living, [3; 3]);
    assert_eq!(scene.ticks_to_reset(), None);
}

#[test]
fn the_reset_also_restores_a_robot_that_is_only_hurt() {
    let mut scene = Scene::new();
    scene.destroy([0]).run(secs(60) - 1).hurt_robot(1, 150).run(1);
    assert_eq!((scene.robot_health(0), scene.robot_health(1)), (200, 200));
}

#[test]
fn a_robot_heals_friends_and_disguised_shades_by_5_health_a_second() {
    for (seat, presses, gained) in [(FOE, 0, 10), (PLAYER, 0, 0), (PLAYER, 1, 0), (PLAYER, 2, 10)] {
        let mut scene = Scene::playing(Kit::Shade);
        (0..presses).for_each(|_| _ = scene.use_ability(PLAYER));
        scene.place(seat, FIELD).hurt(seat, 60).follow(seat, 0, Vec2::ZERO, secs(2));
        assert_eq!(scene.health(seat), 60 + gained, "{seat:?} after {presses} presses");
    }
}

#[test]
fn a_robot_heals_within_160_px() {
    for (beyond, health) in [(0, 61), (1, 60)] {
        let mut scene = Scene::new();
        scene.destroy([1, 2]).run(1).hurt(FOE, 60);
        assert_eq!(scene.follow(FOE, 0, Vec2::new(0, px(160) + beyond), 1).health(FOE), health);
    }
}

#[test]
fn a_robot_speaks_when_idle_when_crossed_under_attack_and_at_death() {
    let mut scene = Scene::new();
    let first_words = (0..secs(300)).find_map(|_| scene.run(1).speech(0));
    assert_eq!(first_words, Some(Speech::Idle));

    let mut scene = Scene::new();
    let ahead = scene.run(2).robot(0).velocity * 20;
    assert_eq!(scene.follow(PLAYER, 0, -ahead, 1).speech(0), None);
    assert_eq!(scene.follow(PLAYER, 0, ahead, 1).speech(0), Some(Speech::Greeting));
    assert_eq!(scene.hurt_robot(0, 1).speech(0), Some(Speech::Attacked));
    scene.destroy([0]).run(1);
    let is_last_word = |kind| matches!(kind, ThingKind::Robot { speech: Some(Speech::Death), .. });
    assert_eq!(scene.seen(PLAYER, is_last_word).len(), 1);
}
