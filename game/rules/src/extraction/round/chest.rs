//! Chests, each with a chain and some gold inside.

use super::Round;
use crate::extraction::{Depth, Notice, Thing, ThingId, ThingKind};
use crate::geometry::Vec2;
use crate::input::Seat;
use crate::taming::{Key, Purse};
use crate::units::px;

pub(super) struct Chest {
    id: ThingId,
    position: Vec2,
    chain: Key,
}

impl Chest {
    pub(super) fn as_thing(&self) -> Thing {
        Thing { id: self.id, position: self.position, velocity: Vec2::ZERO, kind: ThingKind::Chest }
    }
}

impl Round {
    /// Spawns and monsters are placed from the start of the shuffled floor, so chests are placed
    /// from its end.
    pub(super) fn scatter_chests(&mut self) {
        let tiles = self.layout.floor().rev().take(self.context.tuning.round.chests.into());
        for position in tiles.map(|tile| tile.centre()).collect::<Vec<_>>() {
            let tiers = Depth::chest_tiers(self.layout.depth_pct(position));
            let chain = self.context.content.roll_chest(tiers, &mut self.rng).key.clone();
            self.add_chest(position, chain);
        }
    }

    pub(super) fn add_chest(&mut self, position: Vec2, chain: Key) {
        self.chests.push(Chest { id: self.ids.fresh(), position, chain });
    }

    pub(super) fn open_chest_in_reach(&mut self, seat: Seat) {
        let player = &mut self.players[seat.index()];
        let rules = self.context.rules();
        let reach = px(self.context.tuning.round.chest_reach_px);
        let in_reach = |chest: &Chest| chest.position.is_within(reach, player.position());
        let Some(index) = self.chests.iter().position(in_reach) else {
            player.declined_chest = None;
            return;
        };
        let chest = &self.chests[index];
        let taken = player.expedition.find_chain(rules.content.chain_of(&chest.chain), rules);
        if taken {
            let depth_pct = self.layout.depth_pct(chest.position).unsigned_abs();
            let gold =
                u32::from(self.context.tuning.round.chest_gold) * (100 + 3 * depth_pct) / 100;
            player.expedition.loot = player.expedition.loot.plus(Purse { gold, essence: 0 });
            let Chest { id, chain, .. } = self.chests.remove(index);
            self.remove_from_maps(id);
            self.notify(seat, Notice::Chest { chain, taken });
            self.announce_inventory(seat);
        } else if player.declined_chest.replace(chest.id) != Some(chest.id) {
            self.notify(seat, Notice::Chest { chain: chest.chain.clone(), taken });
        }
    }
}
