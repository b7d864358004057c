use glam::Vec2;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 60.0;

/// A key, by its position on the keyboard, or a mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Key(KeyCode),
    Mouse(MouseButton),
}

impl From<KeyCode> for Button {
    fn from(key: KeyCode) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for Button {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

/// The keyboard and mouse, and what they did since the last frame.
#[derive(Debug, Default)]
pub struct Input {
    held: Vec<Button>,
    pressed: Vec<Button>,
    pointer: Option<Vec2>,
    wheel_notches: f32,
}

impl Input {
    /// Held now, or tapped since the last frame, however briefly.
    pub fn is_down(&self, button: impl Into<Button>) -> bool {
        let button = button.into();
        self.held.contains(&button) || self.pressed.contains(&button)
    }

    /// How often the button went down since the last frame.
    pub fn presses(&self, button: impl Into<Button>) -> usize {
        let button = button.into();
        self.pressed.iter().filter(|&&pressed| pressed == button).count()
    }

    pub fn was_pressed(&self, button: impl Into<Button>) -> bool {
        self.presses(button) > 0
    }

    /// Where the pointer was last seen, in pixels from the window's top left.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// Whole notches turned since the last frame; away from the player is positive.
    pub fn wheel(&self) -> i32 {
        self.wheel_notches as i32
    }

    pub fn set(&mut self, button: impl Into<Button>, down: bool) {
        let button = button.into();
        if !down {
            self.held.retain(|&held| held != button);
        } else if !self.held.contains(&button) {
            self.held.push(button);
            self.pressed.push(button);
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
                }
            }
            WindowEvent::MouseInput { state, button, .. } => self.set(*button, state.is_pressed()),
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = Some(Vec2::new(position.x as f32, position.y as f32));
            }
            WindowEvent::MouseWheel { delta, .. } => {
                self.wheel_notches += match delta {
                    MouseScrollDelta::LineDelta(_, notches) => *notches,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
                };
            }
            // The releases will go to another window.
            WindowEvent::Focused(false) => self.held.clear(),
            _ => {}
        }
    }
}
