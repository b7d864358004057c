//! The controls that are held down, and the latches that make toggles of them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::InputAction;

/// A control that is held down, unless the player has made it a toggle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hold {
    Move,
    Aim,
    Sprint,
    Fire,
    Map,
    Phrases,
    Scoreboard,
}

impl Hold {
    pub const ALL: [Self; 7] = {
        use Hold::*;
        [Move, Aim, Sprint, Fire, Map, Phrases, Scoreboard]
    };

    pub fn describe(self) -> &'static str {
        match self {
            Self::Move => "Moving",
            Self::Aim => "Aiming by keys",
            Self::Sprint => "Sprinting",
            Self::Fire => "Firing",
            Self::Map => "The large map",
            Self::Phrases => "The set phrases",
            Self::Scoreboard => "The scoreboard",
        }
    }

    /// The hold's actions. Directions come in the order up, left, down, right.
    pub fn actions(self) -> &'static [InputAction] {
        use InputAction::*;
        match self {
            Self::Move => &[Up, Left, Down, Right],
            Self::Aim => &[AimUp, AimLeft, AimDown, AimRight],
            Self::Sprint => &[Sprint],
            Self::Fire => &[Primary],
            Self::Map => &[Map],
            Self::Phrases => &[Phrases],
            Self::Scoreboard => &[Scoreboard],
        }
    }
}

/// The toggled actions that are switched on.
#[derive(Default)]
pub struct Latches(BTreeSet<InputAction>);

impl Latches {
    /// Switches each of the hold's actions that was pressed. A direction also releases its opposite.
    pub fn update(&mut self, hold: Hold, was_pressed: impl Fn(InputAction) -> bool) {
        let actions = hold.actions();
        for (place, &action) in
            actions.iter().enumerate().filter(|(_, action)| was_pressed(**action))
        {
            if !self.0.remove(&action) {
                self.0.remove(&actions[(place + 2) % actions.len()]);
                self.0.insert(action);
            }
        }
    }

    pub fn is_on(&self, action: InputAction) -> bool {
        self.0.contains(&action)
    }
}
