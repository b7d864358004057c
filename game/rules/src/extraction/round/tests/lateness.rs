//! Tests that a player who withholds steps dodges nothing, and that a player whose steps are late
//! loses nothing.

use super::*;
use crate::timeline::MAX_LATE_TICKS;

impl Scene {
    /// Sends the player's steps `batch` at a time, and returns the first tick after which `is_done`
    /// holds.
    fn in_batches(&mut self, batch: u32, input: Input, is_done: fn(&Round) -> bool) -> Option<u32> {
        (1..secs(60)).find(|tick| {
            let steps = vec![input.into(); if tick % batch == 0 { batch as usize } else { 0 }];
            let steps_of = |seat| if seat == PLAYER { &steps[..] } else { &[Step::Forfeited] };
            self.round.advance(steps_of, &mut BuiltIn, |_| false);
            is_done(&self.round)
        })
    }
}

fn going(heading: Angle) -> Input {
    Input { heading: Some(heading), ..Input::default() }
}

fn is_in_a_fight(round: &Round) -> bool {
    round.sight(PLAYER).runner.held
}

#[test]
fn the_storm_takes_a_player_at_the_same_tick_however_late_their_steps_are() {
    let taken_at = |batch| {
        let mut scene = Scene::at(secs(450));
        scene.place(PLAYER, scene.outside());
        scene.in_batches(batch, Input::default(), |round| {
            round.outcome(PLAYER) == Some(RunEnd::Zone)
        })
    };
    assert!(taken_at(1).is_some());
    assert_eq!([7, 29].map(taken_at), [taken_at(1); 2]);
}

#[test]
fn late_steps_cannot_carry_a_player_through_a_monster() {
    for temper in [Temper::Placid, Temper::Chaser, Temper::Ambusher] {
        let met_at = |batch| {
            let mut scene = Scene::centred();
            scene.monster(temper, px(300));
            scene.in_batches(batch, going(Angle::EAST), is_in_a_fight).unwrap()
        };
        for batch in [7, MAX_LATE_TICKS] {
            assert!(met_at(batch) <= met_at(1) + batch, "{temper:?}, {batch} at a time");
        }
    }
}

#[test]
fn a_monster_reaches_a_player_who_sends_nothing() {
    let mut scene = Scene::centred();
    scene.monster(Temper::Chaser, px(150));
    for tick in 0..secs(5) {
        let steps: &[Step] = if tick < MAX_LATE_TICKS { &[] } else { &[Step::Forfeited] };
        scene.round.advance(|_| steps, &mut BuiltIn, |_| false);
    }
    assert!(is_in_a_fight(&scene.round));
}

#[test]
fn late_steps_end_where_timely_ones_do() {
    let reached = |batch| {
        let mut scene = Scene::centred();
        scene.in_batches(batch, going(Angle(40)), |round| {
            round.elapsed_ticks() == 5 * MAX_LATE_TICKS
        });
        scene.sight().runner
    };
    assert_eq!([5, MAX_LATE_TICKS].map(reached), [reached(1); 2]);
}

#[test]
fn steps_walked_before_the_news_of_a_fight_stand_and_are_paid_back_after_it() {
    let scene = Scene::centred();
    let tuning = Tuning::default();
    let mut runner = scene.sight().runner;
    let map = scene.round.map();
    let unaware = Seen::of(&runner);
    let start = runner.body.position;
    let walk = |runner: &mut Runner, steps| {
        (0..steps).for_each(|_| _ = runner.step(&going(Angle::EAST), unaware, map, &tuning));
        (runner.body.position - start).x / tuning.movement.walk_px_per_s
    };
    runner.held = true;
    assert_eq!(walk(&mut runner, 6), 6);
    runner.held = false;
    assert_eq!(walk(&mut runner, 10), 10);
}
