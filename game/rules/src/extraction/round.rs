//! The state of a round, and the order of its tick.

use std::sync::Arc;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::layout::Layout;
use super::portal::Portals;
use super::zone::Danger;
use super::{Briefing, Runner, Sight, Thing, ThingKind, Zone};
use crate::chance::seeded;
use crate::input::{Input, MAX_SEATS, Seat};
use crate::map::Map;
use crate::movement::Body;
use crate::tuning::Tuning;
use crate::units::px;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Extracted,
    Wipe,
    Zone,
    Timeout,
    Disconnect,
}

/// Something that must reach a player or the store.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// Comes exactly once for each seat.
    RunEnded { seat: Seat, outcome: Outcome },
}

pub(super) struct Player {
    pub(super) runner: Runner,
    pub(super) danger: Danger,
    pub(super) outcome: Option<Outcome>,
}

pub struct Round {
    pub(super) map: Arc<Map>,
    pub(super) tuning: Arc<Tuning>,
    pub(super) layout: Layout,
    pub(super) zone: Zone,
    pub(super) portals: Portals,
    pub(super) players: Vec<Player>,
    pub(super) elapsed_ticks: u32,
    events: Vec<Event>,
}

impl Round {
    /// Seats `entrants` players, from seat 0 up.
    ///
    /// # Panics
    ///
    /// With more than [`MAX_SEATS`] entrants, or a map without floor.
    pub fn new(map: Arc<Map>, tuning: Arc<Tuning>, secret_seed: u64, entrants: usize) -> Self {
        assert!(entrants <= MAX_SEATS, "a round seats at most {MAX_SEATS}");
        let mut rng = seeded(secret_seed);
        let layout = Layout::survey(&map, &tuning, &mut rng);
        let zone = Zone::place(&map, layout.floor(), &mut rng);
        let portals = Portals::new(rng.random());
        let players = (layout.spawns(entrants, &tuning).into_iter())
            .map(|spawn| Player {
                runner: Runner { body: Body::at(spawn, &tuning), ..Runner::default() },
                danger: Danger::default(),
                outcome: None,
            })
            .collect();
        Self { map, tuning, layout, zone, portals, players, elapsed_ticks: 0, events: Vec::new() }
    }

    pub fn map(&self) -> &Arc<Map> {
        &self.map
    }

    pub fn elapsed_ticks(&self) -> u32 {
        self.elapsed_ticks
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        (0..self.players.len() as u8).map(Seat)
    }

    pub fn briefing(&self, seat: Seat) -> Briefing {
        Briefing { seat, terrain_seed: self.map.terrain_seed(), zone: self.zone }
    }

    /// `None` while the run goes on.
    pub fn outcome(&self, seat: Seat) -> Option<Outcome> {
        self.players.get(seat.index())?.outcome
    }

    pub fn is_over(&self) -> bool {
        self.players.iter().all(|player| player.outcome.is_some())
    }

    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.events.drain(..)
    }

    /// Advances one tick. `inputs` is indexed by seat, and a seat beyond it stands still.
    pub fn tick(&mut self, inputs: &[Input]) {
        self.elapsed_ticks += 1;
        self.portals.open_due(self.elapsed_ticks, &self.zone, self.layout.floor(), &self.tuning);
        for (index, player) in self.players.iter_mut().enumerate() {
            let idle = Input { primary_presses: player.runner.presses_seen, ..Input::default() };
            player.runner.step(inputs.get(index).unwrap_or(&idle), &self.map, &self.tuning);
        }
        for seat in self.seats() {
            self.judge_run(seat);
        }
    }

    /// Ends a run as a disconnect, unless it has already ended.
    pub fn leave(&mut self, seat: Seat) {
        self.end_run(seat, Outcome::Disconnect);
    }

    fn judge_run(&mut self, seat: Seat) {
        let (rules, radius_px) = (&self.tuning.round, self.zone_radius_px());
        let player = &mut self.players[seat.index()];
        if player.outcome.is_some() {
            return;
        }
        let position = player.runner.body.position;
        player.danger.tick(self.zone.contains(radius_px, position), rules);
        if self.portals.any_within(rules.portal_reach_px, position) {
            self.end_run(seat, Outcome::Extracted);
        } else if player.danger.is_full(rules) {
            self.end_run(seat, Outcome::Zone);
        } else if self.elapsed_ticks >= rules.length_ticks {
            self.end_run(seat, Outcome::Timeout);
        }
    }

    /// The one function that ends a run.
    fn end_run(&mut self, seat: Seat, outcome: Outcome) {
        let Some(player) = self.players.get_mut(seat.index()) else { return };
        if player.outcome.is_none() {
            player.outcome = Some(outcome);
            player.runner.set_held(true);
            self.events.push(Event::RunEnded { seat, outcome });
        }
    }

    pub(super) fn zone_radius_px(&self) -> i32 {
        self.zone.radius_px(self.elapsed_ticks, &self.tuning)
    }

    pub fn sight(&self, seat: Seat) -> Sight {
        let mut sight = Sight::default();
        self.fill_sight(seat, &mut sight);
        sight
    }

    /// As [`Round::sight`], into a buffer that is used again.
    pub fn fill_sight(&self, seat: Seat, sight: &mut Sight) {
        let viewer = &self.players[seat.index()];
        sight.elapsed_ticks = self.elapsed_ticks;
        sight.runner = viewer.runner;
        sight.danger_permille = viewer.danger.permille(&self.tuning.round);
        sight.zone_radius_px = self.zone_radius_px();
        self.portals.positions().clone_into(&mut sight.portals);

        let (eye, reach) = (viewer.runner.body.position, px(self.tuning.view.radius_px));
        sight.things.clear();
        for (other, player) in self.seats().zip(&self.players) {
            let Body { position, velocity, .. } = player.runner.body;
            if other != seat && player.outcome.is_none() && eye.is_within(reach, position) {
                let kind = ThingKind::Player { seat: other, busy: player.runner.held };
                sight.things.push(Thing { id: other.into(), position, velocity, kind });
            }
        }
    }
}
