//! The bag's items during a run, and the other choices that a player makes outside a fight.

use serde::{Deserialize, Serialize};

use super::Expedition;
use crate::taming::{Fighter, ItemEffect, Key, MonsterId, Rules};

/// One thing that lies in a chest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Find {
    Chain(Key),
    Item(Key),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum ItemRefusal {
    #[error("You do not carry that item.")]
    NoSuchItem,
    #[error("You do not carry that monster.")]
    NoSuchMonster,
    #[error("That monster does not need this remedy.")]
    NotNeeded,
    #[error("That item cannot be used now.")]
    NotUsable,
    #[error("A monster that has fainted cannot lead.")]
    Fainted,
}

impl Expedition {
    /// Picks something up. Returns false if there is no room for it.
    pub fn take(&mut self, find: &Find, rules: Rules) -> bool {
        match find {
            Find::Chain(kind) => self.find_chain(rules.content.chain_of(kind), rules),
            Find::Item(item) => {
                let has_room = rules.tuning.growth.has_room_in_bag(self.bag.len());
                if has_room {
                    self.bag.push(item.clone());
                }
                has_room
            }
        }
    }

    /// Spends an item, and returns its effect. A remedy is applied here, to `patient`. The effect
    /// of a lure or a veil is for the round to apply.
    pub fn use_item(
        &mut self,
        item: &Key,
        patient: Option<MonsterId>,
        rules: Rules,
    ) -> Result<ItemEffect, ItemRefusal> {
        let slot = self.slot_of(item)?;
        let effect = rules.content.item_of(item).ok_or(ItemRefusal::NotUsable)?.effect;
        match effect {
            ItemEffect::Heal { hp_pct } | ItemEffect::Revive { hp_pct } => {
                let place = self.place_in_team(patient.ok_or(ItemRefusal::NoSuchMonster)?)?;
                let fighter = &mut self.team[place];
                if !fighter.needs(effect) {
                    return Err(ItemRefusal::NotNeeded);
                }
                fighter.mend(fighter.share_of_health(hp_pct.into()).max(1));
            }
            ItemEffect::Lure { .. } | ItemEffect::Veil { .. } => {}
            ItemEffect::Smoke | ItemEffect::Material | ItemEffect::Charm(_) => {
                return Err(ItemRefusal::NotUsable);
            }
        }
        self.bag.remove(slot);
        Ok(effect)
    }

    /// Throws an item away, to make room.
    pub fn drop_item(&mut self, item: &Key) -> Result<(), ItemRefusal> {
        self.bag.remove(self.slot_of(item)?);
        Ok(())
    }

    /// Lets a catch in the satchel go, to make room.
    pub fn free_catch(&mut self, id: MonsterId) -> Result<(), ItemRefusal> {
        let place = self.satchel.iter().position(|monster| monster.id == id);
        self.satchel.remove(place.ok_or(ItemRefusal::NoSuchMonster)?);
        Ok(())
    }

    /// Moves a monster to the front of the team, so that it begins the next fight.
    pub fn set_lead(&mut self, id: MonsterId) -> Result<(), ItemRefusal> {
        let place = self.place_in_team(id)?;
        if !self.team[place].can_fight() {
            return Err(ItemRefusal::Fainted);
        }
        self.team[..=place].rotate_right(1);
        Ok(())
    }

    /// The slot of an item that turns a failed escape into a success, if the bag has one.
    pub(in crate::taming) fn smoke_slot(&self, rules: Rules) -> Option<usize> {
        let effect = |item| rules.content.item_of(item).map(|kind| kind.effect);
        self.bag.iter().position(|item| effect(item) == Some(ItemEffect::Smoke))
    }

    fn slot_of(&self, item: &Key) -> Result<usize, ItemRefusal> {
        self.bag.iter().position(|carried| carried == item).ok_or(ItemRefusal::NoSuchItem)
    }

    fn place_in_team(&self, id: MonsterId) -> Result<usize, ItemRefusal> {
        let place = self.team.iter().position(|fighter| fighter.monster.id == id);
        place.ok_or(ItemRefusal::NoSuchMonster)
    }
}

impl Fighter {
    /// Whether an item with this effect is a remedy that would help the monster.
    pub fn needs(&self, effect: ItemEffect) -> bool {
        match effect {
            ItemEffect::Heal { .. } => self.can_fight() && self.monster.wounds > 0,
            ItemEffect::Revive { .. } => !self.can_fight(),
            _ => false,
        }
    }
}
