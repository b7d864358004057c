//! Where the player has been on their own timeline, which is what the server tests hits against.

use std::collections::VecDeque;
use std::time::Duration;

use gloam_netcode::{Game, Replica, Tick, push_bounded};
use gloam_rules::{Body, Exposure};

use crate::plane::{PointPx, between, in_px, plus, times};

/// Longer than the longest rewind and the slowest link together.
const REMEMBERED_TICKS: usize = 64;

/// The player after one tick.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Waypoint {
    pub tick: Tick,
    pub position_px: PointPx,
    pub velocity_px_per_tick: PointPx,
    pub exposure: Exposure,
}

impl Waypoint {
    fn new(tick: Tick, (body, exposure): (Body, Exposure)) -> Self {
        let position_px = in_px(body.position);
        Self { tick, position_px, velocity_px_per_tick: in_px(body.velocity), exposure }
    }
}

/// Oldest first. The last may be of the step in progress, and is replaced until that has ended.
#[derive(Clone, Default)]
pub(crate) struct OwnPath(VecDeque<Waypoint>);

impl OwnPath {
    /// Takes the player's last step and the one in progress. `describe` reads a mode's state.
    pub fn follow<G: Game>(
        &mut self,
        replica: &Replica<G>,
        now: Duration,
        describe: impl Fn(&G::State) -> (Body, Exposure),
    ) {
        let (tick, state) = replica.predicted();
        self.note(Waypoint::new(tick, describe(&state)));
        if !replica.is_watching() {
            self.note(Waypoint::new(tick + 1, describe(&replica.own(now).state)));
        }
    }

    /// Replaces what was known of this tick and any later one.
    fn note(&mut self, waypoint: Waypoint) {
        while self.0.pop_back_if(|known| !waypoint.tick.is_after(known.tick)).is_some() {}
        push_bounded(&mut self.0, REMEMBERED_TICKS, waypoint);
    }

    pub fn newest(&self) -> Option<Waypoint> {
        self.0.back().copied()
    }

    /// The player `ticks_later` than `tick`. Past the newest waypoint they keep their course.
    pub fn at(&self, tick: Tick, ticks_later: f32) -> (PointPx, Exposure) {
        let time_of = |waypoint: &Waypoint| (waypoint.tick - tick) as f32;
        let later = self.0.partition_point(|waypoint| time_of(waypoint) <= ticks_later);
        let Some(from) = self.0.get(later.saturating_sub(1)) else { return Default::default() };
        let since_ticks = (ticks_later - time_of(from)).max(0.0);
        let position_px = match self.0.get(later.max(1)) {
            Some(to) => between(
                from.position_px,
                to.position_px,
                since_ticks / (to.tick - from.tick) as f32,
            ),
            None => plus(from.position_px, times(from.velocity_px_per_tick, since_ticks)),
        };
        (position_px, from.exposure)
    }
}
