//! The end of a run that was played on another computer, and how its player's own computer checks it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{CarriedChain, Expedition};
use crate::taming::{
    Feats, Fighter, History, ImpossibleValue, Individual, Key, Monster, MonsterId, Profile, Purse,
    Rules, RunEnd,
};

/// No cave holds nearly this much gold, or this much essence.
const MAX_LOOT: u32 = 50_000;

/// What a player carried at the end of a run. It says nothing of what stayed in camp, and so cannot
/// change that.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunOutcome {
    pub end: RunEnd,
    pub team: Vec<Monster>,
    pub satchel: Vec<Monster>,
    pub chains: Vec<CarriedChain>,
    pub bag: Vec<Key>,
    pub loot: Purse,
    pub feats: Feats,
    /// The species met in fights.
    pub seen: BTreeSet<Key>,
}

impl RunOutcome {
    pub fn of(expedition: Expedition, end: RunEnd) -> Self {
        let Expedition { team, satchel, chains, bag, loot, feats, seen, .. } = expedition;
        let team = team.into_iter().map(|fighter| fighter.monster).collect();
        Self { end, team, satchel, chains, bag, loot, feats, seen }
    }

    /// Rebuilds the expedition under `rules`, from the profile with which the run began, for
    /// [`end_run`](crate::taming::end_run).
    ///
    /// An outcome that no run could have is refused. What only other tuning or content would allow
    /// is cut to the limits of `rules`, or left behind.
    pub fn rebuild(&self, profile: &Profile, rules: Rules) -> Result<Expedition, ImpossibleValue> {
        self.check(profile)?;
        let content = rules.content;
        let mut expedition = Expedition::begin(profile, rules);
        self.rebuild_monsters(&mut expedition, profile, rules);
        self.rebuild_chains(&mut expedition, rules);

        let is_real = |item: &&Key| profile.bag.contains(item) || content.item_of(item).is_some();
        let slots = profile.bag.len().max(rules.tuning.growth.bag_slots.into());
        expedition.bag = self.bag.iter().filter(is_real).take(slots).cloned().collect();
        expedition.loot = self.loot;
        expedition.feats = self.feats.clone();
        expedition.feats.guardians_beaten.retain(|key| content.guardian_of(key).is_some());
        expedition.seen = self.seen.clone();
        expedition.seen.retain(|key| content.species_id(key).is_some());
        Ok(expedition)
    }

    fn check(&self, profile: &Profile) -> Result<(), ImpossibleValue> {
        let require = ImpossibleValue::unless;
        let Purse { gold, essence } = self.loot;
        require(gold.max(essence) <= MAX_LOOT, "it has more loot than a cave holds")?;
        for brought in &profile.team {
            let is_there = self.team.iter().any(|monster| monster.id == brought.id);
            require(is_there, "a monster of the team is missing")?;
        }
        let mut ids = BTreeSet::new();
        for Monster { id, .. } in self.team.iter().chain(&self.satchel) {
            let was_brought = profile.team.iter().any(|brought| brought.id == *id);
            require(was_brought || id.0 > profile.last_id, "it has a monster that stayed in camp")?;
            require(ids.insert(*id), "it has one monster twice")?;
        }
        Ok(())
    }

    fn rebuild_monsters(&self, expedition: &mut Expedition, profile: &Profile, rules: Rules) {
        let team_size = usize::from(rules.tuning.camp.team_size);
        let mut free_places = team_size.saturating_sub(profile.team.len());
        expedition.team.clear();
        for (place, reported) in self.team.iter().chain(&self.satchel).enumerate() {
            if let Some(brought) = profile.team.iter().find(|brought| brought.id == reported.id) {
                let monster = grown(brought.clone(), reported, rules);
                expedition.team.push(Fighter::new(monster, rules.content));
                continue;
            }
            let joins_team = place < self.team.len() && free_places > 0;
            let has_room = joins_team || expedition.has_room_in_vault(rules);
            if !has_room || rules.content.species_id(&reported.species).is_none() {
                continue;
            }
            let catch = caught(MonsterId(expedition.new_id()), reported, rules);
            if joins_team {
                free_places -= 1;
                expedition.team.push(Fighter::new(catch, rules.content));
            } else {
                expedition.satchel.push(catch);
            }
        }
    }

    /// A chain that was brought can only lose charges. One that is not listed was used up.
    fn rebuild_chains(&self, expedition: &mut Expedition, rules: Rules) {
        expedition.chains.retain_mut(|CarriedChain { chain, .. }| {
            let left = self.chains.iter().find(|left| !left.found && left.chain.id == chain.id);
            chain.charges = chain.charges.min(left.map_or(0, |left| left.chain.charges));
            chain.charges > 0
        });
        for CarriedChain { chain, .. } in self.chains.iter().filter(|carried| carried.found) {
            let kind = rules.content.chain_of(&chain.kind);
            let charges = chain.charges.min(kind.charges);
            if kind.key == chain.kind && charges > 0 {
                expedition.pick_up(kind.key.clone(), charges, kind.throws, rules);
            }
        }
    }
}

/// A run changes a monster's wounds, adds to its experience and its guardians, and does nothing else
/// to it.
fn grown(mut monster: Monster, reported: &Monster, rules: Rules) -> Monster {
    let rewards = &rules.tuning.rewards;
    let level = reported.level.min(rewards.max_level);
    let most_xp = rewards.xp_for_next_level(level).map_or(0, |needed| needed.saturating_sub(1));
    let xp = reported.xp.min(most_xp);
    if (level, xp) > (monster.level, monster.xp) {
        monster.level = level;
        monster.xp = xp;
    }
    monster.wounds = reported.wounds;
    let beaten = reported.history.guardians_beaten.iter();
    let beaten = beaten.filter(|key| rules.content.guardian_of(key).is_some());
    monster.history.guardians_beaten.extend(beaten.cloned());
    monster
}

/// Takes from `reported` only what a wild monster of its species can have.
fn caught(id: MonsterId, reported: &Monster, rules: Rules) -> Monster {
    let Rules { tuning, content } = rules;
    let species = content.species_of(&reported.species);
    let Individual { temperament, potential_pct, other_trait, has_rare_colouring } =
        reported.individual.clone();
    let monster = Monster {
        nickname: reported.nickname.clone(),
        individual: Individual {
            temperament: temperament.filter(|key| content.temperament_of(key).is_some()),
            potential_pct: potential_pct.min(tuning.growth.highest_potential_pct),
            other_trait: other_trait.filter(|other| species.other_traits.contains(other)),
            has_rare_colouring,
        },
        history: History { origin: reported.history.origin, ..History::default() },
        ..Monster::new(id, species.key.clone(), 1)
    };
    grown(monster, reported, rules)
}
