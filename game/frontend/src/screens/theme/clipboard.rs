//! Pasting by a button, for a player who has no Ctrl+V.

use egui::{Event, Ui, ViewportCommand};

/// Asks the window for the clipboard's text, which [`pasted`] returns in the next frame.
pub fn ask_to_paste(ui: &Ui) {
    ui.ctx().send_viewport_cmd(ViewportCommand::RequestPaste);
}

/// Consumes the text that was pasted in this frame, unless it is for a text field or a dialog.
pub fn pasted(ui: &Ui) -> Option<String> {
    if ui.ctx().text_edit_focused() || !ui.memory(|memory| memory.allows_interaction(ui.layer_id()))
    {
        return None;
    }
    ui.input_mut(|input| {
        match input.events.extract_if(.., |event| matches!(event, Event::Paste(_))).next() {
            Some(Event::Paste(text)) => Some(text),
            _ => None,
        }
    })
}
