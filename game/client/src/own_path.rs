//! Where the player was at each of their recent predicted ticks.
//!
//! The server runs the same steps, so it tests hits on the player against these same positions.

use std::collections::VecDeque;
use std::time::Duration;

use glam::Vec2;
use gloam_netcode::{Game, Replica, Tick, push_bounded};
use gloam_rules::{Body, Exposure};

use crate::pixels::in_px;

/// This covers the longest rewind of lag compensation together with the slowest link.
const REMEMBERED_TICKS: usize = 64;

/// The player at the end of one tick.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Waypoint {
    pub tick: Tick,
    pub position_px: Vec2,
    pub velocity_px_per_tick: Vec2,
    pub exposure: Exposure,
}

impl Waypoint {
    fn new(tick: Tick, (body, exposure): (Body, Exposure)) -> Self {
        Self {
            tick,
            position_px: in_px(body.position),
            velocity_px_per_tick: in_px(body.velocity),
            exposure,
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct OwnPath {
    /// The oldest comes first. The newest may be of the tick in progress, and is replaced whenever
    /// the controls change that tick's step.
    waypoints: VecDeque<Waypoint>,
}

impl OwnPath {
    /// Adds the player's last finished tick and the tick in progress. `describe` takes the body and
    /// its *exposure*, which says what a projectile does on meeting it, from a mode's predicted
    /// state.
    pub fn update<G: Game>(
        &mut self,
        replica: &Replica<G>,
        now: Duration,
        describe: impl Fn(&G::State) -> (Body, Exposure),
    ) {
        let (tick, state) = replica.predicted();
        self.add(Waypoint::new(tick, describe(&state)));
        if !replica.is_watching() {
            self.add(Waypoint::new(tick + 1, describe(&replica.own(now).state)));
        }
    }

    /// Replaces any waypoints of the same tick or a later one.
    fn add(&mut self, waypoint: Waypoint) {
        while self.waypoints.pop_back_if(|known| !waypoint.tick.is_after(known.tick)).is_some() {}
        push_bounded(&mut self.waypoints, REMEMBERED_TICKS, waypoint);
    }

    pub fn newest(&self) -> Option<Waypoint> {
        self.waypoints.back().copied()
    }

    /// The player's position and exposure at `ticks_later` after `tick`. Beyond the newest waypoint,
    /// the player is taken to keep their velocity.
    pub fn at(&self, tick: Tick, ticks_later: f32) -> (Vec2, Exposure) {
        let time_of = |waypoint: &Waypoint| (waypoint.tick - tick) as f32;
        let next =
            self.waypoints.partition_point(|waypoint| time_of(waypoint) <= ticks_later).max(1);
        let Some(from) = self.waypoints.get(next - 1) else {
            return (Vec2::ZERO, Exposure::default());
        };
        let elapsed_ticks = (ticks_later - time_of(from)).max(0.0);
        let position_px = match self.waypoints.get(next) {
            Some(to) => {
                let share = elapsed_ticks / (to.tick - from.tick) as f32;
                from.position_px.lerp_monotonic(to.position_px, share)
            }
            None => from.position_px + from.velocity_px_per_tick * elapsed_ticks,
        };
        (position_px, from.exposure)
    }
}
