//! The state of the keyboard, the mouse and the gamepad.

use std::collections::HashMap;

use glam::Vec2;
use winit::event::{MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, KeyCode, PhysicalKey};

use crate::{Device, PadEvent, PhysicalButton, Stick};

/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 60.0;
/// A stick nearer than this to its centre is at rest. Worn ones do not return all the way.
const DEAD_ZONE: f32 = 0.3;

/// The keyboard, the mouse and the gamepad, and what they did since the last frame.
#[derive(Clone, Debug, Default)]
pub struct InputState {
    held: Vec<PhysicalButton>,
    pressed: Vec<PhysicalButton>,
    pointer: Option<Vec2>,
    wheel_notches: f32,
    sticks: [Vec2; 2],
    device: Device,
    /// Whether the window lacks the focus. Gamepads report to every program, so they are ignored
    /// meanwhile.
    is_unfocused: bool,
    /// The letter that each key typed when it was last pressed.
    letters: HashMap<KeyCode, String>,
}

impl InputState {
    /// Whether the button is held now, or was tapped since the last frame, however briefly.
    pub fn is_down(&self, button: impl Into<PhysicalButton>) -> bool {
        let button = button.into();
        self.down().any(|down| down == button)
    }

    /// All buttons for which [`Self::is_down`] holds. One may come twice.
    pub fn down(&self) -> impl Iterator<Item = PhysicalButton> {
        self.held.iter().chain(&self.pressed).copied()
    }

    /// How often the button went down since the last frame.
    pub fn presses(&self, button: impl Into<PhysicalButton>) -> usize {
        let button = button.into();
        self.pressed.iter().filter(|&&pressed| pressed == button).count()
    }

    pub fn was_pressed(&self, button: impl Into<PhysicalButton>) -> bool {
        self.presses(button) > 0
    }

    /// All buttons that went down since the last frame, in order.
    pub fn pressed(&self) -> &[PhysicalButton] {
        &self.pressed
    }

    /// A stick's tilt, which is zero while it is at rest.
    pub fn stick(&self, stick: Stick) -> Vec2 {
        self.sticks[stick as usize]
    }

    pub fn has_focus(&self) -> bool {
        !self.is_unfocused
    }

    /// The device that the player used last.
    pub fn device(&self) -> Device {
        self.device
    }

    /// What is printed on a button. A layout's own letters are learned as its keys are pressed.
    pub fn label(&self, button: PhysicalButton) -> String {
        match button {
            PhysicalButton::Key(key) if self.letters.contains_key(&key) => {
                self.letters[&key].clone()
            }
            _ => button.label(),
        }
    }

    /// Where the pointer was last seen, in pixels from the window's top left.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// Whole notches turned since the last frame; away from the player is positive.
    pub fn wheel(&self) -> i32 {
        self.wheel_notches as i32
    }

    pub fn set(&mut self, button: impl Into<PhysicalButton>, down: bool) {
        let button = button.into();
        if !down {
            self.held.retain(|&held| held != button);
        } else if !self.held.contains(&button) {
            self.held.push(button);
            self.pressed.push(button);
            self.device = button.device();
        }
    }

    pub fn move_pointer(&mut self, to: Vec2) {
        self.pointer = Some(to);
        self.device = Device::Keys;
    }

    pub fn set_focus(&mut self, has_focus: bool) {
        self.is_unfocused = !has_focus;
        if !has_focus {
            // Everything held is released now, since the real releases will go to another window.
            self.held.clear();
            self.sticks = Default::default();
        }
    }

    pub fn handle_pad(&mut self, event: PadEvent) {
        match event {
            _ if self.is_unfocused => {}
            PadEvent::Pressed(button) => self.set(button, true),
            PadEvent::Released(button) => self.set(button, false),
            PadEvent::Tilted(stick, tilt) if tilt.length() > DEAD_ZONE => {
                self.sticks[stick as usize] = tilt;
                self.device = Device::Pad;
            }
            PadEvent::Tilted(stick, _) => self.sticks[stick as usize] = Vec2::ZERO,
            PadEvent::Unplugged => {
                self.held.retain(|button| !matches!(button, PhysicalButton::Pad(_)));
                self.sticks = Default::default();
                self.device = Device::default();
            }
        }
    }

    pub fn end_frame(&mut self) {
        self.pressed.clear();
        self.wheel_notches = self.wheel_notches.fract();
    }

    pub(crate) fn handle(&mut self, event: &WindowEvent) {
        match event {
            // Synthetic presses report keys that were already down when focus came back.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                if let PhysicalKey::Code(key) = event.physical_key {
                    self.set(key, event.state.is_pressed());
                    if let Key::Character(typed) = &event.logical_key
                        && typed.chars().all(char::is_alphabetic)
                    {
                        self.letters.insert(key, typed.to_uppercase());
                    }
                }
            }
            WindowEvent::MouseInput { state, button, .. } => self.set(*button, state.is_pressed()),
            WindowEvent::CursorMoved { position, .. } => {
                self.move_pointer(Vec2::new(position.x as f32, position.y as f32));
            }
            WindowEvent::MouseWheel { delta, .. } => {
                self.wheel_notches += match delta {
                    MouseScrollDelta::LineDelta(_, notches) => *notches,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
                };
            }
            WindowEvent::Focused(has_focus) => self.set_focus(*has_focus),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PadButton;

    fn busy() -> InputState {
        let mut input = InputState::default();
        input.set(KeyCode::KeyW, true);
        input.handle_pad(PadEvent::Pressed(PadButton::LeftTrigger));
        input.handle_pad(PadEvent::Tilted(Stick::Left, Vec2::X));
        input.end_frame();
        input
    }

    #[test]
    fn unplugging_releases_the_pad_and_not_the_keys() {
        let mut input = busy();
        input.handle_pad(PadEvent::Unplugged);
        assert!(input.is_down(KeyCode::KeyW) && !input.is_down(PadButton::LeftTrigger));
        assert_eq!((input.stick(Stick::Left), input.device()), (Vec2::ZERO, Device::Keys));
    }

    #[test]
    fn nothing_is_held_while_another_window_has_the_focus() {
        let mut input = busy();
        input.handle(&WindowEvent::Focused(false));
        input.handle_pad(PadEvent::Pressed(PadButton::South));
        assert_eq!((input.held.len(), input.stick(Stick::Left)), (0, Vec2::ZERO));
        input.handle(&WindowEvent::Focused(true));
        input.handle_pad(PadEvent::Pressed(PadButton::South));
        assert!(input.was_pressed(PadButton::South));
    }

    #[test]
    fn a_drifting_stick_is_at_rest() {
        let mut input = InputState::default();
        input.handle_pad(PadEvent::Tilted(Stick::Right, Vec2::splat(0.15)));
        assert_eq!((input.stick(Stick::Right), input.device()), (Vec2::ZERO, Device::Keys));
    }
}
