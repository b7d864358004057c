//! Bolts and chains that could hit the player, drawn on the player's own timeline.
//!
//! The server tests a flight against where its shooter saw the player. So at the player's own tick
//! `t`, the flight that can hit them has the age `t + rewind - launch`. That is later than any
//! snapshot shows it, but a flight is a straight line, and the client knows its own path.

mod drawn_flight;
mod forecast;

use std::time::Duration;

use gloam_netcode::{Entity, Replica, Tick, View};
use gloam_protocol::Synced;
use gloam_rules::thing::ThingOf;
use gloam_rules::{Flight, Inbound, TICK_HZ, ThingId};

use self::drawn_flight::{DrawnFlight, Present};
use self::forecast::{Course, Forecast};
use crate::own_path::{OwnPath, Waypoint};
use crate::plane::{PointPx, times};
use crate::scene_thing::SceneThing;

/// More than eight enemies can have in the air. Any others are not drawn.
const MAX_FLIGHTS: usize = 256;

/// What a flight is and does, whoever it meets.
#[derive(Clone, Copy)]
pub(crate) struct Missile {
    pub flight: Flight,
    pub hit_px: i32,
    /// Zero if it has no splash.
    pub splash_px: i32,
}

/// What a mode has to say about its flights.
pub(crate) trait InboundRules<Kind>: Synced<Thing = ThingOf<Kind>> {
    fn inbound(kind: &Kind) -> Option<Inbound>;

    /// For a thing that is at its origin.
    fn missile(&self, thing: &ThingOf<Kind>) -> Option<Missile>;

    /// Whether `other` stops a flight of this kind, as far as a client can tell.
    fn blocks(other: &Kind, flight: &Kind) -> bool;

    fn elapsed_ticks(&self, view: &View, tick: Tick) -> u32;
}

#[derive(Clone)]
struct TrackedFlight<Kind> {
    thing: ThingOf<Kind>,
    course: Course,
    forecast: Forecast,
    drawn: DrawnFlight,
}

#[derive(Clone)]
pub(crate) struct InboundFlights<Kind> {
    flights: Vec<TrackedFlight<Kind>>,
    /// What the forecasts were made from: the newest snapshot, and the player's newest step.
    snapshot_tick: Option<Tick>,
    waypoint: Option<Waypoint>,
}

impl<Kind> Default for InboundFlights<Kind> {
    fn default() -> Self {
        Self { flights: Vec::new(), snapshot_tick: None, waypoint: None }
    }
}

impl<Kind: Copy> InboundFlights<Kind> {
    /// Follows a change of the replica. Gives the flights that the server newly says hit the player.
    pub fn follow<G: InboundRules<Kind>>(
        &mut self,
        replica: &Replica<G>,
        path: &OwnPath,
        now: Duration,
    ) -> Vec<ThingId> {
        let newest_tick = replica.follower().newest().0;
        let has_snapshot = self.snapshot_tick.replace(newest_tick) != Some(newest_tick);
        let has_step = std::mem::replace(&mut self.waypoint, path.newest()) != path.newest();
        let hits = if has_snapshot { self.take_snapshot(replica, now) } else { Vec::new() };
        if self.flights.is_empty() || !(has_snapshot || has_step) {
            return hits;
        }

        let present = Present::of(replica, path, now);
        for flight in &mut self.flights {
            if !flight.drawn.has_struck() {
                let blockers = blockers_of(replica, flight);
                flight.forecast = flight.course.forecast(path, &blockers, |blocker, ticks| {
                    let moment = replica.follower().moment_at(flight.course.launch_tick, ticks);
                    Some(moment.entity(replica.follower().game(), blocker.0)?.position_px)
                });
            }
            flight.drawn.steer(&flight.course, &flight.forecast, &present);
        }
        self.flights.retain(|flight| {
            flight.course.is_in_snapshot() || !flight.drawn.is_gone(present.local)
        });
        hits
    }

    /// Puts the flights into a scene, in place of the snapshots' own.
    pub fn draw<G: InboundRules<Kind>>(
        &self,
        things: &mut Vec<SceneThing<ThingOf<Kind>>>,
        own_px: PointPx,
        now: Duration,
    ) {
        things.retain(|seen| {
            let is_tracked = self.flights.iter().any(|flight| flight.thing.id == seen.thing.id);
            !is_tracked && G::inbound(&seen.thing.kind).is_none()
        });
        things.extend(self.flights.iter().filter_map(|flight| {
            let pose = flight.drawn.pose(&flight.course, own_px, G::in_ticks(now))?;
            Some(SceneThing {
                thing: flight.thing,
                position_px: pose.position_px,
                velocity_px_per_s: times(pose.velocity_px_per_tick, TICK_HZ as f32),
                newest_px: None,
            })
        }));
    }

    fn take_snapshot<G: InboundRules<Kind>>(
        &mut self,
        replica: &Replica<G>,
        now: Duration,
    ) -> Vec<ThingId> {
        let game = replica.follower().game();
        let (tick, view) = replica.follower().newest();
        let mut hits = Vec::new();
        for entity in &view.entities {
            let Some(thing) = game.thing(entity) else { continue };
            let Some(inbound) = G::inbound(&thing.kind) else { continue };
            if self.flights.len() < MAX_FLIGHTS
                && self.flights.iter().all(|flight| flight.thing.id != thing.id)
            {
                self.flights.extend(TrackedFlight::new(replica, entity, inbound, now));
            }
            if let Some(flight) = self.flights.iter_mut().find(|known| known.thing.id == thing.id) {
                if inbound.has_hit_viewer && !flight.course.has_hit_viewer {
                    hits.push(thing.id);
                }
                flight.course.note_present(tick, inbound);
            }
        }
        self.flights.iter_mut().for_each(|flight| flight.course.note_snapshot_read(tick));
        hits
    }
}

impl<Kind: Copy> TrackedFlight<Kind> {
    fn new<G: InboundRules<Kind>>(
        replica: &Replica<G>,
        entity: &Entity,
        inbound: Inbound,
        now: Duration,
    ) -> Option<Self> {
        let game = replica.follower().game();
        let (tick, view) = replica.follower().newest();
        let age_ticks = i32::from(inbound.age_ticks(game.elapsed_ticks(view, tick)));
        let thing = game.thing(&Entity { motion: entity.motion.after(-age_ticks), ..*entity })?;
        let course = Course::new(game.missile(&thing)?, tick - age_ticks, inbound);
        let shown_age = course.ticks_since_launch(replica.status(now).shown_tick);
        let drawn = DrawnFlight::new(shown_age, G::in_ticks(now));
        Some(Self { thing, course, forecast: Forecast::default(), drawn })
    }
}

/// The things that are near enough to the flight's line to stop it. They are taken from the moment
/// that the server tests next, since one who has died since then still stops it.
fn blockers_of<G: InboundRules<Kind>, Kind>(
    replica: &Replica<G>,
    flight: &TrackedFlight<Kind>,
) -> Vec<ThingId> {
    let game = replica.follower().game();
    let moment =
        replica.follower().moment_at(flight.course.launch_tick, flight.course.untested_ticks());
    (moment.earlier.entities.iter())
        .filter(|entity| flight.course.may_pass(G::in_px(entity.motion.position)))
        .filter_map(|entity| game.thing(entity))
        .filter(|other| G::blocks(&other.kind, &flight.thing.kind))
        .map(|other| other.id)
        .collect()
}
