//! Chests, each with a chain, some gold and perhaps an item inside.

use rand::RngExt;

use super::Round;
use crate::extraction::{Depth, Notice, Thing, ThingId, ThingKind};
use crate::geometry::Vec2;
use crate::input::Seat;
use crate::taming::{Find, Purse};
use crate::units::px;

pub(super) struct Chest {
    id: ThingId,
    position: Vec2,
    /// What nobody has had room for yet. The chest goes when this is empty.
    finds: Vec<Find>,
    /// The first player to open a chest takes its gold.
    is_opened: bool,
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
            let finds = self.roll_finds(self.layout.depth_pct(position));
            self.add_chest(position, finds);
        }
    }

    /// Draws what a chest at this depth holds.
    pub(super) fn roll_finds(&mut self, depth_pct: i32) -> Vec<Find> {
        let content = &self.context.content;
        let chain = content.roll_chest(Depth::chest_tiers(depth_pct), &mut self.rng);
        let mut finds = vec![Find::Chain(chain.key.clone())];
        if self.rng.random_ratio(self.context.tuning.round.chest_item_pct.into(), 100) {
            finds.extend(self.roll_item(depth_pct));
        }
        finds
    }

    pub(super) fn roll_item(&mut self, depth_pct: i32) -> Option<Find> {
        let item = self.context.content.roll_item(depth_pct, &mut self.rng)?;
        Some(Find::Item(item.key.clone()))
    }

    pub(super) fn add_chest(&mut self, position: Vec2, finds: Vec<Find>) {
        self.chests.push(Chest { id: self.ids.fresh(), position, finds, is_opened: false });
    }

    /// Gives a player all that they have room for. They are told of what is left only as they
    /// arrive, and take it as soon as they make room.
    pub(super) fn open_chest_in_reach(&mut self, seat: Seat) {
        let player = &mut self.players[seat.index()];
        let rules = self.context.rules();
        let reach = px(self.context.tuning.round.chest_reach_px);
        let in_reach = |chest: &Chest| chest.position.is_within(reach, player.position());
        let Some(index) = self.chests.iter().position(in_reach) else {
            player.at_chest = None;
            return;
        };
        let chest = &mut self.chests[index];
        let has_arrived = player.at_chest.replace(chest.id) != Some(chest.id);
        let expedition = &mut player.expedition;
        let was_opened = std::mem::replace(&mut chest.is_opened, true);
        if !was_opened {
            let depth_pct = self.layout.depth_pct(chest.position).unsigned_abs();
            let gold =
                u32::from(self.context.tuning.round.chest_gold) * (100 + 3 * depth_pct) / 100;
            expedition.loot = expedition.loot.plus(Purse { gold, essence: 0 });
            expedition.feats.chests_opened = expedition.feats.chests_opened.saturating_add(1);
        }
        let taken = Vec::from_iter(chest.finds.extract_if(.., |find| expedition.take(find, rules)));
        let left = if has_arrived { chest.finds.clone() } else { Vec::new() };
        if chest.finds.is_empty() {
            let id = self.chests.remove(index).id;
            self.remove_from_maps(id);
        }
        let has_gained = !was_opened || !taken.is_empty();
        for find in taken {
            self.notify(seat, Notice::Chest { find, taken: true });
        }
        for find in left {
            self.notify(seat, Notice::Chest { find, taken: false });
        }
        if has_gained {
            self.announce_inventory(seat);
        }
    }
}
