//! The monsters of a cave. Only those near a player cost anything.

mod buckets;
mod creature;
mod draw;

use std::ops::Index;

use self::buckets::Buckets;
pub(super) use self::creature::Creature;
pub use self::creature::Temper;
use super::layout::Layout;
use super::{Mood, Setting};
use crate::chance::SeededRng;
use crate::geometry::Vec2;
use crate::map::Map;
use crate::taming::Wild;
use crate::thing::ThingIds;
use crate::tuning::Tuning;
use crate::units::px;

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

    /// Scatters monsters over the floor, clear of the spawns.
    pub(super) fn populate(
        setting: &Setting,
        layout: &Layout,
        spawns: &[Vec2],
        ids: &mut ThingIds,
        rng: &mut SeededRng,
    ) -> Self {
        let Setting { map, tuning, content } = setting;
        let clearance = px(tuning.wild.spawn_clearance_px);
        let lairs = (layout.floor().iter().map(|tile| tile.centre()))
            .filter(|&lair| !spawns.iter().any(|spawn| spawn.is_within(clearance, lair)));
        let mut wilds = Self::none(map);
        for lair in lairs.take(tuning.wild.monsters.into()) {
            let (biome, depth_pct) = (map.biome(lair.tile()), layout.depth_pct(lair));
            let wild = draw::wild(biome, depth_pct, &tuning.wild, content, rng);
            wilds.add(Creature::new(ids.fresh(), wild, draw::temper(&tuning.wild, rng), lair));
        }
        wilds
    }

    pub(super) fn add(&mut self, creature: Creature) {
        self.buckets.insert(self.creatures.len(), creature.position);
        self.creatures.push(creature);
    }

    /// The monsters within `reach` of a point, with their indices.
    pub(super) fn near(&self, point: Vec2, reach: i32) -> impl Iterator<Item = (usize, &Creature)> {
        let candidates = self.buckets.around(point, reach).map(|index| (index, &self[index]));
        candidates.filter(move |(_, creature)| creature.position.is_within(reach, point))
    }

    /// Advances the monsters that can notice one of `prey`.
    pub(super) fn tick(&mut self, prey: &[Vec2], now: u32, map: &Map, tuning: &Tuning) {
        let notice = px(tuning.wild.chase_px.max(tuning.wild.ambush_px));
        let mut awake = std::mem::take(&mut self.stirring);
        for &player in prey {
            awake.extend(self.near(player, notice).map(|(index, _)| index));
        }
        awake.sort_unstable();
        awake.dedup();
        awake.retain(|&index| {
            let creature = &mut self.creatures[index];
            let start = creature.position;
            let nearest = prey.iter().copied().min_by_key(|player| player.distance_squared(start));
            creature.step(nearest, now, map, tuning);
            self.buckets.relocate(index, start, creature.position);
            creature.is_moving()
        });
        self.stirring = awake;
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

impl Index<usize> for Wilds {
    type Output = Creature;

    fn index(&self, index: usize) -> &Creature {
        &self.creatures[index]
    }
}
