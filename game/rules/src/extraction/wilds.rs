//! The monsters of a cave. Only those near a player cost anything.

mod buckets;
mod creature;
mod spawn_table;

use std::ops::Index;

use self::buckets::Buckets;
pub(super) use self::creature::Creature;
pub use self::creature::Temper;
pub(super) use self::spawn_table::rare;
use super::layout::Layout;
use super::{Mood, Setting};
use crate::chance::SeededRng;
use crate::geometry::Vec2;
use crate::map::Map;
use crate::taming::Wild;
use crate::thing::ThingIds;
use crate::tuning::Tuning;
use crate::units::{TILE_SUBPIXELS, px};

/// A player whom monsters could fight.
#[derive(Clone, Copy)]
pub(super) struct Prey {
    /// After their last step that has come.
    pub position: Vec2,
    pub shown_at: Vec2,
    pub is_late: bool,
}

pub(super) struct Wilds {
    /// A monster that was beaten or caught keeps its index, but is in no bucket.
    creatures: Vec<Creature>,
    buckets: Buckets,
    /// Those that moved in the last tick. They get another, even with no player near.
    stirring: Vec<usize>,
}

impl Wilds {
    pub(super) fn none(map: &Map) -> Self {
        Self { creatures: Vec::new(), buckets: Buckets::covering(map), stirring: Vec::new() }
    }

    /// Scatters monsters over the floor, clear of the spawns and the landmarks.
    pub(super) fn populate(
        &mut self,
        setting: &Setting,
        layout: &Layout,
        spawns: &[Vec2],
        landmarks: &[Vec2],
        ids: &mut ThingIds,
        rng: &mut SeededRng,
    ) {
        let Setting { map, tuning, content } = setting;
        let clearance = px(tuning.wild.spawn_clearance_px);
        let lairs = (layout.floor().map(|tile| tile.centre()))
            .filter(|&lair| !spawns.iter().any(|spawn| spawn.is_within(clearance, lair)))
            .filter(|&lair| !landmarks.iter().any(|it| it.is_within(3 * TILE_SUBPIXELS, lair)));
        for lair in lairs.take(tuning.wild.monsters.into()) {
            let biome = map.biome(lair.tile());
            let depth_pct = layout.depth_pct(lair);
            let wild = spawn_table::wild(biome, depth_pct, &tuning.wild, content, rng);
            self.add(Creature::new(
                ids.fresh(),
                wild,
                spawn_table::temper(&tuning.wild, rng),
                lair,
            ));
        }
    }

    pub(super) fn add(&mut self, creature: Creature) {
        self.buckets.insert(self.creatures.len(), creature.position);
        self.creatures.push(creature);
    }

    /// The monsters within `reach` of a point, with their indices.
    pub(super) fn near(&self, point: Vec2, reach: i32) -> impl Iterator<Item = (usize, &Creature)> {
        self.buckets.within(reach, point).map(|index| (index, &self[index]))
    }

    /// Advances the monsters that can notice one of `prey`.
    ///
    /// A chaser goes for the body that it is shown. An ambusher keeps time with its prey's steps
    /// instead, so that it can neither be scouted nor outrun by holding them back.
    pub(super) fn tick(&mut self, prey: &[Prey], now: u32, map: &Map, tuning: &Tuning) {
        let notice = px(tuning.wild.chase_px.max(tuning.wild.ambush_px));
        let mut awake = std::mem::take(&mut self.stirring);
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
            match nearest(prey, self[index].position) {
                Some(prey) if self[index].is_ambushing() && prey.is_late => {
                    self.creatures[index].wait();
                }
                Some(prey) if self[index].is_ambushing() => {
                    self.step(index, Some(prey.position), now, map, tuning);
                }
                prey => self.step(index, prey.map(|it| it.shown_at), now, map, tuning),
            }
            self[index].is_moving()
        });
        self.stirring = awake;
    }

    /// Gives the ambushers of one of `prey`, whose late step for `tick` reached `position`, theirs.
    pub(super) fn catch_up_ambushers(
        &mut self,
        position: Vec2,
        prey: &[Prey],
        tick: u32,
        map: &Map,
        tuning: &Tuning,
    ) {
        let notice = px(tuning.wild.chase_px.max(tuning.wild.ambush_px));
        let mut stirring = std::mem::take(&mut self.stirring);
        let waiting = (self.near(position, notice))
            .filter(|(_, it)| it.is_ambushing() && it.moved_at_tick() < tick)
            .filter(|(_, it)| nearest(prey, it.position).is_some_and(|it| it.position == position));
        let already_stirring = stirring.len();
        stirring.extend(waiting.map(|(index, _)| index));
        for &index in &stirring[already_stirring..] {
            self.step(index, Some(position), tick, map, tuning);
        }
        self.stirring = stirring;
    }

    fn step(&mut self, index: usize, prey: Option<Vec2>, tick: u32, map: &Map, tuning: &Tuning) {
        let creature = &mut self.creatures[index];
        let start = creature.position;
        creature.step(prey, tick, map, tuning);
        self.buckets.relocate(index, start, creature.position);
    }

    pub(super) fn enter_fight(&mut self, index: usize) -> Wild {
        self.creatures[index].set_mood(Mood::Fighting);
        self.creatures[index].wild
    }

    /// Returns a monster to the cave as its fight left it, or removes it if it did not survive.
    pub(super) fn leave_fight(&mut self, index: usize, survivor: Option<Wild>) {
        let creature = &mut self.creatures[index];
        match survivor {
            Some(wild) => {
                creature.wild = wild;
                creature.set_mood(Mood::Resting);
            }
            None => self.buckets.remove(index, creature.position),
        }
    }
}

fn nearest(prey: &[Prey], point: Vec2) -> Option<Prey> {
    prey.iter().copied().min_by_key(|prey| prey.position.distance_squared(point))
}

impl Index<usize> for Wilds {
    type Output = Creature;

    fn index(&self, index: usize) -> &Creature {
        &self.creatures[index]
    }
}
