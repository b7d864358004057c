//! What a player carries through one run.

mod bag;
mod progress;
mod run_outcome;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use self::bag::{Find, ItemRefusal};
pub use self::progress::ContractProgress;
pub use self::run_outcome::RunOutcome;
use super::{
    Chain, ChainId, ChainKind, CombatModifiers, Feats, Fighter, Journal, Key, Monster, MonsterId,
    Profile, Purse, Rules, Shelter, Special, Upgrade,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CarriedChain {
    pub chain: Chain,
    pub throws: u8,
    /// Whether the chain was found in this run, and so is lost unless the player extracts.
    pub found: bool,
}

/// A working copy of what a player takes into the cave. The profile itself is untouched until
/// [`end_run`](super::end_run).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expedition {
    pub team: Vec<Fighter>,
    pub chains: Vec<CarriedChain>,
    /// Catches for which the team had no room. They reach the vault only on extraction.
    pub satchel: Vec<Monster>,
    /// The items that were brought and found, one in each slot.
    pub bag: Vec<Key>,
    pub feats: Feats,
    /// The contracts that were on offer as the run began.
    pub contracts: Vec<Key>,
    /// What the character had achieved as the run began.
    pub journal: Journal,
    /// Gold and essence found so far.
    pub loot: Purse,
    /// How much farther than usual this player senses hidden monsters.
    pub sense_px: u32,
    /// The round's tick until which a veil hides the player.
    pub veiled_until_tick: u32,
    /// The species met in fights.
    pub(super) seen: BTreeSet<Key>,
    pub(super) last_id: u32,
    /// Whatever has a higher id than this was gained in the run.
    last_id_at_start: u32,
    vault_at_start: usize,
    held: Option<ChainId>,
}

impl Expedition {
    pub fn begin(profile: &Profile, rules: Rules) -> Self {
        let ready = |monster: &Monster| Fighter::new(monster.clone(), rules.content);
        let refill = |chain: &Chain| CarriedChain {
            chain: chain.clone(),
            throws: rules.content.chain_of(&chain.kind).throws,
            found: false,
        };
        let contracts = profile.journal.offered_contracts(rules);
        let best_chain = profile.chains.iter().max_by_key(|chain| {
            let kind = rules.content.chain_of(&chain.kind);
            (kind.tier, kind.range_px)
        });
        Self {
            team: profile.team.iter().map(ready).collect(),
            chains: profile.chains.iter().map(refill).collect(),
            satchel: Vec::new(),
            bag: profile.bag.clone(),
            feats: Feats::default(),
            contracts: contracts.iter().map(|contract| contract.key.clone()).collect(),
            journal: profile.journal.clone(),
            loot: Purse::default(),
            sense_px: rules.tuning.camp.upgrade_amount(Upgrade::Sense, profile.upgrades.sense),
            veiled_until_tick: 0,
            seen: BTreeSet::new(),
            last_id: profile.last_id,
            vault_at_start: profile.vault.len(),
            last_id_at_start: profile.last_id,
            held: best_chain.map(|chain| chain.id),
        }
    }

    pub fn is_wiped(&self) -> bool {
        !self.team.iter().any(Fighter::can_fight)
    }

    /// The monsters that were gained in this run, whether they are in the team or in the satchel.
    pub fn catches(&self) -> impl Iterator<Item = &Monster> {
        let carried = self.team.iter().map(|fighter| &fighter.monster).chain(&self.satchel);
        carried.filter(|monster| monster.id.0 > self.last_id_at_start)
    }

    /// Heals each member of the team by this share of its full health, including those that have
    /// fainted.
    pub fn mend_team(&mut self, pct: u16) {
        for fighter in &mut self.team {
            fighter.mend(fighter.share_of_health(pct));
        }
    }

    pub fn mend_standing(&mut self, pct: u16) {
        for fighter in self.team.iter_mut().filter(|fighter| fighter.can_fight()) {
            fighter.mend(fighter.share_of_health(pct));
        }
    }

    /// The chain that the next throw uses: the chosen one while it has throws, or else another that
    /// has throws, or else any.
    pub fn chain_in_hand(&self) -> Option<&CarriedChain> {
        self.place_in_hand().map(|place| &self.chains[place])
    }

    pub fn hold_chain(&mut self, id: ChainId) {
        if self.chains.iter().any(|carried| carried.chain.id == id) {
            self.held = Some(id);
        }
    }

