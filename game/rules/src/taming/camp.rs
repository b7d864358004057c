//! What a player can do to their profile between runs.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{
    CampRefusal, Chain, ChainId, ChainKind, Content, Key, Monster, MonsterId, Name, Profile, Rules,
    Shelter, Upgrade,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CampAction {
    /// Heals the team and the vault.
    Heal,
    Buy {
        kind: Key,
    },
    /// Raises a chain by one tier, and gives it the new tier's charges.
    Craft {
        chain: ChainId,
    },
    Improve {
        upgrade: Upgrade,
    },
    /// Gives a monster a nickname. A blank name restores the species' name.
    Rename {
        monster: MonsterId,
        name: String,
    },
    /// Reorders a monster, or moves it between team and vault. A place past the end means last.
    Move {
        monster: MonsterId,
        to: Shelter,
        place: u16,
    },
    /// Two monsters change places, which works even when team and vault are both full.
    Exchange {
        first: MonsterId,
        second: MonsterId,
    },
    /// Releases all of these monsters, or none if one of them cannot be released.
    Release {
        monsters: Vec<MonsterId>,
    },
    Lock {
        monster: MonsterId,
        is_locked: bool,
    },
    SortVault(VaultOrder),
    /// Throws a chain away to make room in the bag. The player gets nothing for it.
    Discard {
        chain: ChainId,
    },
}

/// The key by which the vault is sorted. Monsters with equal keys keep their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum VaultOrder {
    Level,
    Rarity,
    Element,
    Name,
}

impl CampAction {
    /// Returns the profile after this action. A screen can call this to learn what a button would
    /// do.
    pub fn apply(&self, profile: &Profile, rules: Rules) -> Result<Profile, CampRefusal> {
        let mut profile = profile.clone();
        match self {
            Self::Heal => profile.heal(),
            Self::Buy { kind } => profile.buy(kind, rules)?,
            Self::Craft { chain } => profile.craft(*chain, rules)?,
            Self::Improve { upgrade } => profile.improve(*upgrade, rules)?,
            Self::Rename { monster, name } => profile.rename(*monster, name)?,
            Self::Move { monster, to, place } => profile.relocate(*monster, *to, *place, rules)?,
            Self::Exchange { first, second } => profile.exchange(*first, *second)?,
            Self::Release { monsters } => {
                monsters.iter().try_for_each(|id| profile.release(*id))?
            }
            Self::Lock { monster, is_locked } => {
                let (shelter, place) = profile.locate(*monster)?;
                profile.shelter(shelter)[place].is_locked = *is_locked;
            }
            Self::SortVault(order) => profile.sort_vault(*order, rules.content),
            Self::Discard { chain } => profile.discard(*chain)?,
        }
        Ok(profile)
    }
}

impl Chain {
    /// The kind that crafting would turn this chain into, and the price in essence.
    pub fn crafting<'a>(&self, rules: Rules<'a>) -> Option<(&'a ChainKind, u32)> {
        let kind = rules.content.chain_of(&self.kind);
        if kind.special.is_some() || kind.key != self.kind {
            return None;
        }
        let lifted = rules.content.chain_of_tier(kind.tier + 1)?;
        Some((lifted, u32::from(rules.tuning.camp.craft_essence_per_tier) * u32::from(kind.tier)))
    }
}

impl Profile {
    fn heal(&mut self) {
        for monster in self.team.iter_mut().chain(&mut self.vault) {
            monster.wounds = 0;
        }
    }

    fn buy(&mut self, key: &Key, rules: Rules) -> Result<(), CampRefusal> {
        let kind = rules.content.chain_of(key);
        let price = kind.gold.filter(|_| kind.key == *key).ok_or(CampRefusal::NotForSale)?;
        if !rules.tuning.camp.has_room_for_chain(self.chains.len()) {
            return Err(CampRefusal::BagFull);
        }
        self.pay_gold(price)?;
        let id = ChainId(self.new_id());
        self.chains.push(Chain::new(id, kind));
        Ok(())
    }

    fn craft(&mut self, id: ChainId, rules: Rules) -> Result<(), CampRefusal> {
        let place = self.chain_place(id)?;
        let (lifted, price) =
            self.chains[place].crafting(rules).ok_or(CampRefusal::NotCraftable)?;
        if price > self.purse.essence {
            return Err(CampRefusal::NotEnoughEssence { missing: price - self.purse.essence });
        }
        self.purse.essence -= price;
        self.chains[place] = Chain::new(id, lifted);
        Ok(())
    }

