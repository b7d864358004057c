//! The numbers of fights, rewards and the camp.

use serde::{Deserialize, Serialize};

use super::{Tunable, tunables};
use crate::units::secs;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TamingTuning {
    pub combat: CombatTuning,
    pub traits: TraitTuning,
    pub catch: CatchTuning,
    pub rewards: RewardTuning,
    pub camp: CampTuning,
    pub growth: GrowthTuning,
}

impl TamingTuning {
    pub(crate) fn tunables(&self) -> Vec<Tunable> {
        let Self { combat, traits, catch, rewards, camp, growth } = self;
        [
            combat.tunables(),
            traits.tunables(),
            catch.tunables(),
            rewards.tunables(),
            camp.tunables(),
            growth.tunables(),
        ]
        .concat()
    }
}

tunables! {
    /// Turns, damage, statuses and fleeing.
    pub struct CombatTuning in "taming.combat" {
        /// How long a player has to choose. After that, an attack is chosen for them.
        turn_ticks: u32 = secs(15), 1..=secs(600).into();
        /// A fight that lasts this long ends with no result.
        max_turns: u16 = 60, 1..=1000;
        /// How long a slow resolver may think before the built-in result stands.
        resolver_wait_ticks: u32 = secs(10), 0..=secs(10).into();
        /// In this last share of a round, no turn waits for a resolver. By default that is the last
        /// minute.
        resolver_hurry_pct: u32 = 10, 0..=100;
        /// How far a resolver's damage may stray from the built-in result.
        resolver_band_pct: u16 = 25, 0..=100;
        advantage_pct: u16 = 130, 1..=1000;
        disadvantage_pct: u16 = 70, 1..=1000;
        /// The damage of Dark against Light, and of Light against Dark.
        opposites_pct: u16 = 120, 1..=1000;
        critical_damage_pct: u16 = 150, 100..=1000;
        /// The luck that gives one percent's chance of a critical hit.
        critical_luck_points: u16 = 2, 1..=100;
        max_critical_pct: u16 = 25, 0..=100;
        /// The share of full energy that the start of a fight restores.
        energy_restored_pct: u16 = 50, 0..=100;
        burn_hp_pct: u16 = 5, 0..=100;
        poison_hp_pct: u16 = 3, 0..=100;
        freeze_loses_turn_pct: u16 = 30, 0..=100;
        wear_off_pct: u16 = 25, 0..=100;
        /// The chance to flee from a foe of the same speed. It scales with the ratio of speeds.
        flee_even_pct: u16 = 60, 0..=100;
        flee_lowest_pct: u16 = 40, 0..=100;
        flee_highest_pct: u16 = 90, 0..=100;
        flee_retry_pct: u16 = 10, 0..=100;
        guard_blocks_pct: u16 = 80, 0..=100;
        guard_energy: u16 = 6, 0..=100;
        heal_hp_pct: u16 = 35, 0..=100;
        /// The share of its damage by which a draining move heals its user.
        drain_pct: u16 = 50, 0..=100;
        /// This number and the next two apply for each stage. A raise multiplies a stat, and a fall
        /// divides it.
        attack_raise_pct: u16 = 40, 0..=100;
        attack_fall_pct: u16 = 15, 0..=100;
        defence_stage_pct: u16 = 50, 0..=100;
        max_stages: u8 = 2, 0..=6;
    }
}

tunables! {
    /// The traits of species, and the tricks of guardians.
    pub struct TraitTuning in "taming.traits" {
        fierce_pct: u16 = 25, 0..=200;
        thorny_pct: u16 = 20, 0..=100;
        mending_hp_pct: u16 = 3, 0..=100;
        tireless_energy: u16 = 4, 0..=100;
        armoured_pct: u16 = 10, 0..=90;
        undying_hp_pct: u16 = 35, 1..=100;
        tidal_hp_pct: u16 = 5, 0..=100;
        sapping_energy: u16 = 8, 0..=100;
        mirrored_pct: u16 = 50, 0..=100;
        shifting_pct: u16 = 50, 0..=90;
        /// A guardian's health, as a share of the health of its species.
        guardian_health_pct: u16 = 150, 100..=1000;
        last_guardian_health_pct: u16 = 200, 100..=1000;
    }
}

tunables! {
    /// The chance of a catch by the health left, before the chain's factor.
    pub struct CatchTuning in "taming.catch" {
        under_quarter_pct: u16 = 70, 0..=100;
        under_half_pct: u16 = 40, 0..=100;
        under_three_quarters_pct: u16 = 20, 0..=100;
        healthy_pct: u16 = 5, 0..=100;
        status_bonus_pct: u16 = 15, 0..=100;
        highest_pct: u16 = 95, 0..=100;
        /// A tamer with no badge can catch monsters up to this level. Without such a limit, each
        /// run's catches would outdo whatever the tamer has raised.
        highest_level: u8 = 7, 1..=100;
        levels_per_badge: u8 = 5, 0..=100;
    }
}

