//! Which buttons do what in a round.

use std::collections::BTreeMap;

use gloam_engine::{KeyCode, MouseButton, PadButton, PhysicalButton};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InputAction {
    Up,
    Down,
    Left,
    Right,
    Sprint,
    /// Throws a chain, or fires.
    Primary,
    /// Selects the next chain, or the next kit.
    NextChain,
    Map,
    /// Uses the kit's ability. A cloaked Shade presses it again for the disguise.
    Ability,
    Drop,
    Ping,
    /// Shows the wheel of set phrases while it is held.
    Phrases,
    Chat,
    Scoreboard,
}

impl InputAction {
    pub const ALL: [Self; 14] = {
        use InputAction::*;
        [
            Up, Down, Left, Right, Sprint, Primary, NextChain, Map, Ability, Drop, Ping, Phrases,
            Chat, Scoreboard,
        ]
    };

    pub fn describe(self) -> &'static str {
        match self {
            Self::Up => "Move up",
            Self::Down => "Move down",
            Self::Left => "Move left",
            Self::Right => "Move right",
            Self::Sprint => "Sprint",
            Self::Primary => "Throw or fire",
            Self::NextChain => "Next chain or kit",
            Self::Map => "Large map",
            Self::Ability => "Kit’s ability",
            Self::Drop => "Drop the core",
            Self::Ping => "Ping",
            Self::Phrases => "Set phrases",
            Self::Chat => "Chat",
            Self::Scoreboard => "Scoreboard",
        }
    }

    fn usual_buttons(self) -> Buttons {
        use KeyCode::*;
        let (first, second, pad): (PhysicalButton, Option<PhysicalButton>, _) = match self {
            Self::Up => (KeyW.into(), Some(ArrowUp.into()), PadButton::Up),
            Self::Down => (KeyS.into(), Some(ArrowDown.into()), PadButton::Down),
            Self::Left => (KeyA.into(), Some(ArrowLeft.into()), PadButton::Left),
            Self::Right => (KeyD.into(), Some(ArrowRight.into()), PadButton::Right),
            Self::Sprint => (ShiftLeft.into(), Some(ShiftRight.into()), PadButton::LeftTrigger),
            Self::Primary => {
                (MouseButton::Left.into(), Some(Space.into()), PadButton::RightTrigger)
            }
            Self::NextChain => (KeyQ.into(), None, PadButton::RightBumper),
            Self::Map => (KeyM.into(), None, PadButton::North),
            Self::Ability => (KeyE.into(), Some(MouseButton::Right.into()), PadButton::LeftBumper),
            Self::Drop => (KeyG.into(), None, PadButton::West),
            Self::Ping => (KeyR.into(), Some(MouseButton::Middle.into()), PadButton::South),
            Self::Phrases => (KeyV.into(), None, PadButton::East),
            Self::Chat => (KeyT.into(), None, PadButton::LeftStick),
            Self::Scoreboard => (Tab.into(), None, PadButton::Select),
        };
        [Some(first), second, Some(pad.into())]
    }
}

/// One of an action's three bindings: two for keys or mouse buttons, and one for the gamepad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    First,
    Second,
    Pad,
}

impl Slot {
    pub const ALL: [Self; 3] = [Self::First, Self::Second, Self::Pad];

    pub fn fits(self, button: PhysicalButton) -> bool {
        (self == Self::Pad) == matches!(button, PhysicalButton::Pad(_))
    }
}

type Buttons = [Option<PhysicalButton>; Slot::ALL.len()];
type Names = BTreeMap<InputAction, Vec<String>>;

/// The keys that choose a kit by its number.
pub const SLOT_KEYS: [KeyCode; 4] =
    [KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3, KeyCode::Digit4];

/// Whether every menu uses this button, to move the focus, to confirm or to go back.
pub(super) fn works_menus(button: PhysicalButton) -> bool {
    use KeyCode::*;
    use PadButton::{Down, East, Left, Right, South, Up};
    matches!(
        button,
        PhysicalButton::Key(
            Enter | NumpadEnter | Space | Tab | ArrowUp | ArrowDown | ArrowLeft | ArrowRight
        ) | PhysicalButton::Mouse(MouseButton::Left)
            | PhysicalButton::Pad(South | East | Up | Down | Left | Right)
    )
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Names", into = "Names")]
pub struct Bindings([Buttons; InputAction::ALL.len()]);

impl Default for Bindings {
    fn default() -> Self {
        Self(InputAction::ALL.map(InputAction::usual_buttons))
    }
}

impl Bindings {
    /// Whether a button can be bound. It cannot if it has a fixed job, or has no name in a settings
    /// file.
    pub fn can_bind(button: PhysicalButton) -> bool {
        let has_a_job = match button {
            PhysicalButton::Key(key) => {
                matches!(key, KeyCode::Escape | KeyCode::F3 | KeyCode::F11)
                    || SLOT_KEYS.contains(&key)
            }
            PhysicalButton::Mouse(_) => false,
            PhysicalButton::Pad(button) => button == PadButton::Start,
        };
        !has_a_job && PhysicalButton::named(&button.name()).is_some()
    }

    pub fn get(&self, action: InputAction, slot: Slot) -> Option<PhysicalButton> {
        self.0[action as usize][slot as usize]
    }

    pub fn of(&self, action: InputAction) -> impl Iterator<Item = PhysicalButton> {
        self.0[action as usize].into_iter().flatten()
    }

    /// Binds a button. If another slot had the button, that slot gets this slot's old button.
    pub fn bind(&mut self, action: InputAction, slot: Slot, button: PhysicalButton) {
        let displaced = self.get(action, slot);
        for place in self.0.as_flattened_mut().iter_mut().filter(|place| **place == Some(button)) {
            *place = displaced;
        }
        self.0[action as usize][slot as usize] = Some(button);
    }
}

impl From<Bindings> for Names {
    fn from(bindings: Bindings) -> Self {
        InputAction::ALL
            .map(|action| (action, bindings.of(action).map(PhysicalButton::name).collect()))
            .into()
    }
}

/// An action that is not listed keeps those of its default buttons that no other action has taken.
impl TryFrom<Names> for Bindings {
    type Error = String;

    fn try_from(listed: Names) -> Result<Self, String> {
        let mut bindings = Self::default();
        listed.keys().for_each(|&action| bindings.0[action as usize] = Buttons::default());
        for (&action, names) in &listed {
            for name in names {
                let button = PhysicalButton::named(name).filter(|&button| Self::can_bind(button));
                let button = button.ok_or_else(|| format!("{name:?} cannot be bound"))?;
                let is_free =
                    |&slot: &Slot| slot.fits(button) && bindings.get(action, slot).is_none();
                let slot = Slot::ALL.into_iter().find(is_free).ok_or_else(|| {
                    format!("{name:?} is too many: an action has two keys and one pad button")
                })?;
                bindings.bind(action, slot, button);
            }
        }
        Ok(bindings)
    }
}
