//! Chasing and lunging monsters, drawn in the player's present.
//!
//! The server tests a monster against the player's step of the same tick, with no rewind. So the
//! client runs each pursuit on from the newest snapshot to its own predicted tick.

use std::time::Duration;

use gloam_netcode::{Easing, Game, Replica, Tick};
use gloam_protocol::{Extraction, Synced};
use gloam_rules::extraction::{Pursuit, Thing, ThingKind};
use gloam_rules::units::px;
use gloam_rules::{Exposure, TICK_HZ, ThingId, Vec2};

use crate::own_path::{OwnPath, Waypoint};
use crate::plane::{PointPx, between, in_px, in_subpixels, minus, times};
use crate::scene_thing::SceneThing;

/// A pursuit is run at most this far past the newest snapshot, and then stands.
const MAX_LEAD_TICKS: i32 = 30;
/// A monster that has stopped is drawn from here for this long, by when the snapshots being shown
/// have it standing too.
const SETTLING_TICKS: i32 = 15;
/// An ambusher is first seen at its lair, and makes up half of its lead in this time.
const CATCH_UP: Easing = Easing::new(1.5);

#[derive(Clone)]
struct Pursuer {
    id: ThingId,
    moved_tick: Tick,
    /// Where it is at the start and at the end of `step_tick`.
    stride_px: [PointPx; 2],
    step_tick: Tick,
    easing: Easing,
}

#[derive(Clone, Default)]
pub(crate) struct Pursuers {
    pursuers: Vec<Pursuer>,
    /// What they were run from: the newest snapshot, and the player's newest step.
    basis: Option<(Tick, Waypoint)>,
}

impl Pursuers {
    pub fn follow(&mut self, replica: &Replica<Extraction>, path: &OwnPath, now: Duration) {
        let game = replica.follower().game();
        let (newest_tick, newest) = replica.follower().newest();
        let Some(step) = path.newest().filter(|_| !replica.is_watching()) else { return };
        if self.basis.replace((newest_tick, step)) == Some((newest_tick, step)) {
            return;
        }
        let sight = game.sight_in(newest, newest_tick, replica.predicted().1);
        let own_tick = replica.status(now).own_tick;
        let before = std::mem::take(&mut self.pursuers);
        for thing in &sight.things {
            let Some(mut pursuit) = pursuit_of(thing, sight.elapsed_ticks) else { continue };
            let known = before.iter().find(|pursuer| pursuer.id == thing.id);
            let moved_tick = match known {
                _ if pursuit.mood.is_moving() => newest_tick,
                Some(known) if newest_tick - known.moved_tick < SETTLING_TICKS => known.moved_tick,
                _ => continue,
            };
            let prey = |ticks, from| nearest_prey(&sight.things, path, newest_tick, ticks, from);
            // An ambusher that waits for a late step has no velocity to show its heading.
            if thing.velocity == Vec2::ZERO
                && let Some(prey) = prey(0, thing.position)
            {
                pursuit.heading = (prey - thing.position).angle();
            }
            let mut pursuer = Pursuer {
                id: thing.id,
                moved_tick,
                stride_px: last_stride_px(pursuit, step.tick - newest_tick, prey, game),
                step_tick: step.tick,
                easing: known.map_or(CATCH_UP, |known| known.easing),
            };
            let from_px = known.map_or(in_px(thing.position), |known| known.place_px(own_tick));
            let to_px = pursuer.place_px(own_tick);
            pursuer.easing.absorb_jump(Extraction::in_ticks(now), from_px, to_px);
            self.pursuers.push(pursuer);
        }
    }

    /// Moves the scene's pursuers to where they are at the player's own tick.
    pub fn draw(&self, things: &mut [SceneThing<Thing>], own_tick: (Tick, f32), now: Duration) {
        for pursuer in &self.pursuers {
            if let Some(seen) = things.iter_mut().find(|seen| seen.thing.id == pursuer.id) {
                let [from_px, to_px] = pursuer.stride_px;
                seen.position_px =
                    pursuer.easing.apply(Extraction::in_ticks(now), pursuer.place_px(own_tick));
                seen.velocity_px_per_s = times(minus(to_px, from_px), TICK_HZ as f32);
            }
        }
    }
}

impl Pursuer {
    fn place_px(&self, (tick, part): (Tick, f32)) -> PointPx {
        let share = (tick + 1 - self.step_tick) as f32 + part;
        between(self.stride_px[0], self.stride_px[1], share.clamp(-1.0, 2.0))
    }
}

/// `None` unless the thing is a monster.
fn pursuit_of(thing: &Thing, elapsed_ticks: u32) -> Option<Pursuit> {
    let ThingKind::Monster { mood, set_off_tick, .. } = thing.kind else { return None };
    let mood_ticks = (elapsed_ticks as u8).wrapping_sub(set_off_tick).into();
    Some(Pursuit { mood, mood_ticks, position: thing.position, heading: thing.velocity.angle() })
}

/// The nearest player whom a monster could fight, `ticks` after the newest snapshot.
fn nearest_prey(
    things: &[Thing],
    path: &OwnPath,
    newest_tick: Tick,
    ticks: i32,
    from: Vec2,
) -> Option<Vec2> {
    let (own_px, exposure) = path.at(newest_tick, ticks as f32);
    let viewer = (exposure == Exposure::Open).then(|| in_subpixels(own_px));
    let others = (things.iter())
        .filter(|thing| matches!(thing.kind, ThingKind::Player { busy: false, .. }))
        .map(|player| player.position + player.velocity * ticks);
    others.chain(viewer).min_by_key(|prey| prey.distance_squared(from))
}

/// Runs a pursuit for `ticks`, and gives where the last of them begins and ends.
fn last_stride_px(
    mut pursuit: Pursuit,
    ticks: i32,
    prey: impl Fn(i32, Vec2) -> Option<Vec2>,
    game: &Extraction,
) -> [PointPx; 2] {
    let reach = px(game.tuning.wild.encounter_px);
    let mut from = pursuit.position;
    let mut has_caught_prey = false;
    for tick in 1..=ticks {
        from = pursuit.position;
        if has_caught_prey || tick > MAX_LEAD_TICKS || !pursuit.goes_on(&game.tuning) {
            break;
        }
        let prey = prey(tick, from);
        pursuit.step(prey, &game.map, &game.tuning);
        has_caught_prey = prey.is_some_and(|prey| prey.is_within(reach, pursuit.position));
    }
    [in_px(from), in_px(pursuit.position)]
}