    fn improve(&mut self, upgrade: Upgrade, rules: Rules) -> Result<(), CampRefusal> {
        let price = rules.tuning.camp.upgrade_price_gold(self.upgrades.level(upgrade));
        self.pay_gold(price.ok_or(CampRefusal::FullyUpgraded)?)?;
        *self.upgrades.level_mut(upgrade) += 1;
        Ok(())
    }

    fn rename(&mut self, id: MonsterId, typed: &str) -> Result<(), CampRefusal> {
        let nickname = if typed.trim().is_empty() { None } else { Some(Name::new(typed)?) };
        let (shelter, place) = self.locate(id)?;
        self.shelter(shelter)[place].nickname = nickname;
        Ok(())
    }

    fn relocate(
        &mut self,
        id: MonsterId,
        to: Shelter,
        place: u16,
        rules: Rules,
    ) -> Result<(), CampRefusal> {
        let (from, old_place) = self.locate(id)?;
        if from != to && !rules.tuning.camp.has_room(to, self.shelter(to).len()) {
            return Err(match to {
                Shelter::Team => CampRefusal::TeamFull,
                Shelter::Vault => CampRefusal::VaultFull,
            });
        }
        let monster = self.shelter(from).remove(old_place);
        let shelter = self.shelter(to);
        shelter.insert(usize::from(place).min(shelter.len()), monster);
        if self.team.is_empty() {
            return Err(CampRefusal::LastOfTeam);
        }
        Ok(())
    }

    fn exchange(&mut self, first: MonsterId, second: MonsterId) -> Result<(), CampRefusal> {
        let (first_shelter, first_place) = self.locate(first)?;
        let (second_shelter, second_place) = self.locate(second)?;
        let first = self.shelter(first_shelter)[first_place].clone();
        let second = std::mem::replace(&mut self.shelter(second_shelter)[second_place], first);
        self.shelter(first_shelter)[first_place] = second;
        Ok(())
    }

    fn release(&mut self, id: MonsterId) -> Result<(), CampRefusal> {
        let (shelter, place) = self.locate(id)?;
        if self.monsters().count() == 1 {
            return Err(CampRefusal::LastMonster);
        }
        if self.shelter(shelter).remove(place).is_locked {
            return Err(CampRefusal::Locked);
        }
        if self.team.is_empty() {
            let heir = self.vault.iter().position(|monster| !monster.is_locked);
            self.team.push(self.vault.remove(heir.ok_or(CampRefusal::LastOfTeam)?));
        }
        Ok(())
    }

    fn sort_vault(&mut self, order: VaultOrder, content: &Content) {
        let species = |monster: &Monster| content.species_of(&monster.species);
        match order {
            VaultOrder::Level => self.vault.sort_by_key(|monster| Reverse(monster.level)),
            VaultOrder::Rarity => {
                self.vault.sort_by_cached_key(|monster| Reverse(species(monster).rarity))
            }
            VaultOrder::Element => {
                self.vault.sort_by_cached_key(|monster| species(monster).element)
            }
            VaultOrder::Name => {
                self.vault.sort_by_cached_key(|monster| monster.name(content).to_lowercase())
            }
        }
    }

    fn discard(&mut self, id: ChainId) -> Result<(), CampRefusal> {
        self.chains.remove(self.chain_place(id)?);
        if self.chains.is_empty() {
            return Err(CampRefusal::LastChain);
        }
        Ok(())
    }

    fn pay_gold(&mut self, price: u32) -> Result<(), CampRefusal> {
        if price > self.purse.gold {
            return Err(CampRefusal::NotEnoughGold { missing: price - self.purse.gold });
        }
        self.purse.gold -= price;
        Ok(())
    }

    fn shelter(&mut self, shelter: Shelter) -> &mut Vec<Monster> {
        match shelter {
            Shelter::Team => &mut self.team,
            Shelter::Vault => &mut self.vault,
        }
    }

    fn locate(&self, id: MonsterId) -> Result<(Shelter, usize), CampRefusal> {
        let place_in = |monsters: &[Monster]| monsters.iter().position(|monster| monster.id == id);
        let in_team = place_in(&self.team).map(|place| (Shelter::Team, place));
        in_team
            .or_else(|| place_in(&self.vault).map(|place| (Shelter::Vault, place)))
            .ok_or(CampRefusal::NoSuchMonster)
    }

    fn chain_place(&self, id: ChainId) -> Result<usize, CampRefusal> {
        self.chains.iter().position(|chain| chain.id == id).ok_or(CampRefusal::NoSuchChain)
    }
}
