//! What the keys, the mouse and the gamepad mean in a round.

mod bindings;
mod hold;
mod input_action;
mod key_aim;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use glam::Vec2;
use gloam_engine::{Device, InputState, PhysicalButton, Stick};

pub use self::bindings::{Bindings, Slot};
pub use self::hold::Hold;
use self::hold::Latches;
pub use self::input_action::InputAction;
use self::key_aim::{KeyAim, Steering};
use crate::coordinates::{angle_of, window_pixels_per_px};

/// How far from the player the right stick points at full tilt, and the keys on the large map.
const STICK_REACH_PX: f32 = 340.0;
/// How far from the player the keys point on the wheel of phrases.
const WHEEL_REACH_PX: f32 = 70.0;
/// The directions of [`Hold::actions`].
const DIRECTIONS: [Vec2; 4] = [Vec2::NEG_Y, Vec2::NEG_X, Vec2::Y, Vec2::X];
const KITS: usize = gloam_rules::robots::Kit::ALL.len();

/// The inputs that the menus have captured, and which therefore do not reach the round.
#[derive(Clone, Copy, Default)]
pub struct CapturedInput {
    /// All keys and gamepad buttons are captured.
    pub keys: bool,
    pub pointer: bool,
    /// The primary button is captured while the large map is open.
    pub map_clicks: bool,
}

/// What the controls need to know of a frame, besides the devices.
pub struct ControlContext<'a> {
    pub bindings: &'a Bindings,
    pub toggles: &'a BTreeSet<Hold>,
    pub captured: CapturedInput,
    /// Where the player is drawn, in the window's pixels.
    pub player_on_screen: Vec2,
    /// The offsets from the player of what the keys' aim snaps to, in the world's pixels.
    pub targets_px: &'a [Vec2],
    pub now_s: f32,
}

/// What the player aims with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AimDevice {
    #[default]
    Keys,
    Pointer,
    Stick,
}

#[derive(Default)]
pub struct LocalControls {
    pub input: gloam_rules::Input,
    /// How many places to move through the chains carried, or through the kits. A negative number
    /// moves back.
    pub chain_steps: i32,
    /// The index of the kit whose key was pressed in this frame.
    pub slot: Option<usize>,
    pub shows_map: bool,
    pub shows_scoreboard: bool,
    pub shows_phrases: bool,
    /// Whether the player clicked on the large map in this frame. `pings` and `opens_chat` are also
    /// presses in this frame.
    pub marks: bool,
    pub pings: bool,
    /// Whether the player asked in this frame for the trail to the next contract.
    pub follows_next_contract: bool,
    /// The chat button works in menus too.
    pub opens_chat: bool,
    /// Whether the chat button is one that every menu uses too, such as Enter. An open menu then
    /// gets the press.
    pub chat_button_works_menus: bool,
    /// The offset from the player to where they point, in the world's pixels. It is zero while the
    /// gamepad's stick is at rest.
    pub pointed_px: Vec2,
    pub aim_device: AimDevice,
    labels: Vec<Option<String>>,
    toggles: BTreeSet<Hold>,
    latches: Latches,
    key_aim: KeyAim,
    read_at_s: f32,
}

impl LocalControls {
    /// Reads this frame's controls.
    pub fn read(&mut self, devices: &InputState, context: &ControlContext<'_>) {
        let ControlContext { bindings, toggles, captured, .. } = *context;
        let untouched = InputState::default();
        let free = if captured.keys { &untouched } else { devices };
        let is_free = |button: &PhysicalButton| {
            !(captured.pointer && matches!(button, PhysicalButton::Mouse(_)))
        };
        let buttons = |action| bindings.of(action).filter(is_free);
        let all_presses = |action| {
            buttons(action).map(|button| free.presses(button) as u8).fold(0, u8::wrapping_add)
        };
        if captured.keys || !devices.has_focus() || self.toggles != *toggles {
            self.latches = Latches::default();
            self.toggles.clone_from(toggles);
        }
        // Returns the sum of a hold's directions that are on. It is called once for each hold.
        let mut held = |hold: Hold| -> Vec2 {
            let is_toggle = toggles.contains(&hold);
            if is_toggle {
                self.latches.update(hold, |action| all_presses(action) > 0);
            }
            let is_on = |action| match is_toggle {
                true => self.latches.is_on(action),
                false => buttons(action).any(|button| free.is_down(button)),
            };
            let directions = hold.actions().iter().zip(DIRECTIONS);
            directions.filter(|(action, _)| is_on(**action)).map(|(_, direction)| direction).sum()
        };
        let walked = held(Hold::Move);
        let aimed = held(Hold::Aim);
        let mut is_on = |hold| held(hold) != Vec2::ZERO;
        self.shows_map = is_on(Hold::Map);
        self.shows_scoreboard = is_on(Hold::Scoreboard);
        self.shows_phrases = is_on(Hold::Phrases);
        let is_on_map = captured.map_clicks && self.shows_map;
        self.marks = is_on_map && all_presses(InputAction::Primary) > 0;
        self.input.sprint = is_on(Hold::Sprint);
        self.input.primary_held = !is_on_map && is_on(Hold::Fire);
        self.input.heading = angle_of(free.stick(Stick::Left)).or_else(|| angle_of(walked));
        self.aim(devices, context, aimed, walked);

        let presses = |action| {
            if is_on_map && action == InputAction::Primary { 0 } else { all_presses(action) }
        };
        for (count, action) in [
            (&mut self.input.primary_presses, InputAction::Primary),
            (&mut self.input.ability_presses, InputAction::Ability),
            (&mut self.input.drop_presses, InputAction::Drop),
        ] {
            *count = count.wrapping_add(presses(action));
        }
        let wheel = if captured.pointer { 0 } else { free.wheel() };
        self.chain_steps = i32::from(presses(InputAction::NextChain)).saturating_sub(wheel);
        self.slot = InputAction::CHOICES[..KITS].iter().position(|&choice| presses(choice) > 0);
        self.pings = presses(InputAction::Ping) > 0;
        self.follows_next_contract = presses(InputAction::NextContract) > 0;
        self.read_chat_button(devices, bindings);
        self.name_buttons(devices, bindings);
    }