    /// Selects the next chain that has throws left.
    pub fn next_chain(&mut self) {
        let Some(place) = self.place_in_hand() else { return };
        let (before, after) = self.chains.split_at(place + 1);
        let next = after.iter().chain(before).find(|carried| carried.throws > 0);
        self.held = next.map(|carried| carried.chain.id);
    }

    /// Spends a throw of the chain in hand, and returns its kind. Returns `None` if it has no throw
    /// left.
    pub fn spend_throw<'a>(&mut self, rules: Rules<'a>) -> Option<&'a ChainKind> {
        let place = self.place_in_hand()?;
        let carried = &mut self.chains[place];
        let throws_left = carried.throws.checked_sub(1)?;
        let kind = rules.content.chain_of(&carried.chain.kind);
        if kind.special != Some(Special::Endless) {
            carried.throws = throws_left;
        }
        Some(kind)
    }

    /// Picks up a new chain. Returns false if the player has too many.
    pub fn find_chain(&mut self, kind: &ChainKind, rules: Rules) -> bool {
        self.pick_up(kind.key.clone(), kind.charges, kind.throws, rules)
    }

    /// Where a catch would be bound for, if there is room for one.
    pub fn shelter_for_catch(&self, rules: Rules) -> Option<Shelter> {
        if rules.tuning.camp.has_room(Shelter::Team, self.team.len()) {
            return Some(Shelter::Team);
        }
        let has_room_in_satchel = self.satchel.len() < rules.tuning.growth.satchel_size.into();
        (has_room_in_satchel && self.has_room_in_vault(rules)).then_some(Shelter::Vault)
    }

    /// Whether the vault could take one more monster besides those in the satchel.
    pub(super) fn has_room_in_vault(&self, rules: Rules) -> bool {
        rules.tuning.camp.has_room(Shelter::Vault, self.vault_at_start + self.satchel.len())
    }

    /// Adds a caught monster at half health, and spends a charge of the chain that caught it.
    pub(super) fn tame(&mut self, wild: &Fighter, chain: ChainId, shelter: Shelter) {
        let mut tamed =
            Fighter { status: None, modifiers: CombatModifiers::default(), ..wild.clone() };
        tamed.monster.id = MonsterId(self.new_id());
        tamed.monster.wounds = tamed.stats.health / 2;
        match shelter {
            Shelter::Team => self.team.push(tamed),
            Shelter::Vault => self.satchel.push(tamed.monster),
        }
        if let Some(carried) = self.chains.iter_mut().find(|carried| carried.chain.id == chain) {
            carried.chain.charges = carried.chain.charges.saturating_sub(1);
        }
        self.chains.retain(|carried| carried.chain.charges > 0);
    }

    /// Takes the chains that a beaten rival found in this run, as far as there is room.
    /// Returns how many.
    pub(super) fn take_finds(&mut self, loser: &mut Self, rules: Rules) -> usize {
        let take = |CarriedChain { chain, throws, found }: &mut CarriedChain| {
            *found && self.pick_up(chain.kind.clone(), chain.charges, *throws, rules)
        };
        loser.chains.extract_if(.., take).count()
    }

    /// Takes a beaten rival's satchel, which is carried beside the player's own, so only the vault
    /// limits it. Returns how many monsters were taken.
    pub(super) fn take_satchel(&mut self, loser: &mut Self, rules: Rules) -> usize {
        let before = self.satchel.len();
        while self.has_room_in_vault(rules)
            && let Some(monster) = loser.satchel.pop()
        {
            let id = MonsterId(self.new_id());
            self.satchel.push(Monster { id, ..monster });
        }
        self.satchel.len() - before
    }

    fn pick_up(&mut self, kind: Key, charges: u8, throws: u8, rules: Rules) -> bool {
        let has_room = rules.tuning.camp.has_room_for_chain(self.chains.len());
        if has_room {
            let chain = Chain { id: ChainId(self.new_id()), kind, charges };
            self.chains.push(CarriedChain { chain, throws, found: true });
        }
        has_room
    }

    fn place_in_hand(&self) -> Option<usize> {
        let preference = |&place: &usize| {
            let carried = &self.chains[place];
            (carried.throws == 0, Some(carried.chain.id) != self.held)
        };
        (0..self.chains.len()).min_by_key(preference)
    }

    fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }
}
