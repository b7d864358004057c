//! Tests that a player who withholds steps dodges nothing, and that a player whose steps are late
//! loses nothing.

use super::*;
use crate::timeline::MAX_LATE_TICKS;

impl Scene {
    /// Runs a tick in which the foe sends these steps, and every other player sends one step on
    /// time.
    fn with_foe_sending(&mut self, late: &[Step]) -> &mut Self {
        let steps = self.inputs.map(|input| [Step::from(input)]);
        self.game.advance(|seat| if seat == FOE { late } else { &steps[seat.index()] });
        self
    }

    fn with_foe_silent(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| _ = self.with_foe_sending(&[]));
        self
    }
}

fn going(heading: Angle) -> Input {
    Input { heading: Some(heading), ..Input::default() }
}

/// The player is firing at the foe, who has one bolt's worth of health left.
fn under_fire(foe: Kit) -> Scene {
    let mut scene = Scene::with([Kit::Striker, foe]);
    scene.place(PLAYER, FIELD).place(FOE, east_of(FIELD, 100)).hurt(FOE, 110).run(1);
    *scene.input(PLAYER) = Input { aim: Angle::EAST, primary_held: true, ..Input::default() };
    scene
}

#[test]
fn steps_that_were_held_back_dodge_no_bolt_and_fire_none_after_the_death() {
    let dodge = Input { aim: Angle::WEST, primary_held: true, ..going(Angle::SOUTH) };
    for (kit, ability_presses) in [(Kit::Striker, 0), (Kit::Phaser, 1), (Kit::Leaper, 1)] {
        let mut scene = under_fire(kit);
        let seen = Some(Seen::new(&scene.raider(FOE), []));
        assert!(!scene.with_foe_silent(20).raider(FOE).alive);
        let step = Step::Taken { input: Input { ability_presses, ..dodge }, seen };
        scene.with_foe_sending(&[step; 21]).run(secs(1));
        assert_eq!((scene.raider(FOE).alive, scene.health(PLAYER)), (false, 120), "{kit:?}");
    }
}

#[test]
fn a_death_stops_the_body_where_its_player_learns_of_it() {
    let mut scene = under_fire(Kit::Striker);
    let start = scene.position(FOE);
    let seen = Some(Seen::new(&scene.raider(FOE), []));
    scene.kill(FOE).walk(FOE, Some(Angle::EAST));
    for _ in 0..6 {
        scene.with_foe_sending(&[Step::Taken { input: going(Angle::EAST), seen }]);
    }
    assert_eq!(scene.run(secs(1)).position(FOE), east_of(start, 40));
}

#[test]
fn a_phase_runs_out_while_its_raider_is_silent() {
    let mut scene = under_fire(Kit::Phaser);
    let phase_ticks = u32::from(scene.use_ability(FOE).raider(FOE).stance_ticks);
    scene.with_foe_silent(MAX_LATE_TICKS);
    for _ in MAX_LATE_TICKS..phase_ticks + 15 {
        scene.with_foe_sending(&[Step::Forfeited]);
    }
    assert!(!scene.raider(FOE).alive);
}

#[test]
fn a_pickup_is_taken_by_late_steps_that_pass_it_and_never_by_a_guess() {
    for (heading, is_taken) in [(Angle::EAST, true), (Angle::WEST, false)] {
        let mut scene = Scene::new();
        scene.place(FOE, FIELD).hurt(FOE, 60).game.drop_scrap(east_of(FIELD, 70));
        scene.run(secs(1)).walk(FOE, Some(Angle::EAST)).run(1).with_foe_silent(25);
        assert_eq!(scene.game.pickups.len(), 1);
        scene.with_foe_sending(&[going(heading).into(); 26]);
        assert_eq!(scene.game.pickups.is_empty(), is_taken);
    }
}
