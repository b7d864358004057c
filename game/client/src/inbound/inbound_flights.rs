//! Tracks every projectile that could hit the player, from its first snapshot until it is gone.

use std::time::Duration;

use glam::Vec2;
use gloam_netcode::{Entity, Replica, Tick};
use gloam_rules::thing::ThingOf;
use gloam_rules::{Inbound, TICK_HZ, ThingId};

use super::drawn_flight::{DrawnFlight, PlayerNow};
use super::forecast::Forecast;
use super::inbound_rules::InboundRules;
use super::reported_flight::ReportedFlight;
use crate::own_path::{OwnPath, Waypoint};
use crate::scene_thing::SceneThing;

/// This is more than eight enemies can have in the air. Any further flights are not drawn.
const MAX_FLIGHTS: usize = 256;

#[derive(Clone)]
pub(crate) struct InboundFlights<Kind> {
    flights: Vec<TrackedFlight<Kind>>,
    /// The forecasts depend on the newest snapshot and on the player's newest step. They are made
    /// again only when one of these two changes.
    snapshot_tick: Option<Tick>,
    own_step: Option<Waypoint>,
}

impl<Kind> Default for InboundFlights<Kind> {
    fn default() -> Self {
        Self { flights: Vec::new(), snapshot_tick: None, own_step: None }
    }
}

impl<Kind: Copy> InboundFlights<Kind> {
    /// Call this after every change of the replica, once `path` has been updated. Returns the
    /// flights that the server has newly reported to have hit the player.
    pub fn update<G: InboundRules<Kind>>(
        &mut self,
        replica: &Replica<G>,
        path: &OwnPath,
        now: Duration,
    ) -> Vec<ThingId> {
        let (newest_tick, _) = replica.follower().newest();
        let has_new_snapshot = self.snapshot_tick != Some(newest_tick);
        let has_new_step = self.own_step != path.newest();
        self.snapshot_tick = Some(newest_tick);
        self.own_step = path.newest();

        let hits = if has_new_snapshot { self.read_snapshot(replica, now) } else { Vec::new() };
        if self.flights.is_empty() || !(has_new_snapshot || has_new_step) {
            return hits;
        }
        let player = PlayerNow::of(replica, path, now);
        for flight in &mut self.flights {
            if !flight.drawn.has_struck() {
                flight.update_forecast(replica, path);
            }
            flight.drawn.steer(&flight.reported, &flight.forecast, &player);
        }
        self.flights.retain(|flight| {
            flight.reported.is_in_snapshot() || !flight.drawn.is_gone(player.local_ticks)
        });
        hits
    }

    /// Replaces a scene's interpolated inbound projectiles with the tracked ones.
    pub fn draw<G: InboundRules<Kind>>(
        &self,
        things: &mut Vec<SceneThing<ThingOf<Kind>>>,
        own_px: Vec2,
        now: Duration,
    ) {
        things.retain(|drawn| {
            !self.is_tracked(drawn.thing.id) && G::inbound(&drawn.thing.kind).is_none()
        });
        for flight in &self.flights {
            if let Some(pose) = flight.drawn.pose(&flight.reported, own_px, G::in_ticks(now)) {
                things.push(SceneThing {
                    thing: flight.thing,
                    position_px: pose.position_px.into(),
                    velocity_px_per_s: (pose.velocity_px_per_tick * TICK_HZ as f32).into(),
                    newest_px: None,
                });
            }
        }
    }

    fn is_tracked(&self, id: ThingId) -> bool {
        self.flights.iter().any(|flight| flight.thing.id == id)
    }

    /// Returns the flights that this snapshot is the first to report as hits on the player.
    fn read_snapshot<G: InboundRules<Kind>>(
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
            if self.flights.len() < MAX_FLIGHTS && !self.is_tracked(thing.id) {
                self.flights.extend(TrackedFlight::new(replica, entity, inbound, now));
            }
            if let Some(flight) = self.flights.iter_mut().find(|known| known.thing.id == thing.id) {
                if inbound.has_hit_viewer && !flight.reported.has_hit_player {
                    hits.push(thing.id);
                }
                flight.reported.note_entry(tick, inbound);
            }
        }
        for flight in &mut self.flights {
            flight.reported.note_end_of_snapshot(tick);
        }
        hits
    }
}

#[derive(Clone)]
struct TrackedFlight<Kind> {
    /// The projectile as it was at its launch.
    thing: ThingOf<Kind>,
    reported: ReportedFlight,
    forecast: Forecast,
    drawn: DrawnFlight,
}

impl<Kind: Copy> TrackedFlight<Kind> {
    /// Starts to track an entity of the newest snapshot, by tracing it back to its launch.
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
        let reported = ReportedFlight::new(game.projectile(&thing)?, tick - age_ticks, inbound);
        let shown_age = reported.ticks_since_launch(replica.status(now).shown_tick);
        let drawn = DrawnFlight::new(shown_age, G::in_ticks(now));
        Some(Self { thing, reported, forecast: Forecast::default(), drawn })
    }

    fn update_forecast<G: InboundRules<Kind>>(&mut self, replica: &Replica<G>, path: &OwnPath) {
        let follower = replica.follower();
        let position_px = |blocker: ThingId, ticks_since_launch| {
            let moment = follower.moment_at(self.reported.launch_tick, ticks_since_launch);
            Some(moment.entity(follower.game(), blocker.0)?.position_px.into())
        };
        self.forecast = Forecast::of(&self.reported, path, &self.blockers(replica), position_px);
    }

    /// The things that are near enough to the flight's line to stop it. They are taken from the time
    /// that the server will test next, because someone who has died since then still stops it.
    fn blockers<G: InboundRules<Kind>>(&self, replica: &Replica<G>) -> Vec<ThingId> {
        let follower = replica.follower();
        let moment =
            follower.moment_at(self.reported.launch_tick, self.reported.next_tested_ticks());
        (moment.earlier.entities.iter())
            .filter(|entity| self.reported.passes_near(G::in_px(entity.motion.position).into()))
            .filter_map(|entity| follower.game().thing(entity))
            .filter(|other| G::blocks(&other.kind, &self.thing.kind))
            .map(|other| other.id)
            .collect()
    }
}
