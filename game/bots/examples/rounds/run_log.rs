//! What one player's run was like.

use std::collections::BTreeSet;

use gloam_rules::extraction::{Notice, Sight, ThingKind};
use gloam_rules::taming::{RunEnd, RunReport};
use gloam_rules::{Seat, Tuning};

use crate::newcomer::is_on_screen;

#[derive(Default)]
pub struct RunLog {
    pub ticks: u32,
    pub wild_fights: u32,
    pub shared_fights: u32,
    pub duels: u32,
    pub chests: u32,
    pub refused_actions: u32,
    /// The players from other parties who have been on screen.
    pub met: BTreeSet<Seat>,
    /// The longest time before the storm with no fight, chest, landmark or meeting.
    pub longest_lull_ticks: u32,
    lull_ticks: u32,
    pub report: Option<RunReport>,
}

impl RunLog {
    pub fn has_extracted(&self) -> bool {
        self.report.as_ref().is_some_and(|report| report.end == RunEnd::Extracted)
    }

    pub fn note_sight(&mut self, sight: &Sight, tuning: &Tuning) {
        let eye = sight.runner.body.position;
        let known = self.met.len();
        let on_screen = sight.things.iter().filter(|thing| is_on_screen(thing, eye));
        self.met.extend(on_screen.filter_map(|thing| match thing.kind {
            ThingKind::Player { seat, friend_health_pct: None, .. } => Some(seat),
            _ => None,
        }));
        self.ticks += 1;
        self.lull_ticks =
            if sight.runner.held || self.met.len() > known { 0 } else { self.lull_ticks + 1 };
        if sight.elapsed_ticks < tuning.round.zone_start_ticks {
            self.longest_lull_ticks = self.longest_lull_ticks.max(self.lull_ticks);
        }
    }

    pub fn note(&mut self, notice: &Notice) {
        match notice {
            Notice::Fight(view) if view.outcome.is_some() && view.duel => self.duels += 1,
            Notice::Fight(view) if view.outcome.is_some() => {
                self.wild_fights += 1;
                self.shared_fights += u32::from(view.ally.is_some());
            }
            Notice::Chest { taken: true, .. } => {
                self.chests += 1;
                self.lull_ticks = 0;
            }
            Notice::Visited(_) => self.lull_ticks = 0,
            _ => {}
        }
    }
}
