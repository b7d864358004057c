//! Which buttons the player has given to each action.

use std::collections::BTreeMap;

use gloam_engine::{Device, InputState, MouseButton, PhysicalButton};
use serde::{Deserialize, Serialize};

use super::InputAction;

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
        (self == Self::Pad) == (button.device() == Device::Pad)
    }
}

type Buttons = [Option<PhysicalButton>; Slot::ALL.len()];
type Names = BTreeMap<InputAction, Vec<String>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Names", into = "Names")]
pub struct Bindings([Buttons; InputAction::ALL.len()]);

impl Default for Bindings {
    fn default() -> Self {
        let mut bindings = Self::EMPTY;
        for action in InputAction::ALL {
            for button in action.usual_buttons() {
                bindings.add(action, button);
            }
        }
        bindings
    }
}

impl Bindings {
    const EMPTY: Self = Self([[None; Slot::ALL.len()]; InputAction::ALL.len()]);

    /// Whether an action can have a button. The button needs a name in the settings file, and in
    /// menus the left mouse button only clicks.
    pub fn can_bind(action: InputAction, button: PhysicalButton) -> bool {
        let is_the_click = button == MouseButton::Left.into() && action.is_in_a_menu();
        !is_the_click && PhysicalButton::all().any(|named| named == button)
    }

    pub fn get(&self, action: InputAction, slot: Slot) -> Option<PhysicalButton> {
        self.0[action as usize][slot as usize]
    }

    pub fn of(&self, action: InputAction) -> impl Iterator<Item = PhysicalButton> + use<> {
        self.0[action as usize].into_iter().flatten()
    }

    pub fn has(&self, action: InputAction, button: PhysicalButton) -> bool {
        self.0[action as usize].contains(&Some(button))
    }

    /// What is printed on the action's first button on the device in use.
    pub fn label(&self, action: InputAction, devices: &InputState) -> Option<String> {
        let button = self.of(action).find(|button| button.device() == devices.device())?;
        Some(devices.label(button))
    }

    /// The other actions that would lose `button` if `action` took it.
    pub fn rivals(&self, action: InputAction, button: PhysicalButton) -> Vec<InputAction> {
        let is_rival = |&other: &InputAction| {
            other != action && other.clashes_with(action) && self.has(other, button)
        };
        InputAction::ALL.into_iter().filter(is_rival).collect()
    }

    /// Binds a button. An action that loses the button gets this slot's old one if it can, and is
    /// never left without a key.
    pub fn bind(&mut self, action: InputAction, slot: Slot, button: PhysicalButton) {
        let displaced = self.get(action, slot);
        let rivals = self.rivals(action, button);
        self.replace(action, button, displaced);
        self.0[action as usize][slot as usize] = Some(button);
        for rival in rivals {
            self.replace(rival, button, displaced.filter(|&old| self.is_free(rival, old)));
            self.give_spare(rival, button);
        }
    }

    fn is_free(&self, action: InputAction, button: PhysicalButton) -> bool {
        Self::can_bind(action, button)
            && !self.has(action, button)
            && self.rivals(action, button).is_empty()
    }

    fn replace(&mut self, action: InputAction, old: PhysicalButton, new: Option<PhysicalButton>) {
        for place in self.0[action as usize].iter_mut().filter(|place| **place == Some(old)) {
            *place = new;
        }
    }

    /// Puts a button in the action's first empty slot that fits it, and returns whether there was
    /// one.
    fn add(&mut self, action: InputAction, button: PhysicalButton) -> bool {
        let is_empty = |&slot: &Slot| slot.fits(button) && self.get(action, slot).is_none();
        let Some(slot) = Slot::ALL.into_iter().find(is_empty) else { return false };
        self.0[action as usize][slot as usize] = Some(button);
        true
    }

    /// Gives the action a free button in place of `lost`, unless it has another of that kind. A
    /// mouse button is replaced by a key.
    fn give_spare(&mut self, action: InputAction, lost: PhysicalButton) {
        let can_stand_in = |button: &PhysicalButton| {
            button.device() == lost.device() && !matches!(button, PhysicalButton::Mouse(_))
        };
        if self.of(action).any(|button| can_stand_in(&button)) {
            return;
        }
        let mut spares = PhysicalButton::all().filter(can_stand_in);
        if let Some(spare) = spares.find(|&button| self.is_free(action, button)) {
            self.add(action, spare);
        }
    }
}

impl From<Bindings> for Names {
    fn from(bindings: Bindings) -> Self {
        InputAction::ALL
            .map(|action| (action, bindings.of(action).map(PhysicalButton::name).collect()))
            .into()
    }
}

/// An action that is not listed, such as one that a later release added, gets those of its default
/// buttons that are free, and otherwise a spare one.
impl TryFrom<Names> for Bindings {
    type Error = String;

    fn try_from(listed: Names) -> Result<Self, String> {
        let mut bindings = Self::EMPTY;
        for (&action, names) in &listed {
            for name in names {
                let button = PhysicalButton::named(name);
                let button = button.filter(|&button| Self::can_bind(action, button));
                let button = button.ok_or_else(|| format!("{name:?} cannot be bound"))?;
                for holder in bindings.rivals(action, button).into_iter().chain([action]) {
                    bindings.replace(holder, button, None);
                }
                if !bindings.add(action, button) {
                    return Err(format!(
                        "{name:?} is too many: an action has two keys and one pad button"
                    ));
                }
            }
        }
        let mut taken = Vec::new();
        for action in InputAction::ALL.into_iter().filter(|action| !listed.contains_key(action)) {
            for button in action.usual_buttons() {
                if bindings.is_free(action, button) {
                    bindings.add(action, button);
                } else {
                    taken.push((action, button));
                }
            }
        }
        for (action, button) in taken {
            bindings.give_spare(action, button);
        }
        Ok(bindings)
    }
}