tunables! {
    /// Experience, gold and essence. "Per level" is by the wild monster's level.
    pub struct RewardTuning in "taming.rewards" {
        max_level: u8 = 50, 1..=100;
        first_level_xp: u16 = 100, 1..=10_000;
        level_xp_growth_pct: u16 = 112, 100..=200;
        /// Each level also needs this much more than the one before, so that the first levels come
        /// quickly and the last are still within reach.
        level_xp_step: u16 = 135, 0..=10_000;
        win_xp: u16 = 35, 0..=10_000;
        win_xp_per_level: u16 = 12, 0..=10_000;
        /// The experience that each benched monster gets, as a share of what the active monster
        /// gets.
        bench_xp_pct: u16 = 50, 0..=100;
        guardian_xp_pct: u16 = 300, 0..=1000;
        win_gold: u16 = 6, 0..=10_000;
        win_gold_per_level: u16 = 3, 0..=10_000;
        win_essence: u16 = 4, 0..=10_000;
        /// The share of full health that each standing monster regains after winning against wild
        /// monsters.
        win_mends_hp_pct: u16 = 12, 0..=100;
        catch_xp: u16 = 30, 0..=10_000;
        catch_xp_per_level: u16 = 15, 0..=10_000;
        extraction_gold: u16 = 50, 0..=10_000;
        /// An extraction adds this share of the gold and essence found.
        extraction_bonus_pct: u16 = 50, 0..=1000;
        /// That share grows by this for each percent of the round that the player stayed beyond
        /// `late_from_round_pct`, which is what makes leaving a choice.
        late_bonus_pct: u16 = 35, 0..=100;
        late_from_round_pct: u8 = 60, 0..=100;
    }
}

impl RewardTuning {
    /// The share of the gold and essence found that an extraction adds, for a player who has stayed
    /// for this share of the round.
    pub fn bonus_pct(&self, stayed_round_pct: u8) -> u32 {
        let late_round_pct = u32::from(stayed_round_pct.saturating_sub(self.late_from_round_pct));
        u32::from(self.extraction_bonus_pct) + u32::from(self.late_bonus_pct) * late_round_pct
    }

    /// The experience needed for the next level, or `None` at the highest level. It is
    /// `round(first × growth^(level − 1)) + step × (level − 1)`.
    pub fn xp_for_next_level(&self, level: u8) -> Option<u32> {
        const PLACES: u32 = 64;
        const CEILING: u128 = (u32::MAX as u128) << PLACES;
        if level >= self.max_level {
            return None;
        }
        let mut xp = u128::from(self.first_level_xp) << PLACES;
        for _ in 1..level {
            xp = (xp * u128::from(self.level_xp_growth_pct) / 100).min(CEILING);
        }
        let grown = ((xp + (1 << (PLACES - 1))) >> PLACES) as u32;
        let steps = u32::from(self.level_xp_step) * u32::from(level.saturating_sub(1));
        Some(grown.saturating_add(steps))
    }
}

tunables! {
    /// What a character can keep, and what it costs.
    pub struct CampTuning in "taming.camp" {
        team_size: u8 = 4, 1..=4;
        vault_size: u16 = 100, 0..=1000;
        max_chains: u16 = 100, 1..=200;
        /// Lifting a chain from tier `n` costs `n` times this.
        craft_essence_per_tier: u16 = 40, 0..=10_000;
        upgrade_levels: u8 = 5, 0..=10;
        /// Level `n` of an upgrade costs `n` times this.
        upgrade_gold_per_level: u16 = 4000, 0..=10_000;
        gold_pct_per_level: u16 = 10, 0..=100;
        essence_pct_per_level: u16 = 10, 0..=100;
        sense_px_per_level: u16 = 60, 0..=200;
    }
}

tunables! {
    /// How monsters differ and grow, and what a tamer carries and is offered.
    pub struct GrowthTuning in "taming.growth" {
        /// A wild monster's potential is from 0 to this.
        wild_potential_pct: u8 = 5, 0..=50;
        /// Each duplicate that is bonded to a monster adds this to its potential.
        bond_potential_pct: u8 = 1, 1..=50;
        highest_potential_pct: u8 = 12, 0..=50;
        /// The share of monsters that have another of their species' traits.
        other_trait_pct: u8 = 25, 0..=100;
        rare_colouring_pct: u8 = 2, 0..=100;
        /// Releasing a caught monster gives this for each step of rarity, and 1 for each level.
        release_essence_per_rarity: u16 = 8, 0..=10_000;
        satchel_size: u8 = 4, 0..=7;
        bag_slots: u8 = 6, 0..=12;
        contracts_offered: u8 = 3, 0..=5;
        /// Rivals leave a character alone until it has ended this many runs.
        newcomer_runs: u8 = 3, 0..=100;
    }
}

impl GrowthTuning {
    pub fn has_room_in_bag(&self, carried: usize) -> bool {
        carried < self.bag_slots.into()
    }
}
