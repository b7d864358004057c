//! What an item from the bag does in the cave.

use super::Round;
use crate::extraction::wilds::{self, Creature};
use crate::extraction::{Notice, Refusal, Temper};
use crate::geometry::Angle;
use crate::input::Seat;
use crate::taming::{Element, ItemEffect, Key, MonsterId};
use crate::units::secs;

/// A lured monster appears this far away, which leaves the player the first throw.
const LURED_PX: i32 = 200;

impl Round {
    pub(super) fn use_item(
        &mut self,
        seat: Seat,
        item: Key,
        patient: Option<MonsterId>,
    ) -> Result<(), Refusal> {
        let player = &mut self.players[seat.index()];
        match player.expedition.use_item(&item, patient, self.context.rules())? {
            ItemEffect::Lure { element } => self.lure_monster(seat, element),
            ItemEffect::Veil { seconds } => {
                let until = self.elapsed_ticks + secs(seconds.into());
                let veiled_until = &mut player.expedition.veiled_until_tick;
                *veiled_until = until.max(*veiled_until);
                player.grace_until = player.grace_until.max(until);
                player.truce_until = player.truce_until.max(until);
            }
            _ => {}
        }
        self.notify(seat, Notice::UsedItem(item));
        Ok(())
    }

    /// Adds a rare monster on the most open side of a player.
    fn lure_monster(&mut self, seat: Seat, element: Option<Element>) {
        let here = self.players[seat.index()].position();
        let sides = (0..8).map(|eighth| self.beside(here, Angle(eighth * 32), LURED_PX));
        let place = sides.max_by_key(|place| place.distance_squared(here)).unwrap_or(here);
        let habitat = self.layout.habitat(place, &self.context.map);
        let wild = wilds::rare(habitat, element, &self.context, &mut self.rng);
        self.wilds.add(Creature::new(self.ids.fresh(), wild, Temper::Placid, place));
    }
}
