//! The wild monsters of a cave. A tick updates only those that are near a player.

mod creature;
mod spatial_grid;
mod spawn_table;
mod territory;

use std::ops::Index;

pub(super) use self::creature::Creature;
pub use self::creature::Temper;
use self::spatial_grid::SpatialGrid;
pub(super) use self::spawn_table::rare;
pub(super) use self::territory::Territory;
use super::layout::Layout;
use super::{Mood, RoundContext};
use crate::chance::SeededRng;
use crate::geometry::Vec2;
use crate::input::Seat;
use crate::map::Map;
use crate::taming::Wild;
use crate::thing::ThingIds;
use crate::tuning::Tuning;
use crate::units::{TILE_SUBPIXELS, px};

/// A player whom monsters could fight.
#[derive(Clone, Copy)]
pub(super) struct Prey {
    pub seat: Seat,
    /// The position after the player's newest step that has arrived.
    pub position: Vec2,
    pub shown_at: Vec2,
    pub is_late: bool,
}

pub(super) struct Wilds {
    /// A monster that was beaten or caught keeps its index here, but is removed from the spatial
    /// grid.
    creatures: Vec<Creature>,
    grid: SpatialGrid,
    /// The monsters that moved in the last tick. They are updated in the next one even if no player
    /// is near.
    moving: Vec<usize>,
}

impl Wilds {
    pub(super) fn none(map: &Map) -> Self {
        Self { creatures: Vec::new(), grid: SpatialGrid::covering(map), moving: Vec::new() }
    }

    /// Scatters monsters over the floor, clear of the spawns and the landmarks.
    pub(super) fn populate(
        &mut self,
        context: &RoundContext,
        layout: &Layout,
        spawns: &[Vec2],
        landmarks: &[Vec2],
        ids: &mut ThingIds,
        rng: &mut SeededRng,
    ) {
        let RoundContext { map, tuning, .. } = context;
        let clearance = px(tuning.wild.spawn_clearance_px);
        let lairs = (layout.floor().map(|tile| tile.centre()))
            .filter(|&lair| !spawns.iter().any(|spawn| spawn.is_within(clearance, lair)))
            .filter(|&lair| {
                !landmarks.iter().any(|landmark| landmark.is_within(3 * TILE_SUBPIXELS, lair))
            });
        for lair in lairs.take(tuning.wild.monsters.into()) {
            let wild = spawn_table::wild(layout.habitat(lair, map), context, rng);
            self.add(Creature::new(
                ids.fresh(),
                wild,
                spawn_table::temper(&tuning.wild, rng),
                lair,
            ));
        }
    }

    pub(super) fn add(&mut self, creature: Creature) {
        self.grid.insert(self.creatures.len(), creature.position);
        self.creatures.push(creature);
    }

    /// The monsters within `reach` of a point, with their indices.
    pub(super) fn near(&self, point: Vec2, reach: i32) -> impl Iterator<Item = (usize, &Creature)> {
        self.grid.within(reach, point).map(|index| (index, &self[index]))
    }

    /// Advances the monsters that can notice one of `prey`.
    ///
    /// A chaser runs toward the position that other players are shown. An ambusher instead advances
    /// in step with its prey's inputs, so a player who withholds inputs can neither scout it nor
    /// outrun it.
    pub(super) fn tick(&mut self, prey: &[Prey], now: u32, map: &Map, tuning: &Tuning) {
        let notice = px(tuning.wild.chase_px.max(tuning.wild.ambush_px));
        let mut awake = std::mem::take(&mut self.moving);
        for player in prey {
            for (index, creature) in self.near(player.position, notice) {
                if creature.may_move() {
                    awake.push(index);
                }
            }
        }
        awake.sort_unstable();
        awake.dedup();
        awake.retain(|&index| {
            match nearest(prey, &self[index]) {
                Some(prey) if self[index].is_ambushing() && prey.is_late => {
                    self.creatures[index].wait();
                }
                Some(prey) if self[index].is_ambushing() => {
                    self.step(index, Some(prey.position), now, map, tuning);
                }
                prey => self.step(index, prey.map(|target| target.shown_at), now, map, tuning),
            }
            self[index].is_moving()
        });
        self.moving = awake;
    }

    /// Advances the ambushers that were waiting for a player's late step. That step belongs to
    /// `tick`, and reached `position`.
    pub(super) fn catch_up_ambushers(
        &mut self,
        position: Vec2,
        prey: &[Prey],
        tick: u32,
        map: &Map,
        tuning: &Tuning,
    ) {
        let notice = px(tuning.wild.chase_px.max(tuning.wild.ambush_px));
        let mut moving = std::mem::take(&mut self.moving);
        let waiting = (self.near(position, notice))
            .filter(|(_, creature)| creature.is_ambushing() && creature.moved_at_tick() < tick)
            .filter(|(_, creature)| {
                nearest(prey, creature).is_some_and(|closest| closest.position == position)
            });
        let already_moving = moving.len();
        moving.extend(waiting.map(|(index, _)| index));
        for &index in &moving[already_moving..] {
            self.step(index, Some(position), tick, map, tuning);
        }
        self.moving = moving;
    }

    fn step(&mut self, index: usize, prey: Option<Vec2>, tick: u32, map: &Map, tuning: &Tuning) {
        let creature = &mut self.creatures[index];
        let start = creature.position;
        creature.step(prey, tick, map, tuning);
        self.grid.relocate(index, start, creature.position);
    }

    pub(super) fn enter_fight(&mut self, index: usize) -> Wild {
        self.creatures[index].set_mood(Mood::Fighting);
        self.creatures[index].wild
    }

    /// Makes a monster placid, so that it does not chase the player who has fled from it.
    pub(super) fn lose_interest(&mut self, index: usize) {
        self.creatures[index].temper = Temper::Placid;
    }

    /// Returns a monster to the cave as its fight left it, or removes it if it did not survive.
    pub(super) fn leave_fight(&mut self, index: usize, survivor: Option<Wild>) {
        let creature = &mut self.creatures[index];
        match survivor {
            Some(wild) => {
                creature.wild = wild;
                creature.set_mood(Mood::Resting);
            }
            None => self.grid.remove(index, creature.position),
        }
    }
}

fn nearest(prey: &[Prey], hunter: &Creature) -> Option<Prey> {
    let hunted = prey.iter().copied().filter(|prey| hunter.hunts(prey.seat, prey.position));
    hunted.min_by_key(|prey| prey.position.distance_squared(hunter.position))
}

impl Index<usize> for Wilds {
    type Output = Creature;

    fn index(&self, index: usize) -> &Creature {
        &self.creatures[index]
    }
}
