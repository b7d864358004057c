//! One wild monster, and how it behaves toward the nearest player.

use super::territory::Territory;
use crate::biome::Biome;
use crate::extraction::{Mood, Pursuit, Thing, ThingId, ThingKind};
use crate::geometry::{Angle, Vec2};
use crate::input::Seat;
use crate::map::Map;
use crate::rewind::{PositionHistory, ViewLag};
use crate::taming::Wild;
use crate::tuning::Tuning;
use crate::units::px;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Temper {
    Placid,
    Chaser,
    /// Hidden until a player comes close. It lunges once, and is placid from then on.
    Ambusher,
}

pub(in crate::extraction) struct Creature {
    pub id: ThingId,
    pub wild: Wild,
    pub temper: Temper,
    pub mood: Mood,
    pub position: Vec2,
    /// Only a guardian has one.
    pub territory: Option<Box<Territory>>,
    /// Placid monsters never move, so they have no trail.
    history: Option<Box<PositionHistory>>,
    velocity: Vec2,
    heading: Angle,
    /// How long the monster has been in this mood, counted only while a player is near.
    mood_ticks: u32,
}

impl Creature {
    pub fn new(id: ThingId, wild: Wild, temper: Temper, position: Vec2) -> Self {
        Self {
            id,
            wild,
            temper,
            mood: if temper == Temper::Ambusher { Mood::Lurking } else { Mood::Resting },
            position,
            territory: None,
            history: (temper != Temper::Placid).then(|| Box::new(PositionHistory::new(position))),
            velocity: Vec2::ZERO,
            heading: Angle::EAST,
            mood_ticks: 0,
        }
    }

    pub fn is_moving(&self) -> bool {
        self.mood.is_moving()
    }

    /// Whether [`Creature::step`] could change anything.
    pub fn may_move(&self) -> bool {
        match self.mood {
            Mood::Fighting => false,
            Mood::Resting => self.temper == Temper::Chaser,
            Mood::Lurking | Mood::Chasing | Mood::Lunging => true,
        }
    }

    /// The last tick in which the monster moved, or 0.
    pub fn moved_at_tick(&self) -> u32 {
        self.history.as_ref().map_or(0, |history| history.newest_tick())
    }

    /// Where the monster was at a recent tick.
    pub fn position_at(&self, tick: u32) -> Vec2 {
        self.history.as_ref().map_or(self.position, |history| history.at(tick))
    }

    /// Where a screen with this lag showed the monster.
    pub fn position_seen(&self, now: u32, lag: ViewLag) -> Vec2 {
        self.history.as_ref().map_or(self.position, |history| history.seen(now, lag))
    }

    pub fn is_ambushing(&self) -> bool {
        matches!(self.mood, Mood::Lurking | Mood::Lunging)
    }

    /// The highest speed of any monster, in sub-pixels a tick, on the fastest ground.
    pub fn top_speed(tuning: &Tuning) -> i32 {
        let speed_pct = Biome::ALL.map(|biome| tuning.biomes[biome].speed_pct).into_iter().max();
        tuning.wild.chase_px_per_s.max(tuning.wild.lunge_px_per_s) * speed_pct.unwrap_or(0) / 100
    }

    /// Skips a tick without moving.
    pub fn wait(&mut self) {
        self.velocity = Vec2::ZERO;
    }

    pub fn is_there_for(&self, seat: Seat) -> bool {
        self.territory.as_ref().is_none_or(|territory| territory.stands_for.contains(seat))
    }

    /// Whether the monster pays any heed to the player in this seat, who stands at `position`.
    pub fn hunts(&self, seat: Seat, position: Vec2) -> bool {
        self.territory.as_ref().is_none_or(|territory| {
            territory.hunted.contains(seat)
                && territory.post.is_within(px(territory.roam_px.into()), position)
        })
    }

    /// Whether a player at `eye` may know of this monster. `sense_px` is the range that the
    /// player's sensing upgrade adds.
    pub fn shows_to(&self, seat: Seat, eye: Vec2, sense_px: u32, tuning: &Tuning) -> bool {
        if !self.is_there_for(seat) {
            return self.mood == Mood::Fighting;
        }
        let sensed_px = tuning.wild.ambush_px.saturating_add_unsigned(sense_px);
        let sensed_px = sensed_px.min(tuning.view.radius_px);
        self.mood != Mood::Lurking || (sense_px > 0 && eye.is_within(px(sensed_px), self.position))
    }

    pub fn as_thing(&self, now: u32) -> Thing {
        let Wild { species, level, .. } = self.wild;
        let mood = self.mood;
        let set_off_tick =
            if self.is_moving() { now.wrapping_sub(self.mood_ticks) as u8 } else { 0 };
        let has_rare_colouring = self.wild.has_rare_colouring();
        let kind = ThingKind::Monster { species, level, mood, has_rare_colouring, set_off_tick };
        Thing { id: self.id, position: self.position, velocity: self.velocity, kind }
    }

    pub fn set_mood(&mut self, mood: Mood) {
        if self.mood != mood {
            self.mood = mood;
            self.mood_ticks = 0;
            self.velocity = Vec2::ZERO;
        }
    }

    /// Advances one tick. `prey` is the position of the nearest player whom the monster could
    /// fight.
    pub fn step(&mut self, prey: Option<Vec2>, now: u32, map: &Map, tuning: &Tuning) {
        self.set_mood(self.next_mood(prey, tuning));
        if !self.is_moving() {
            return;
        }
        let mut pursuit = self.pursuit();
        pursuit.step(prey, map, tuning);
        self.velocity = pursuit.position - self.position;
        self.position = pursuit.position;
        self.heading = pursuit.heading;
        self.mood_ticks = pursuit.mood_ticks;
        if let Some(history) = &mut self.history {
            history.record(now, self.position);
        }
    }

    fn pursuit(&self) -> Pursuit {
        let &Self { mood, mood_ticks, position, heading, .. } = self;
        Pursuit { mood, mood_ticks, position, heading }
    }

    fn next_mood(&self, prey: Option<Vec2>, tuning: &Tuning) -> Mood {
        let rules = &tuning.wild;
        let prey_within =
            |reach_px| prey.is_some_and(|prey| prey.is_within(px(reach_px), self.position));
        match self.mood {
            Mood::Lurking if prey_within(rules.ambush_px) => Mood::Lunging,
            Mood::Lunging if self.pursuit().goes_on(tuning) => Mood::Lunging,
            Mood::Lurking | Mood::Fighting => self.mood,
            _ if self.temper == Temper::Chaser && prey_within(rules.chase_px) => Mood::Chasing,
            _ => Mood::Resting,
        }
    }
}
