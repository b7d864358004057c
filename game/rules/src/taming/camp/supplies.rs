//! The actions in camp that move items between the shop, the stash, the bag and the monsters.

use crate::taming::{CampRefusal, Key, MonsterId, Profile, Rules};

impl Profile {
    /// Buys an item. One that works in the cave goes into the bag if there is room, since that is
    /// what it was bought for.
    pub(super) fn buy_item(&mut self, key: &Key, rules: Rules) -> Result<(), CampRefusal> {
        let kind = rules.content.item_of(key).ok_or(CampRefusal::NotForSale)?;
        let price = kind.gold.ok_or(CampRefusal::NotForSale)?;
        self.require_badges(kind.badges, rules)?;
        self.pay_gold(price)?;
        self.stash.add(key.clone());
        if kind.effect.works_in_cave() && rules.tuning.growth.has_room_in_bag(self.bag.len()) {
            self.pack(key, rules)?;
        }
        Ok(())
    }

    pub(super) fn pack(&mut self, key: &Key, rules: Rules) -> Result<(), CampRefusal> {
        self.stash.take(key)?;
        if !rules.content.item_of(key).is_some_and(|kind| kind.effect.works_in_cave()) {
            return Err(CampRefusal::NoUseInCave);
        }
        if !rules.tuning.growth.has_room_in_bag(self.bag.len()) {
            return Err(CampRefusal::BagFull);
        }
        self.bag.push(key.clone());
        Ok(())
    }

    pub(super) fn unpack(&mut self, key: &Key) -> Result<(), CampRefusal> {
        let slot = self.bag.iter().position(|item| item == key).ok_or(CampRefusal::NoSuchItem)?;
        self.stash.add(self.bag.remove(slot));
        Ok(())
    }

    /// Gives a monster a charm from the stash, or none. The charm that it held goes to the stash.
    pub(super) fn give_charm(
        &mut self,
        id: MonsterId,
        charm: Option<&Key>,
        rules: Rules,
    ) -> Result<(), CampRefusal> {
        if let Some(key) = charm {
            self.stash.take(key)?;
            let kind = rules.content.item_of(key);
            kind.and_then(|kind| kind.effect.charm()).ok_or(CampRefusal::NotACharm)?;
        }
        let held = std::mem::replace(&mut self.monster_mut(id)?.charm, charm.cloned());
        if let Some(held) = held {
            self.stash.add(held);
        }
        Ok(())
    }
}
