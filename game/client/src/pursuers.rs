//! Predicts the monsters that are chasing or lunging, so that they are drawn at the player's own time.
//!
//! The server tests a monster against the player's position of the same tick, with no lag
//! compensation. A monster that was drawn in the past, as other things are, would catch the player
//! from afar. So the client simulates each pursuit from the newest snapshot up to its predicted tick.

use std::time::Duration;

use glam::Vec2;
use gloam_netcode::{Easing, Game, Replica, Tick};
use gloam_protocol::{Extraction, Synced};
use gloam_rules::extraction::{Pursuit, Thing, ThingKind};
use gloam_rules::units::px;
use gloam_rules::{Exposure, TICK_HZ, ThingId, Vec2 as Subpixels};

use crate::own_path::{OwnPath, Waypoint};
use crate::pixels::{in_px, in_subpixels};
use crate::scene_thing::SceneThing;

/// A pursuit is simulated at most this far past the newest snapshot. The monster then stands still.
const MAX_PREDICTED_TICKS: i32 = 30;
/// A monster that has stopped is still predicted for this long. By then the interpolated snapshots
/// show it standing too, so it does not jump back.
const SETTLING_TICKS: i32 = 15;
/// A monster that starts a pursuit is first drawn where the snapshot has it. The gap to its predicted
/// position then halves every 1.5 ticks.
const CATCH_UP: Easing = Easing::new(1.5);

/// Where a monster is predicted to be at the start and at the end of one tick.
#[derive(Clone, Copy)]
struct PredictedStep {
    from_px: Vec2,
    to_px: Vec2,
}

#[derive(Clone)]
struct Pursuer {
    id: ThingId,
    /// The tick of the newest snapshot in which the monster was moving.
    last_moving_tick: Tick,
    /// The player's tick in progress, and the monster's step in it.
    step_tick: Tick,
    step: PredictedStep,
    easing: Easing,
}

impl Pursuer {
    /// The predicted position at a time near `step_tick`, before easing.
    fn position_px(&self, (tick, fraction): (Tick, f32)) -> Vec2 {
        let share = (tick + 1 - self.step_tick) as f32 + fraction;
        self.step.from_px.lerp_monotonic(self.step.to_px, share.clamp(-1.0, 2.0))
    }
}

/// What a prediction depends on. It is made again only when this changes.
#[derive(Clone, Copy, PartialEq)]
struct Basis {
    newest_tick: Tick,
    own_step: Waypoint,
}

#[derive(Clone, Default)]
pub(crate) struct Pursuers {
    pursuers: Vec<Pursuer>,
    basis: Option<Basis>,
}

impl Pursuers {
    /// Call this after every change of the replica, once `path` has been updated.
    pub fn update(&mut self, replica: &Replica<Extraction>, path: &OwnPath, now: Duration) {
        let game = replica.follower().game();
        let (newest_tick, newest) = replica.follower().newest();
        let Some(own_step) = path.newest() else { return };
        let basis = Some(Basis { newest_tick, own_step });
        if replica.is_watching() || self.basis == basis {
            return;
        }
        self.basis = basis;

        let (_, runner) = replica.predicted();
        let sight = game.sight_in(newest, newest_tick, runner);
        let own_time = replica.status(now).own_tick;
        let prey_at = |ticks, from| nearest_prey(&sight.things, path, newest_tick, ticks, from);
        let previous_pursuers = std::mem::take(&mut self.pursuers);
        for thing in &sight.things {
            let Some(mut pursuit) = pursuit_of(thing, sight.elapsed_ticks) else { continue };
            let previous = previous_pursuers.iter().find(|pursuer| pursuer.id == thing.id);
            let last_moving_tick = if pursuit.mood.is_moving() {
                newest_tick
            } else if let Some(previous) = previous
                && newest_tick - previous.last_moving_tick < SETTLING_TICKS
            {
                previous.last_moving_tick
            } else {
                continue;
            };
            // While the player's commands are late, an ambusher waits on the server. It then has no
            // velocity from which to take its heading.
            if thing.velocity == Subpixels::ZERO
                && let Some(prey) = prey_at(0, thing.position)
            {
                pursuit.heading = (prey - thing.position).angle();
            }
            let mut pursuer = Pursuer {
                id: thing.id,
                last_moving_tick,
                step_tick: own_step.tick,
                step: simulate(pursuit, own_step.tick - newest_tick, prey_at, game),
                easing: previous.map_or(CATCH_UP, |previous| previous.easing),
            };
            let from_px = previous.map_or(in_px(thing.position), |old| old.position_px(own_time));
            let to_px = pursuer.position_px(own_time);
            pursuer.easing.absorb_jump(Extraction::in_ticks(now), from_px.into(), to_px.into());
            self.pursuers.push(pursuer);
        }
    }

    /// Moves a scene's pursuers to where they are at the player's own time.
    pub fn draw(&self, things: &mut [SceneThing<Thing>], own_time: (Tick, f32), now: Duration) {
        for pursuer in &self.pursuers {
            if let Some(drawn) = things.iter_mut().find(|drawn| drawn.thing.id == pursuer.id) {
                let predicted_px = pursuer.position_px(own_time).into();
                drawn.position_px = pursuer.easing.apply(Extraction::in_ticks(now), predicted_px);
                let velocity_px_per_tick = pursuer.step.to_px - pursuer.step.from_px;
                drawn.velocity_px_per_s = (velocity_px_per_tick * TICK_HZ as f32).into();
            }
        }
    }
}

/// Returns `None` unless the thing is a monster.
fn pursuit_of(thing: &Thing, elapsed_ticks: u32) -> Option<Pursuit> {
    let ThingKind::Monster { mood, set_off_tick, .. } = thing.kind else { return None };
    let mood_ticks = (elapsed_ticks as u8).wrapping_sub(set_off_tick).into();
    Some(Pursuit { mood, mood_ticks, position: thing.position, heading: thing.velocity.angle() })
}

/// The position of the player nearest to `from` whom a monster could fight, at `ticks` after the
/// newest snapshot.
fn nearest_prey(
    things: &[Thing],
    path: &OwnPath,
    newest_tick: Tick,
    ticks: i32,
    from: Subpixels,
) -> Option<Subpixels> {
    let (own_px, exposure) = path.at(newest_tick, ticks as f32);
    let own = (exposure == Exposure::Open).then(|| in_subpixels(own_px));
    let others = (things.iter())
        .filter(|thing| matches!(thing.kind, ThingKind::Player { busy: false, .. }))
        .map(|player| player.position + player.velocity * ticks);
    others.chain(own).min_by_key(|prey| prey.distance_squared(from))
}

/// Runs a pursuit for `ticks`, and returns the last step. `prey_at` is given a tick and the monster's
/// position, and returns where its prey is.
fn simulate(
    mut pursuit: Pursuit,
    ticks: i32,
    prey_at: impl Fn(i32, Subpixels) -> Option<Subpixels>,
    game: &Extraction,
) -> PredictedStep {
    let reach = px(game.tuning.wild.encounter_px);
    let mut from = pursuit.position;
    let mut has_caught_prey = false;
    for tick in 1..=ticks {
        from = pursuit.position;
        if has_caught_prey || tick > MAX_PREDICTED_TICKS || !pursuit.goes_on(&game.tuning) {
            break;
        }
        let prey = prey_at(tick, from);
        pursuit.step(prey, &game.map, &game.tuning);
        has_caught_prey = prey.is_some_and(|prey| prey.is_within(reach, pursuit.position));
    }
    PredictedStep { from_px: in_px(from), to_px: in_px(pursuit.position) }
}
