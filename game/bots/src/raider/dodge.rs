//! Sidesteps the bolts that a bot sees coming.

use std::str::FromStr;

use gloam_rules::robots::{Thing, ThingKind};
use gloam_rules::units::{px, secs};
use gloam_rules::{Angle, SeededRng, ThingId};
use rand::RngExt;

use super::raid_observation::RaidObservation;

/// A bot reacts to a bolt 200 ms after it first sees it, as a quick person would.
const REACTION_TICKS: u32 = 6;
/// A sidestep lasts long enough to sprint clear of a bolt's path.
const SIDESTEP_TICKS: u32 = 8;
/// A bot also dodges a bolt that would miss by less than this.
const MARGIN_PX: i32 = 10;
const MAX_OWED_SIDESTEPS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dodging {
    /// Steps out of the way of each bolt that is on course to hit.
    Seen,
    /// The control case for `Seen`: also sidesteps once for each such bolt, but later and in a
    /// random direction.
    Random,
}

impl Dodging {
    pub fn key(self) -> &'static str {
        match self {
            Self::Seen => "seen",
            Self::Random => "random",
        }
    }
}

impl FromStr for Dodging {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let is_typed = |known: &Self| known.key().eq_ignore_ascii_case(typed.trim());
        let known = [Self::Seen, Self::Random].into_iter().find(is_typed);
        known.ok_or_else(|| {
            format!("there is no way to dodge called {typed:?}: choose seen or random")
        })
    }
}

struct WatchedBolt {
    id: ThingId,
    first_seen_tick: u32,
    is_answered: bool,
}

pub(super) struct Dodger {
    dodging: Dodging,
    /// The number of calls of `heading`. The sight's own clock cannot be used, since it stalls when
    /// snapshots are late.
    tick: u32,
    bolts: Vec<WatchedBolt>,
    /// The tick at which each random sidestep is due.
    owed: Vec<u32>,
    sidestep: Angle,
    sidestep_ends_tick: u32,
    pub sidesteps: u32,
}

impl Dodger {
    pub fn new(dodging: Dodging) -> Self {
        Self {
            dodging,
            tick: 0,
            bolts: Vec::new(),
            owed: Vec::new(),
            sidestep: Angle::EAST,
            sidestep_ends_tick: 0,
            sidesteps: 0,
        }
    }

    /// Returns the direction to sprint in while a sidestep lasts. Call this once per tick.
    pub fn heading(&mut self, observation: &RaidObservation, rng: &mut SeededRng) -> Option<Angle> {
        self.tick += 1;
        match (self.dodging, self.react(observation)) {
            (Dodging::Seen, Some(way_out)) => self.begin(way_out),
            (Dodging::Random, Some(_)) if self.owed.len() < MAX_OWED_SIDESTEPS => {
                self.owed.push(self.tick + rng.random_range(secs(1) / 2..secs(2)));
            }
            _ => {}
        }
        if let Some(index) = self.owed.iter().position(|&due_tick| due_tick <= self.tick) {
            self.owed.swap_remove(index);
            self.begin(Angle(rng.random()));
        }
        (self.tick < self.sidestep_ends_tick).then_some(self.sidestep)
    }

    fn begin(&mut self, sidestep: Angle) {
        self.sidestep = sidestep;
        self.sidestep_ends_tick = self.tick + SIDESTEP_TICKS;
        self.sidesteps += 1;
    }

    /// Finds a bolt that is on course to hit and has been in sight for the reaction time, and
    /// returns the direction in which to dodge it.
    fn react(&mut self, observation: &RaidObservation) -> Option<Angle> {
        let ours = observation.me().team;
        let is_hostile = |kind| matches!(kind, ThingKind::Bolt { team, .. } if team != ours);
        let in_sight = Vec::from_iter(observation.things(is_hostile));
        self.bolts.retain(|watched| in_sight.iter().any(|bolt| bolt.id == watched.id));
        let mut answer = None;
        for bolt in in_sight {
            let Some(watched) = self.bolts.iter_mut().find(|watched| watched.id == bolt.id) else {
                let first_seen_tick = self.tick;
                self.bolts.push(WatchedBolt { id: bolt.id, first_seen_tick, is_answered: false });
                continue;
            };
            let has_reacted = self.tick - watched.first_seen_tick >= REACTION_TICKS;
            if has_reacted && !watched.is_answered && answer.is_none() {
                answer = way_out(bolt, observation);
                watched.is_answered = answer.is_some();
            }
        }
        answer
    }
}

/// The direction in which to dodge a bolt, or `None` if it will miss a raider who keeps their
/// course.
fn way_out(bolt: &Thing, observation: &RaidObservation) -> Option<Angle> {
    let position = observation.position();
    let velocity = observation.me().body.velocity;
    let closing = bolt.velocity - velocity;
    let approach = (position - bolt.position).dot(closing);
    if approach <= 0 {
        return None;
    }
    let horizon = bolt.position + closing * secs(1) as i32;
    let closest = position.closest_on_segment(bolt.position, horizon);
    if !closest.is_within(px(observation.tuning.raider.bolt_hit_px + MARGIN_PX), position) {
        return None;
    }
    // The shorter way out of the bolt's path is on the side that the raider is already on.
    let across = bolt.velocity.angle().turned(64);
    let is_across = (position - bolt.position).dot(across.vector(px(1))) >= 0;
    let nearer = if is_across { across } else { across.turned(128) };
    let is_open = |way: Angle| {
        let ahead = position + way.vector(px(40));
        observation.map().is_walkable(ahead.tile())
    };
    Some(if is_open(nearer) { nearer } else { nearer.turned(128) })
}
