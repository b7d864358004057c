//! Stops a solo game. Snapshots go on, so that the client sees a still world and not a lost link.

use gloam_netcode::{PlayerInput, View};

use crate::rooms::participant::Participant;

/// For the steps that were on their way, which the player has already been shown.
const LEAD_TICKS: u32 = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pause {
    Off,
    In { ticks: u32 },
    On,
}

impl Pause {
    pub fn set(&mut self, is_paused: bool) {
        *self = match *self {
            _ if !is_paused => Self::Off,
            Self::Off => Self::In { ticks: LEAD_TICKS },
            begun => begun,
        };
    }

    /// Says whether the game skips this tick. If so, the tick's inputs have been thrown away.
    pub fn tick<I: PlayerInput>(&mut self, people: &mut [Option<Participant<I>>]) -> bool {
        let mut links = people.iter_mut().flatten().filter_map(|person| person.link.as_mut());
        match self {
            Self::Off => {}
            Self::In { ticks: ticks @ 1.. } => *ticks -= 1,
            // The rules would wait for ever for a step that was owed and then thrown away.
            Self::In { .. } if links.any(|link| link.authority.owed_ticks() > 0) => {}
            Self::In { .. } | Self::On => {
                let links = people.iter_mut().flatten().filter_map(|person| person.link.as_mut());
                links.for_each(|link| link.authority.advance().for_each(drop));
                *self = Self::On;
            }
        }
        *self == Self::On
    }

    /// Or the client would carry things on.
    pub fn still(self, view: &mut View) {
        if self == Self::On {
            view.entities.iter_mut().for_each(|entity| entity.motion.velocity = [0; 2]);
        }
    }
}
