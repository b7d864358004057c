//! One side of a fight.

use super::{FightAction, FightOutcome};
use crate::taming::{Expedition, Fighter, Rules, percent_of};

#[derive(Clone, Debug)]
pub(super) enum Lineup {
    Tamer(Box<Expedition>),
    Wild(Vec<Fighter>),
}

#[derive(Clone, Debug)]
pub(super) struct Side {
    lineup: Lineup,
    /// The index in the team of the monster that is out.
    pub active: usize,
    pub choice: Option<FightAction>,
    pub choices_made: u32,
    pub flee_tries: u16,
    /// This is 1 for as long as the monster that began the fight is out.
    pub monsters_sent_out: u8,
    /// Set once this side is out of the fight.
    pub outcome: Option<FightOutcome>,
}

impl Side {
    pub fn new(lineup: Lineup, rules: Rules) -> Self {
        let mut side = Self {
            lineup,
            active: 0,
            choice: None,
            choices_made: 0,
            flee_tries: 0,
            monsters_sent_out: 0,
            outcome: None,
        };
        let restored_pct = rules.tuning.combat.energy_restored_pct.into();
        for fighter in side.team_mut() {
            let restored = percent_of(fighter.stats.energy.into(), restored_pct) as u16;
            fighter.regain_energy(restored);
        }
        side
    }

    pub fn commit(&mut self, action: FightAction) {
        self.choice = Some(action);
        self.choices_made += 1;
    }

    pub fn expedition(&self) -> Option<&Expedition> {
        match &self.lineup {
            Lineup::Tamer(expedition) => Some(expedition),
            Lineup::Wild(_) => None,
        }
    }

    pub fn expedition_mut(&mut self) -> Option<&mut Expedition> {
        match &mut self.lineup {
            Lineup::Tamer(expedition) => Some(expedition),
            Lineup::Wild(_) => None,
        }
    }

    pub fn team(&self) -> &[Fighter] {
        match &self.lineup {
            Lineup::Tamer(expedition) => &expedition.team,
            Lineup::Wild(pack) => pack,
        }
    }

    pub fn team_mut(&mut self) -> &mut [Fighter] {
        match &mut self.lineup {
            Lineup::Tamer(expedition) => &mut expedition.team,
            Lineup::Wild(pack) => pack,
        }
    }

    pub fn fighter(&self) -> &Fighter {
        &self.team()[self.active]
    }

    pub fn fighter_mut(&mut self) -> &mut Fighter {
        let active = self.active;
        &mut self.team_mut()[active]
    }
}
