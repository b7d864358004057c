//! Tests of Power Cores and scrap.

use super::*;

impl Scene {
    /// The pickups of a kind, anywhere in the arena.
    fn lying(&self, is_wanted: impl Fn(ThingKind) -> bool) -> Vec<Thing> {
        let Match { pickups, elapsed_ticks, tuning, .. } = &self.game;
        let things = pickups.iter().map(|pickup| pickup.as_thing(*elapsed_ticks, tuning));
        things.filter(|thing| is_wanted(thing.kind)).collect()
    }

    fn power_cores(&self) -> Vec<Thing> {
        self.lying(|kind| matches!(kind, ThingKind::PowerCore { .. }))
    }

    fn scrap(&self) -> Vec<Thing> {
        self.lying(|kind| kind == ThingKind::Scrap)
    }
}

#[test]
fn a_drops_5_power_cores_and_b_drops_10_in_one_drop() {
    let mut scene = Scene::new();
    assert_eq!(scene.destroy([0]).run(1).power_cores().len(), 5);
    assert_eq!(scene.destroy([1, 2]).run(secs(5)).power_cores().len(), 15);
    assert_eq!(scene.destroy([3]).run(1).power_cores().len(), 25);
    assert_eq!(scene.run(secs(5)).power_cores().len(), 25);
}

#[test]
fn c_drops_15_in_a_stream_as_it_runs_about_dying() {
    let mut scene = Scene::new();
    scene.destroy(0..6).run(secs(26)).destroy([6]);
    for count in 1..=15 {
        let before = scene.robot(6).position;
        assert_eq!(scene.run(6).power_cores().len(), count);
        assert_ne!(scene.robot(6).position, before);
    }
    assert_eq!(scene.run(secs(5)).power_cores().len(), 15);
}

#[test]
fn a_reset_that_cuts_a_stream_short_loses_none_of_it() {
    let mut scene = Scene::new();
    scene.destroy(0..7).run(secs(89)).destroy([7]).run(secs(2));
    assert_eq!(scene.power_cores().len(), 15);
}

#[test]
fn any_member_of_the_destroying_team_collects_a_point_for_each() {
    let mut scene = Scene::new();
    let cores = scene.destroy([0]).run(1).power_cores();
    for (seat, left) in [(FOE, 5), (MATE, 0)] {
        cores.iter().for_each(|core| _ = scene.place(seat, core.position).run(1));
        assert_eq!(scene.power_cores().len(), left);
    }
    assert_eq!(scene.game.standings().map(|standing| standing.score), [5, 0]);
}

#[test]
fn a_power_core_lies_for_20_s_flashes_for_5_s_and_vanishes() {
    let mut scene = Scene::new();
    let core = |flashing| ThingKind::PowerCore { team: Team::Ember, flashing };
    assert_eq!(scene.destroy([0]).run(secs(20)).power_cores()[0].kind, core(false));
    assert_eq!(scene.run(1).power_cores()[0].kind, core(true));
    assert_eq!(scene.run(secs(5) - 1).power_cores().len(), 5);
    assert_eq!(scene.run(1).power_cores(), []);
}

#[test]
fn anyone_collects_scrap_for_ammo_or_as_metal() {
    for seat in [PLAYER, FOE] {
        // The tick of the pickup takes one off the cooldown too.
        for (before, after) in [((5, 0), (35, 0)), ((30, 301), (60, 300)), ((31, 301), (31, 60))] {
            let mut scene = Scene::new();
            let scrap = scene.destroy([0]).scrap()[0].position;
            let raider = &mut scene.game.member_mut(seat).unwrap().raider;
            (raider.ammo, raider.ability_cooldown_ticks) = before;
            let raider = scene.place(seat, scrap).run(1).raider(seat);
            assert_eq!((raider.ammo, raider.ability_cooldown_ticks), after);
            assert_eq!(scene.scrap(), []);
        }
    }
}
