//! Experience, gold, essence and feats.

use super::{Corner, Fight, Happening};
use crate::taming::{Fighter, Purse, Rules, percent_of};

impl Fight {
    /// Rewards the players for the wild monster that has just fainted.
    pub(super) fn reward_win(&mut self, rules: Rules) {
        let rewards = &rules.tuning.rewards;
        let level = self.wild_level();
        let xp = by_level(rewards.win_xp, rewards.win_xp_per_level, level);
        let gold = by_level(rewards.win_gold, rewards.win_gold_per_level, level);
        let loot = Purse { gold, essence: rewards.win_essence.into() };
        let xp_pct = if self.is_against_guardian() { rewards.guardian_xp_pct } else { 100 };
        self.share_out(percent_of(xp, xp_pct.into()), loot, rules);
        for corner in self.tamers() {
            self.note_victory(corner, rules);
        }
    }

    /// Records what beating the wild monster means to a player's contracts, badges and monsters.
    fn note_victory(&mut self, corner: Corner, rules: Rules) {
        let level = self.wild_level();
        let wild = self.wilds.get(self.side(Corner::Second).active);
        let guardian =
            wild.and_then(|wild| rules.content.guardians.get(usize::from(wild.guardian?)));
        let side = self.side_mut(corner);
        let has_swapped = side.monsters_sent_out > 1;
        let Some(expedition) = side.expedition_mut() else { return };
        if !has_swapped {
            let best_level = &mut expedition.feats.best_level_without_swap;
            *best_level = level.max(*best_level);
        }
        if let Some(guardian) = guardian {
            expedition.note_guardian_beaten(guardian, level);
        }
    }

    /// The players who are still fighting against the second corner.
    pub(super) fn tamers(&self) -> Vec<Corner> {
        self.corners().filter(|corner| corner.opposes(Corner::Second)).collect()
    }

    pub(super) fn reward_catch(&mut self, rules: Rules) {
        let rewards = &rules.tuning.rewards;
        let xp = by_level(rewards.catch_xp, rewards.catch_xp_per_level, self.wild_level());
        self.share_out(xp, Purse::default(), rules);
    }

    fn wild_level(&self) -> u8 {
        self.side(Corner::Second).fighter().monster.level
    }

    /// Splits a reward evenly among the players in the fight. The first player gets the remainder.
    fn share_out(&mut self, xp: u32, loot: Purse, rules: Rules) {
        let tamers = self.tamers();
        for (&corner, later) in tamers.iter().zip((0..tamers.len() as u32).rev()) {
            let share = |whole: u32| (whole + later) / tamers.len() as u32;
            let loot = Purse { gold: share(loot.gold), essence: share(loot.essence) };
            self.reward(corner, share(xp), loot, rules);
        }
    }

    /// Gives one player their share. A monster that has fainted gains no experience.
    fn reward(&mut self, corner: Corner, xp: u32, loot: Purse, rules: Rules) {
        let side = self.side_mut(corner);
        let rewards = &rules.tuning.rewards;
        if let Some(expedition) = side.expedition_mut() {
            expedition.loot = expedition.loot.plus(loot);
            expedition.feats.fights_won = expedition.feats.fights_won.saturating_add(1);
        }
        let active = side.active;
        let old_level = side.fighter().monster.level;
        let bench_xp = percent_of(xp, rewards.bench_xp_pct.into());
        for (place, fighter) in
            side.team_mut().iter_mut().enumerate().filter(|(_, fighter)| fighter.can_fight())
        {
            let Fighter { monster, stats, .. } = fighter;
            monster.gain_xp(if place == active { xp } else { bench_xp }, rewards, rules.content);
            *stats = monster.stats(rules.content);
        }
        let level = side.fighter().monster.level;
        let xp = xp * u32::from(side.fighter().can_fight());
        self.record(corner, Happening::Earned { xp, loot }, rules);
        if level > old_level {
            self.record(corner, Happening::LevelledUp(level), rules);
        }
    }
}

fn by_level(base: u16, per_level: u16, level: u8) -> u32 {
    u32::from(base) + u32::from(per_level) * u32::from(level)
}
