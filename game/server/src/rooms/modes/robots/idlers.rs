//! Warns a player who has stopped playing, and then gives their seat to a bot.

use gloam_rules::timeline::StepOf;
use gloam_rules::{Angle, Input};

use super::{Leavers, Occupant, RobotsMode};
use crate::rooms::game_mode::{GameEvent, GameMode};

const WARNING: &str = "Are you still there? Move, or you will give up your place in this match.";
const FAREWELL: &str = "You were idle, so you gave up your place in the match.";

#[derive(Default)]
pub(super) struct Idleness {
    /// For how many ticks the player has been connected without moving, aiming or firing.
    ticks: u32,
    aim: Angle,
}

impl RobotsMode {
    /// Warns or removes idle players. A disconnected player is not idle: the server's grace
    /// applies.
    pub(super) fn dismiss_idlers(&mut self, leavers: &mut Leavers) {
        let tuning = &self.setting.tuning.raider;
        let warn_at = tuning.idle_ticks;
        let leave_at = tuning.idle_ticks + tuning.idle_warning_ticks;
        for seat in self.people() {
            let Some(Occupant::Person(person)) = &mut self.occupants[seat.index()] else {
                continue;
            };
            let idleness = &mut person.idleness;
            idleness.ticks += u32::from(person.round_trip_ms.is_some());
            for step in self.steps.of(seat) {
                if let StepOf::Taken { input: Input { heading, aim, primary_held, .. }, .. } = *step
                    && (heading.is_some() || primary_held || aim != idleness.aim)
                {
                    *idleness = Idleness { ticks: 0, aim };
                }
            }
            if idleness.ticks == leave_at {
                self.events.push(GameEvent::Tell(seat, FAREWELL));
                self.leave(seat, leavers);
            } else if idleness.ticks == warn_at && person.round_trip_ms.is_some() {
                self.events.push(GameEvent::Tell(seat, WARNING));
            }
        }
    }
}
