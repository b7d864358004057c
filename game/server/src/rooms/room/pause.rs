//! Pauses a solo game. Snapshots are still sent, so that the client shows a frozen world instead of
//! reporting a lost connection.

use gloam_netcode::{PlayerInput, View};

use crate::rooms::participant::Participant;

/// A pause begins this many ticks after it is asked for. That lets the server run the inputs that
/// were on their way, which the client has already predicted.
const LEAD_TICKS: u32 = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pause {
    Off,
    /// The game runs on for this many ticks, and then until no input is owed.
    Starting {
        ticks: u32,
    },
    On,
}

impl Pause {
    pub fn set(&mut self, is_paused: bool) {
        if !is_paused {
            *self = Self::Off;
        } else if *self == Self::Off {
            *self = Self::Starting { ticks: LEAD_TICKS };
        }
    }

    /// Returns whether the game skips this tick. If it does, the tick's inputs have been discarded.
    pub fn tick<I: PlayerInput>(&mut self, people: &mut [Option<Participant<I>>]) -> bool {
        let mut links = people.iter_mut().flatten().filter_map(|person| person.link.as_mut());
        match self {
            Self::Off => {}
            Self::Starting { ticks: ticks @ 1.. } => *ticks -= 1,
            // The pause waits for late inputs, because the rules would wait for ever for a step
            // that was owed and then discarded.
            Self::Starting { .. } if links.any(|link| link.authority.owed_ticks() > 0) => {}
            Self::Starting { .. } | Self::On => {
                for person in people.iter_mut().flatten() {
                    person.discard_tick();
                }
                *self = Self::On;
            }
        }
        *self == Self::On
    }

    /// Zeroes the velocities in a paused view, so that the client does not extrapolate movement.
    pub fn zero_velocities(self, view: &mut View) {
        if self == Self::On {
            for entity in &mut view.entities {
                entity.motion.velocity = [0; 2];
            }
        }
    }
}