    /// Sets the aim. `aimed` and `walked` are the directions of the keys that are on.
    fn aim(
        &mut self,
        devices: &InputState,
        context: &ControlContext<'_>,
        aimed: Vec2,
        walked: Vec2,
    ) {
        let ControlContext { captured, player_on_screen, targets_px, now_s, .. } = *context;
        let seconds = now_s - std::mem::replace(&mut self.read_at_s, now_s);
        let is_key = |button: &PhysicalButton| matches!(button, PhysicalButton::Key(_));
        let works_a_menu_by_keys = captured.keys && devices.pressed().iter().any(is_key);
        let keys_take_over = works_a_menu_by_keys || aimed != Vec2::ZERO;
        let pointer = self.key_aim.live_pointer(devices, keys_take_over, now_s);
        let steering = if self.shows_phrases {
            Steering::Cursor { radius_px: WHEEL_REACH_PX }
        } else if self.shows_map && captured.map_clicks {
            Steering::Cursor { radius_px: STICK_REACH_PX }
        } else {
            Steering::Aim { targets_px }
        };
        let keys_point_px = self.key_aim.point(aimed, walked, steering, seconds);
        (self.aim_device, self.pointed_px) = match (devices.device(), pointer) {
            (Device::Pad, _) if captured.keys => (AimDevice::Stick, Vec2::ZERO),
            (Device::Pad, _) => (AimDevice::Stick, devices.stick(Stick::Right) * STICK_REACH_PX),
            (Device::Keys, Some(pointer)) => {
                let scale = window_pixels_per_px(2.0 * player_on_screen).max(f32::EPSILON);
                (AimDevice::Pointer, (pointer - player_on_screen) / scale)
            }
            (Device::Keys, None) => (AimDevice::Keys, keys_point_px),
        };
        // A player who points nowhere aims where they walk.
        self.input.aim = angle_of(self.pointed_px).or(self.input.heading).unwrap_or(self.input.aim);
    }

    fn read_chat_button(&mut self, devices: &InputState, bindings: &Bindings) {
        let button = bindings.of(InputAction::Chat).find(|&button| devices.was_pressed(button));
        let mut of_menus = InputAction::ALL.into_iter().filter(|action| action.is_in_every_menu());
        self.opens_chat = button.is_some();
        self.chat_button_works_menus =
            button.is_some_and(|button| of_menus.any(|action| bindings.has(action, button)));
    }

    /// Updates the names that prompts show. A player who aims by keys is shown keys.
    fn name_buttons(&mut self, devices: &InputState, bindings: &Bindings) {
        let label = |action| {
            let key = bindings.of(action).find(|button| matches!(button, PhysicalButton::Key(_)));
            match key.filter(|_| self.aim_device == AimDevice::Keys) {
                Some(key) => Some(devices.label(key)),
                None => bindings.label(action, devices),
            }
        };
        self.labels = InputAction::ALL.map(label).into();
    }

    /// The names of the movement controls, such as "W A S D".
    pub fn movement_label(&self) -> String {
        match self.aim_device {
            AimDevice::Stick => "Left stick".to_owned(),
            _ => self.labels_of(Hold::Move),
        }
    }

    pub fn aim_label(&self) -> String {
        match self.aim_device {
            AimDevice::Keys => self.labels_of(Hold::Aim),
            AimDevice::Pointer => "Mouse".to_owned(),
            AimDevice::Stick => "Right stick".to_owned(),
        }
    }

    pub fn is_toggle(&self, hold: Hold) -> bool {
        self.toggles.contains(&hold)
    }

    /// The button for an action on the device in use, as in "Shift" or "LT".
    pub fn label(&self, action: InputAction) -> &str {
        self.labels.get(action as usize).and_then(Option::as_deref).unwrap_or("No button")
    }

    fn labels_of(&self, hold: Hold) -> String {
        Vec::from_iter(hold.actions().iter().map(|&action| self.label(action))).join(" ")
    }
}
