//! What a player can do to their profile between runs.

mod goals;
mod raising;
mod supplies;

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{
    CampRefusal, Chain, ChainId, ChainKind, Content, CosmeticSlot, Key, Monster, MonsterId, Name,
    Profile, Purse, Rules, Shelter, Upgrade,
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
    /// Releases all of these monsters for essence, or none if one of them cannot be released.
    Release {
        monsters: Vec<MonsterId>,
    },
    Lock {
        monster: MonsterId,
        is_locked: bool,
    },
    SortVault(VaultOrder),
    /// Throws a chain away to make room for others. The player gets nothing for it.
    Discard {
        chain: ChainId,
    },
    /// A new player picks their first monster, and names it. The name may be blank.
    ChooseFirst {
        species: Key,
        name: String,
    },
    SetMoves {
        monster: MonsterId,
        moves: [Key; 4],
    },
    Evolve {
        monster: MonsterId,
        into: Key,
    },
    /// Releases a monster to raise the potential of another of its line.
    Bond {
        keeper: MonsterId,
        duplicate: MonsterId,
    },
    BuyItem {
        item: Key,
    },
    /// Moves an item from the stash to the bag.
    Pack {
        item: Key,
    },
    Unpack {
        item: Key,
    },
    GiveCharm {
        monster: MonsterId,
        charm: Option<Key>,
    },
    PassContract {
        contract: Key,
    },
    ClaimMilestone {
        milestone: Key,
    },
    Wear {
        slot: CosmeticSlot,
        cosmetic: Option<Key>,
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
                monsters.iter().try_for_each(|id| profile.release(*id, rules))?
            }
            Self::Lock { monster, is_locked } => {
                profile.monster_mut(*monster)?.is_locked = *is_locked
            }
            Self::SortVault(order) => profile.sort_vault(*order, rules.content),
            Self::Discard { chain } => profile.discard(*chain)?,
            Self::ChooseFirst { species, name } => profile.choose_first(species, name, rules)?,
            Self::SetMoves { monster, moves } => profile.set_moves(*monster, moves, rules)?,
            Self::Evolve { monster, into } => profile.evolve(*monster, into, rules)?,
            Self::Bond { keeper, duplicate } => profile.bond(*keeper, *duplicate, rules)?,
            Self::BuyItem { item } => profile.buy_item(item, rules)?,
            Self::Pack { item } => profile.pack(item, rules)?,
            Self::Unpack { item } => profile.unpack(item)?,
            Self::GiveCharm { monster, charm } => {
                profile.give_charm(*monster, charm.as_ref(), rules)?
            }
            Self::PassContract { contract } => profile.pass_contract(contract, rules)?,
            Self::ClaimMilestone { milestone } => profile.claim_milestone(milestone, rules)?,
            Self::Wear { slot, cosmetic } => profile.wear(*slot, cosmetic.as_ref(), rules)?,
        }
        Ok(profile)
    }

    /// The name that the player typed for this action, which a host's filter must pass.
    pub fn typed_name(&self) -> Option<&str> {
        match self {
            Self::Rename { name, .. } | Self::ChooseFirst { name, .. } => Some(name),
            _ => None,
        }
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
        self.require_badges(kind.badges, rules)?;
        if !rules.tuning.camp.has_room_for_chain(self.chains.len()) {
            return Err(CampRefusal::TooManyChains);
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
        self.require_badges(lifted.badges, rules)?;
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
        self.monster_mut(id)?.nickname = nickname;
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

    fn release(&mut self, id: MonsterId, rules: Rules) -> Result<(), CampRefusal> {
        let essence = self.let_go(id)?.release_essence(rules);
        self.purse = self.purse.plus(Purse { gold: 0, essence });
        Ok(())
    }

    /// Removes a monster for good, and returns it. Its charm goes to the stash.
    fn let_go(&mut self, id: MonsterId) -> Result<Monster, CampRefusal> {
        let (shelter, place) = self.locate(id)?;
        if self.monsters().count() == 1 {
            return Err(CampRefusal::LastMonster);
        }
        let mut monster = self.shelter(shelter).remove(place);
        if monster.is_locked {
            return Err(CampRefusal::Locked);
        }
        if let Some(charm) = monster.charm.take() {
            self.stash.add(charm);
        }
        if self.team.is_empty() {
            let heir = self.vault.iter().position(|monster| !monster.is_locked);
            self.team.push(self.vault.remove(heir.ok_or(CampRefusal::LastOfTeam)?));
        }
        Ok(monster)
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

    fn require_badges(&self, needed: u8, rules: Rules) -> Result<(), CampRefusal> {
        match needed.saturating_sub(self.journal.badge_count(rules.content)) {
            0 => Ok(()),
            missing => Err(CampRefusal::NotEnoughBadges { missing }),
        }
    }

    fn monster_mut(&mut self, id: MonsterId) -> Result<&mut Monster, CampRefusal> {
        let (shelter, place) = self.locate(id)?;
        Ok(&mut self.shelter(shelter)[place])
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
