//! What the keys, the mouse and the gamepad mean in a round.

mod bindings;
#[cfg(test)]
mod tests;

use glam::Vec2;
use gloam_engine::{Device, InputState, PhysicalButton, Stick};

use self::bindings::SLOT_KEYS;
pub use self::bindings::{Bindings, InputAction, Slot};
use crate::coordinates::{angle_of, window_pixels_per_px};

/// How far from the player the right stick points at full tilt.
const STICK_REACH_PX: f32 = 340.0;

const DIRECTIONS: [(Vec2, InputAction); 4] = [
    (Vec2::NEG_Y, InputAction::Up),
    (Vec2::NEG_X, InputAction::Left),
    (Vec2::Y, InputAction::Down),
    (Vec2::X, InputAction::Right),
];

/// The inputs that the menus have captured, and which therefore do not reach the round.
#[derive(Clone, Copy, Default)]
pub struct CapturedInput {
    /// All keys and gamepad buttons are captured.
    pub keys: bool,
    pub pointer: bool,
    /// The primary button is captured while the large map is open.
    pub map_clicks: bool,
}

#[derive(Default)]
pub struct LocalControls {
    pub input: gloam_rules::Input,
    /// How many places to move through the chains carried, or through the kits. A negative number
    /// moves back.
    pub chain_steps: i32,
    /// The index, from 0, of the key from 1 to 4 that was pressed in this frame.
    pub slot: Option<usize>,
    pub shows_map: bool,
    pub shows_scoreboard: bool,
    pub shows_phrases: bool,
    /// Whether the player clicked on the large map in this frame. `pings` and `opens_chat` are also
    /// presses in this frame.
    pub marks: bool,
    pub pings: bool,
    /// The chat button works in menus too.
    pub opens_chat: bool,
    /// Whether the chat button is one that menus use too, such as Enter. An open menu then gets the
    /// press.
    pub chat_button_works_menus: bool,
    /// The offset from the player to the pointer, in the world's pixels. It is zero while the
    /// gamepad's stick is at rest.
    pub pointed_px: Vec2,
    pub device: Device,
    labels: [String; InputAction::ALL.len()],
}

impl LocalControls {
    /// Reads this frame's controls. `player_on_screen` is where the player is drawn, in the
    /// window's pixels.
    pub fn read(
        &mut self,
        devices: &InputState,
        bindings: &Bindings,
        player_on_screen: Vec2,
        captured: CapturedInput,
    ) {
        self.device = devices.device();
        self.labels = InputAction::ALL.map(|action| label(devices, bindings, action));

        let untouched = InputState::default();
        let free = if captured.keys { &untouched } else { devices };
        let is_free = |button: &PhysicalButton| {
            !(captured.pointer && matches!(button, PhysicalButton::Mouse(_)))
        };
        let buttons = |action| bindings.of(action).filter(is_free);
        let is_down = |action| buttons(action).any(|button| free.is_down(button));
        let all_presses = |action| {
            buttons(action).map(|button| free.presses(button) as u8).fold(0, u8::wrapping_add)
        };
        let is_on_map = captured.map_clicks && is_down(InputAction::Map);
        self.marks = is_on_map && all_presses(InputAction::Primary) > 0;
        let presses = |action| {
            if is_on_map && action == InputAction::Primary { 0 } else { all_presses(action) }
        };

        let held = DIRECTIONS.iter().filter(|(_, action)| is_down(*action));
        let input = &mut self.input;
        input.heading = angle_of(free.stick(Stick::Left))
            .or_else(|| angle_of(held.map(|(direction, _)| direction).sum()));
        input.sprint = is_down(InputAction::Sprint);
        let pointed = match self.device {
            Device::Keys => devices.pointer().map(|pointer| pointer - player_on_screen),
            Device::Pad => Some(free.stick(Stick::Right)),
        };
        // A player who points nowhere aims where they walk.
        input.aim = pointed.and_then(angle_of).or(input.heading).unwrap_or(input.aim);
        input.primary_held = is_down(InputAction::Primary) && !is_on_map;
        for (count, action) in [
            (&mut input.primary_presses, InputAction::Primary),
            (&mut input.ability_presses, InputAction::Ability),
            (&mut input.drop_presses, InputAction::Drop),
        ] {
            *count = count.wrapping_add(presses(action));
        }

        let wheel = if captured.pointer { 0 } else { free.wheel() };
        self.chain_steps = i32::from(presses(InputAction::NextChain)).saturating_sub(wheel);
        self.slot = SLOT_KEYS.iter().position(|&key| free.was_pressed(key));
        self.shows_map = is_down(InputAction::Map);
        self.shows_scoreboard = is_down(InputAction::Scoreboard);
        self.shows_phrases = is_down(InputAction::Phrases);
        self.pings = presses(InputAction::Ping) > 0;
        let chat_button =
            bindings.of(InputAction::Chat).find(|&button| devices.was_pressed(button));
        self.opens_chat = chat_button.is_some();
        self.chat_button_works_menus = chat_button.is_some_and(bindings::works_menus);
        self.pointed_px = pointed.unwrap_or_default()
            * match self.device {
                Device::Keys => {
                    1.0 / window_pixels_per_px(2.0 * player_on_screen).max(f32::EPSILON)
                }
                Device::Pad => STICK_REACH_PX,
            };
    }

    /// The names of the movement controls, such as "W A S D".
    pub fn movement_label(&self) -> String {
        match self.device {
            Device::Keys => DIRECTIONS.map(|(_, action)| self.label(action)).join(" "),
            Device::Pad => "Left stick".to_owned(),
        }
    }

    pub fn aim_label(&self) -> &'static str {
        if self.device == Device::Pad { "Right stick" } else { "Mouse" }
    }

    /// The button for an action on the device in use, as in "Shift" or "LT".
    pub fn label(&self, action: InputAction) -> &str {
        &self.labels[action as usize]
    }
}

fn label(devices: &InputState, bindings: &Bindings, action: InputAction) -> String {
    let slot = if devices.device() == Device::Pad { Slot::Pad } else { Slot::First };
    let button = bindings.of(action).find(|&button| slot.fits(button));
    button.map_or("No button".to_owned(), |button| devices.label(button))
}
