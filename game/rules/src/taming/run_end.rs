//! Applies the result of a run to a profile. Nothing else in a run changes a profile.

use serde::{Deserialize, Serialize};

use super::{
    Chain, Expedition, Familiarity, Monster, Profile, Purse, Rules, Upgrade, Upgrades, percent_of,
};
use crate::SeededRng;

/// How a run ended. Every ending but `Extracted` is a defeat, and all defeats cost the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum RunEnd {
    Extracted,
    Wipe,
    Zone,
    Timeout,
    Disconnect,
}

impl RunEnd {
    pub const ALL: [Self; 5] =
        [Self::Extracted, Self::Wipe, Self::Zone, Self::Timeout, Self::Disconnect];

    /// What players are told, wherever the end of a run is named.
    pub fn label(self) -> &'static str {
        match self {
            Self::Extracted => "Extracted",
            Self::Wipe => "Defeated",
            Self::Zone => "Taken by the storm",
            Self::Timeout => "Out of time",
            Self::Disconnect => "Run abandoned",
        }
    }

    /// The stored name of this ending, in reports and in the database.
    pub fn key(self) -> &'static str {
        match self {
            Self::Extracted => "extracted",
            Self::Wipe => "wipe",
            Self::Zone => "zone",
            Self::Timeout => "timeout",
            Self::Disconnect => "disconnect",
        }
    }
}

/// What a run gained and lost, for the results screen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunReport {
    pub end: RunEnd,
    /// What was found in the cave. The purse grew by this and by both bonuses.
    pub loot: Purse,
    pub extraction_bonus: Purse,
    pub upgrade_bonus: Purse,
    /// Catches that were kept.
    pub caught: Vec<Monster>,
    /// Monsters that came home with more experience.
    pub grown: Vec<Growth>,
    pub monsters_lost: Vec<Monster>,
    /// The new team after a defeat comes from the vault, and starters make up the rest.
    pub from_vault: Vec<Monster>,
    pub starters: Vec<Monster>,
    pub chains_banked: Vec<Chain>,
    pub chains_lost: Vec<Chain>,
    /// The chain that was given in camp, if the player had none left.
    pub free_chain: Option<Chain>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Growth {
    /// The monster after the run.
    pub monster: Monster,
    pub old_level: u8,
}

impl RunReport {
    /// All that the run added to the purse.
    pub fn earned(&self) -> Purse {
        self.loot.plus(self.extraction_bonus).plus(self.upgrade_bonus)
    }
}

/// Applies a finished run to `profile`, which must be the profile that `expedition` began from.
pub fn end_run(
    profile: &mut Profile,
    expedition: &Expedition,
    end: RunEnd,
    rules: Rules,
    rng: &mut SeededRng,
) -> RunReport {
    let extracted = end == RunEnd::Extracted;
    let loot = expedition.loot;
    let extraction_bonus = if extracted { extraction_bonus(loot, rules) } else { Purse::default() };
    let mut report = RunReport {
        end,
        loot,
        extraction_bonus,
        upgrade_bonus: upgrade_bonus(loot.plus(extraction_bonus), profile.upgrades, rules),
        caught: expedition.sent_to_vault.clone(),
        grown: Vec::new(),
        monsters_lost: Vec::new(),
        from_vault: Vec::new(),
        starters: Vec::new(),
        chains_banked: Vec::new(),
        chains_lost: Vec::new(),
        free_chain: None,
    };

    profile.last_id = expedition.last_id;
    profile.purse = profile.purse.plus(report.earned());
    profile.vault.extend_from_slice(&expedition.sent_to_vault);
    update_bestiary(profile, expedition);

    let team = expedition.team.iter().map(|fighter| fighter.monster.clone()).collect();
    let found = expedition.chains.iter().filter(|carried| carried.found);
    let found = found.map(|carried| carried.chain.clone()).collect();
    if extracted {
        bring_home(profile, team, &mut report);
        report.chains_banked = found;
    } else {
        report.monsters_lost = team;
        report.chains_lost = found;
        refill_team(profile, &mut report, rules, rng);
    }

    let kept = expedition.chains.iter().filter(|carried| extracted || !carried.found);
    profile.chains = kept.map(|carried| carried.chain.clone()).collect();
    report.free_chain = profile.give_chain_if_none(rules);
    report
}

fn extraction_bonus(loot: Purse, rules: Rules) -> Purse {
    let rewards = &rules.tuning.rewards;
    let share = |amount| percent_of(amount, rewards.extraction_bonus_pct.into());
    let flat = Purse { gold: rewards.extraction_gold.into(), essence: 0 };
    flat.plus(Purse { gold: share(loot.gold), essence: share(loot.essence) })
}

fn upgrade_bonus(earned: Purse, upgrades: Upgrades, rules: Rules) -> Purse {
    let pct = |upgrade| rules.tuning.camp.upgrade_amount(upgrade, upgrades.level(upgrade));
    Purse {
        gold: percent_of(earned.gold, pct(Upgrade::Gold)),
        essence: percent_of(earned.essence, pct(Upgrade::Essence)),
    }
}

fn update_bestiary(profile: &mut Profile, expedition: &Expedition) {
    for species in &expedition.seen {
        profile.record(species, Familiarity::Seen);
    }
    let team = expedition.team.iter().map(|fighter| &fighter.monster);
    for monster in team.chain(&expedition.sent_to_vault) {
        profile.record(&monster.species, Familiarity::Caught);
    }
}

fn bring_home(profile: &mut Profile, mut team: Vec<Monster>, report: &mut RunReport) {
    for monster in &mut team {
        monster.wounds = 0;
        match profile.team.iter().find(|before| before.id == monster.id) {
            None => report.caught.push(monster.clone()),
            Some(before) if (before.level, before.xp) != (monster.level, monster.xp) => {
                report.grown.push(Growth { monster: monster.clone(), old_level: before.level });
            }
            Some(_) => {}
        }
    }
    profile.team = team;
}

fn refill_team(profile: &mut Profile, report: &mut RunReport, rules: Rules, rng: &mut SeededRng) {
    let free = profile.vault.extract_if(.., |monster| !monster.is_locked);
    profile.team = free.take(rules.tuning.camp.team_size.into()).collect();
    report.from_vault = profile.team.clone();
    profile.fill_team_with_starters(rules, rng);
    report.starters = profile.team[report.from_vault.len()..].to_vec();
}
