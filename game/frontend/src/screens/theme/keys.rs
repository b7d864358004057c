//! Keyboard shortcuts.

use egui::{Event, FocusDirection, Key, Ui};
use gloam_engine::PadButton;

/// The shortcuts for a catch. They are shared by the fight screen and by the hint that names them.
pub const CATCH_KEY: Key = Key::C;
pub const CATCH_PAD: PadButton = PadButton::West;
pub const NUMBER_KEYS: [Key; 8] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8];

/// Consumes a new press of the key at this physical position, so that other layouts work. Keys do
/// not reach widgets behind a dialog, and only Escape works while a text field has the focus.
pub fn pressed(ui: &Ui, wanted: Key) -> bool {
    let typing = ui.ctx().text_edit_focused() && wanted != Key::Escape;
    if typing || !ui.memory(|memory| memory.allows_interaction(ui.layer_id())) {
        return false;
    }
    ui.input_mut(|input| {
        let place = input.events.iter().position(|event| match event {
            Event::Key { key, physical_key, pressed: true, repeat: false, modifiers } => {
                physical_key.unwrap_or(*key) == wanted && !modifiers.command && !modifiers.alt
            }
            _ => false,
        });
        place.map(|place| input.events.remove(place)).is_some()
    })
}

/// Hides this pass's input from all widgets that are still to be shown.
pub fn swallow_keys(ui: &Ui) {
    ui.input_mut(|input| input.events.clear());
    ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
}

/// Stops a key that is held down from clicking its way through one screen after another.
pub fn ignore_held_keys(ui: &Ui) {
    let held = |event: &Event| {
        matches!(event, Event::Key { key: Key::Enter | Key::Space, repeat: true, .. })
    };
    ui.input_mut(|input| input.events.retain(|event| !held(event)));
}
