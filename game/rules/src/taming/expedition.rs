//! What a player carries through one run.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{
    Chain, ChainId, ChainKind, CombatModifiers, Content, Key, Monster, MonsterId, Profile, Purse,
    Rules, Shelter, Special, Stats, Status, Trait, Upgrade, percent_of,
};

/// A monster in the cave, with the state that does not outlast the run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fighter {
    pub monster: Monster,
    pub stats: Stats,
    pub energy: u16,
    pub status: Option<Status>,
    pub innate: Option<Trait>,
    pub modifiers: CombatModifiers,
}

impl Fighter {
    pub fn new(monster: Monster, content: &Content) -> Self {
        let stats = monster.stats(content);
        let innate = content.species_of(&monster.species).innate;
        Self {
            monster,
            stats,
            energy: stats.energy,
            status: None,
            innate,
            modifiers: CombatModifiers::default(),
        }
    }

    pub fn hp(&self) -> u16 {
        self.stats.health.saturating_sub(self.monster.wounds)
    }

    pub fn can_fight(&self) -> bool {
        self.hp() > 0
    }

    /// Takes away health, and returns how much was really lost.
    pub(super) fn wound(&mut self, damage: u16) -> u16 {
        let lost = damage.min(self.hp());
        self.monster.wounds += lost;
        lost
    }

    /// Restores health, and returns how much was really regained.
    pub(super) fn mend(&mut self, health: u16) -> u16 {
        let wounds = self.monster.wounds.min(self.stats.health);
        self.monster.wounds = wounds.saturating_sub(health);
        wounds - self.monster.wounds
    }

    pub(super) fn share_of_health(&self, pct: u16) -> u16 {
        percent_of(self.stats.health.into(), pct.into()).min(u16::MAX.into()) as u16
    }

    pub(super) fn regain_energy(&mut self, energy: u16) {
        self.energy = self.energy.saturating_add(energy).min(self.stats.energy);
    }
}

/// The share of its health that a team has left, or 100 for an empty team.
pub fn health_pct(team: &[Fighter]) -> u8 {
    let left: u32 = team.iter().map(|fighter| u32::from(fighter.hp())).sum();
    let full: u32 = team.iter().map(|fighter| u32::from(fighter.stats.health)).sum();
    (left * 100).checked_div(full).unwrap_or(100) as u8
}

/// The mean level of a team, rounded down, or 1 for an empty team.
pub fn mean_level(team: &[Fighter]) -> u8 {
    let total: usize = team.iter().map(|fighter| usize::from(fighter.monster.level)).sum();
    total.checked_div(team.len()).unwrap_or(1) as u8
}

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
    /// Catches for which the team had no room.
    pub sent_to_vault: Vec<Monster>,
    /// Gold and essence found so far.
    pub loot: Purse,
    /// How much farther than usual this player senses hidden monsters.
    pub sense_px: u32,
    /// The species met in fights.
    pub(super) seen: BTreeSet<Key>,
    pub(super) last_id: u32,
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
        Self {
            team: profile.team.iter().map(ready).collect(),
            chains: profile.chains.iter().map(refill).collect(),
            sent_to_vault: Vec::new(),
            loot: Purse::default(),
            sense_px: rules.tuning.camp.upgrade_amount(Upgrade::Sense, profile.upgrades.sense),
            seen: BTreeSet::new(),
            last_id: profile.last_id,
            vault_at_start: profile.vault.len(),
            held: None,
        }
    }

    pub fn is_wiped(&self) -> bool {
        !self.team.iter().any(Fighter::can_fight)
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

    /// Picks up a new chain. Returns false if the bag is full.
    pub fn find_chain(&mut self, kind: &ChainKind, rules: Rules) -> bool {
        self.pick_up(kind.key.clone(), kind.charges, kind.throws, rules)
    }

    /// Where a catch would go, if anywhere.
    pub fn shelter_for_catch(&self, rules: Rules) -> Option<Shelter> {
        let camp = &rules.tuning.camp;
        if camp.has_room(Shelter::Team, self.team.len()) {
            return Some(Shelter::Team);
        }
        let in_vault = self.vault_at_start + self.sent_to_vault.len();
        camp.has_room(Shelter::Vault, in_vault).then_some(Shelter::Vault)
    }

    /// Adds a caught monster at half health, and spends a charge of the chain that caught it.
    pub(super) fn tame(&mut self, wild: &Fighter, chain: ChainId, shelter: Shelter) {
        let mut tamed =
            Fighter { status: None, modifiers: CombatModifiers::default(), ..wild.clone() };
        tamed.monster.id = MonsterId(self.new_id());
        tamed.monster.wounds = tamed.stats.health / 2;
        match shelter {
            Shelter::Team => self.team.push(tamed),
            Shelter::Vault => self.sent_to_vault.push(tamed.monster),
        }
        if let Some(carried) = self.chains.iter_mut().find(|carried| carried.chain.id == chain) {
            carried.chain.charges = carried.chain.charges.saturating_sub(1);
        }
        self.chains.retain(|carried| carried.chain.charges > 0);
    }

    /// Takes the chains that a beaten rival found in this run, as far as the bag allows.
    /// Returns how many.
    pub(super) fn take_finds(&mut self, loser: &mut Self, rules: Rules) -> usize {
        let take = |CarriedChain { chain, throws, found }: &mut CarriedChain| {
            *found && self.pick_up(chain.kind.clone(), chain.charges, *throws, rules)
        };
        loser.chains.extract_if(.., take).count()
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
