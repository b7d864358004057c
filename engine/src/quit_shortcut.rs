//! Command-Q, which on macOS asks a program to quit.

use winit::event::WindowEvent;
use winit::keyboard::{Key, KeyCode, ModifiersState, PhysicalKey};

#[derive(Default)]
pub(crate) struct QuitShortcut {
    modifiers: ModifiersState,
}

impl QuitShortcut {
    /// Returns whether this event completes the shortcut. Call it with each of the window's events.
    pub fn is_completed_by(&mut self, event: &WindowEvent) -> bool {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                false
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                let is_new_press = event.state.is_pressed() && !event.repeat;
                is_new_press && self.is_completed_by_key(&event.logical_key, event.physical_key)
            }
            _ => false,
        }
    }

    fn is_completed_by_key(&self, key: &Key, place: PhysicalKey) -> bool {
        let is_q = match key {
            Key::Character(letter) if letter.is_ascii() => letter.eq_ignore_ascii_case("q"),
            // A layout with no Latin letters has its shortcuts where a US keyboard does.
            _ => place == KeyCode::KeyQ,
        };
        is_q && self.modifiers == ModifiersState::SUPER
    }
}

#[test]
fn it_takes_command_and_the_layout_s_own_q() {
    let quits = |modifiers: ModifiersState, letter: &str, place: KeyCode| {
        let mut shortcut = QuitShortcut::default();
        assert!(!shortcut.is_completed_by(&WindowEvent::ModifiersChanged(modifiers.into())));
        shortcut.is_completed_by_key(&Key::Character(letter.into()), place.into())
    };
    assert!(quits(ModifiersState::SUPER, "q", KeyCode::KeyQ));
    assert!(quits(ModifiersState::SUPER, "q", KeyCode::KeyA), "French");
    assert!(!quits(ModifiersState::SUPER, "a", KeyCode::KeyQ), "French");
    assert!(quits(ModifiersState::SUPER, "й", KeyCode::KeyQ), "Russian");
    assert!(!quits(ModifiersState::empty(), "q", KeyCode::KeyQ));
    assert!(!quits(ModifiersState::SUPER | ModifiersState::CONTROL, "q", KeyCode::KeyQ));
}
