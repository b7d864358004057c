//! Arranges a round directly, for tests and for the network lab's scenarios.

use super::Round;
use crate::extraction::seat_set::SeatSet;
use crate::extraction::wilds::{Creature, Wilds};
use crate::extraction::{LandmarkKind, Temper, ThingId};
use crate::geometry::{Angle, Tile, Vec2};
use crate::input::Seat;
use crate::rewind::PositionHistory;
use crate::taming::{Expedition, Find, Key, SpeciesId, Wild};

pub struct Staging<'a> {
    round: &'a mut Round,
}

impl Round {
    pub fn stage(&mut self) -> Staging<'_> {
        Staging { round: self }
    }
}

impl Staging<'_> {
    pub fn place(&mut self, seat: Seat, position: Vec2) -> &mut Self {
        let player = &mut self.round.players[seat.index()];
        player.runner.interrupt(|runner| runner.body.position = position);
        player.history = PositionHistory::new(position);
        player.timeline.forget_shown();
        player.rest_until = 0;
        self
    }

    /// Changes what a roaming player carries.
    pub fn equip(&mut self, seat: Seat, change: impl FnOnce(&mut Expedition)) -> &mut Self {
        change(&mut self.round.players[seat.index()].expedition);
        self.round.announce_inventory(seat);
        self
    }

    /// Moves the clock on, and opens the portals that are due by then.
    pub fn skip_to(&mut self, elapsed_ticks: u32) -> &mut Self {
        self.round.elapsed_ticks = self.round.elapsed_ticks.max(elapsed_ticks);
        self.round.open_due_portals();
        self
    }

    /// Takes every monster, chest and landmark out of the cave, and lets no geode surface.
    ///
    /// # Panics
    ///
    /// During a fight.
    pub fn clear(&mut self) -> &mut Self {
        assert!(self.round.encounters.is_empty(), "the cave cannot be cleared during a fight");
        self.round.wilds = Wilds::none(&self.round.context.map);
        self.round.players.iter_mut().for_each(|player| player.last_foes.clear());
        self.round.chests.clear();
        self.round.lairs.clear();
        self.round.geodes_surfaced = u8::MAX;
        if !std::mem::take(&mut self.round.sites).is_empty() {
            self.round.seats().for_each(|seat| self.round.announce_survey(seat));
        }
        self
    }

    pub fn add_monster(&mut self, wild: Wild, temper: Temper, position: Vec2) -> ThingId {
        let id = self.round.ids.fresh();
        self.round.wilds.add(Creature::new(id, wild, temper, position));
        id
    }

    pub fn add_chest(&mut self, chain: Key, position: Vec2) -> &mut Self {
        self.add_chest_with(vec![Find::Chain(chain)], position)
    }

    pub fn add_chest_with(&mut self, finds: Vec<Find>, position: Vec2) -> &mut Self {
        self.round.add_chest(position, finds);
        self
    }

    /// Adds a landmark. A hoard comes with its guardian, and a geode with its monsters and chests.
    pub fn add_landmark(&mut self, kind: LandmarkKind, position: Vec2) -> &mut Self {
        match kind {
            LandmarkKind::Hoard(Some(keeper)) => {
                self.round.add_hoard(keeper.guardian, keeper.level, position, SeatSet::ALL);
            }
            LandmarkKind::Geode => self.round.add_geode(position),
            _ => self.round.add_site(kind, position),
        }
        self.round.seats().for_each(|seat| self.round.announce_survey(seat));
        self
    }

    /// From now on no fight starts and no chest opens. Monsters still chase, and chains still fly.
    pub fn keep_peace(&mut self) -> &mut Self {
        self.round.is_peaceful = true;
        self
    }

    pub fn allow_fights(&mut self) -> &mut Self {
        self.round.is_peaceful = false;
        self
    }

    /// The `roam` scenario: an empty cave.
    pub fn roam(&mut self) -> &mut Self {
        self.clear().keep_peace()
    }

    /// The `crowd` scenario: every player in the cave's widest hall with four chasers, four
    /// resting monsters and four chests, and no fights. Returns the middle of the hall.
    pub fn crowd(&mut self) -> Vec2 {
        self.clear().keep_peace();
        let hall = self.widest_hall();
        for seat in self.round.seats() {
            self.place(seat, self.round.beside(hall, Angle(seat.0 * 16), 160));
        }
        let chain = self.round.context.content.basic_chain().key.clone();
        for quarter in 0..4 {
            let wild = Wild::new(SpeciesId(quarter.into()), 3);
            let side = Angle(quarter * 64);
            self.add_monster(wild, Temper::Chaser, self.round.beside(hall, side, 280));
            self.add_monster(wild, Temper::Placid, self.round.beside(hall, side.turned(21), 240));
            self.add_chest(chain.clone(), self.round.beside(hall, side.turned(42), 240));
        }
        hall
    }

    fn widest_hall(&self) -> Vec2 {
        const REACH_TILES: i32 = 4;
        let map = &self.round.context.map;
        let floor_around = |tile: &Tile| {
            let span = || -REACH_TILES..=REACH_TILES;
            let around = span().flat_map(|dy| span().map(move |dx| tile.offset(dx, dy)));
            around.filter(|&other| map.is_walkable(other)).count()
        };
        map.floor().max_by_key(floor_around).map_or(map.middle(), Tile::centre)
    }
}
