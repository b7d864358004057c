//! A keyboard on the screen, for a player who has only a gamepad.

use egui::{Ui, vec2};

use super::{Button, GAP, ask_to_paste, column_width, pasted, wide_dialog};
use crate::controls::InputAction;

const WIDTH: f32 = 600.0;
const PASTE_WIDTH: f32 = 90.0;
const COLUMNS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyboardPage {
    Small,
    /// Capitals last for one letter, as on a phone.
    Capitals,
    Signs,
}

impl KeyboardPage {
    fn rows(self) -> [&'static str; 4] {
        match self {
            Self::Small => ["abcdefghij", "klmnopqrst", "uvwxyz.-:_", "1234567890"],
            Self::Capitals => ["ABCDEFGHIJ", "KLMNOPQRST", "UVWXYZ.-:_", "1234567890"],
            Self::Signs => ["!?#@$%&*+=", "()[]{}<>/\\", "'\",;^`|~ßñ", "áéíóúäöüåø"],
        }
    }
}

pub enum Stroke {
    Letter(char),
    Paste(String),
    Erase,
    Done,
    Close,
}

/// Shows the keyboard, and returns the key that was pressed. `preview` shows what has been typed so
/// far, in the width that it is given.
pub fn show(
    ui: &Ui,
    heading: &str,
    page: &mut KeyboardPage,
    preview: impl FnOnce(&mut Ui, f32),
) -> Option<Stroke> {
    let stroke = wide_dialog(ui, heading, WIDTH, |ui| {
        ui.horizontal(|ui| {
            preview(ui, ui.available_width() - PASTE_WIDTH - GAP);
            if Button::new("Paste").width(PASTE_WIDTH).show(ui) {
                ask_to_paste(ui);
            }
        });
        ui.spacing_mut().item_spacing = vec2(7.0, 7.0);
        let letter = letters(ui, *page);
        if letter.is_some() && *page == KeyboardPage::Capitals {
            *page = KeyboardPage::Small;
        }
        let command = ui.horizontal(|ui| commands(ui, page)).inner;
        command.or(letter.map(Stroke::Letter)).or(pasted(ui).map(Stroke::Paste))
    });
    stroke.unwrap_or(Some(Stroke::Close))
}

fn letters(ui: &mut Ui, page: KeyboardPage) -> Option<char> {
    let width = column_width(ui, COLUMNS);
    let mut pressed = None;
    for row in page.rows() {
        ui.horizontal(|ui| {
            for letter in row.chars() {
                if Button::new(&letter.to_string()).default(true).width(width).height(46.0).show(ui)
                {
                    pressed = Some(letter);
                }
            }
        });
    }
    pressed
}

fn commands(ui: &mut Ui, page: &mut KeyboardPage) -> Option<Stroke> {
    let width = column_width(ui, 5);
    let (name, next) = match page {
        KeyboardPage::Small => ("ABC", KeyboardPage::Capitals),
        KeyboardPage::Capitals => ("#+=", KeyboardPage::Signs),
        KeyboardPage::Signs => ("abc", KeyboardPage::Small),
    };
    if Button::new(name).shortcut(InputAction::LettersPage).width(width).show(ui) {
        *page = next;
    }
    let buttons = [
        (Button::new("Space").shortcut(InputAction::LettersSpace), Stroke::Letter(' ')),
        (Button::new("Erase").shortcut(InputAction::LettersErase), Stroke::Erase),
        (Button::new("Close").shortcut(InputAction::Back), Stroke::Close),
        (Button::primary("Done").default(false).shortcut(InputAction::LettersDone), Stroke::Done),
    ];
    let mut pressed = None;
    for (button, stroke) in buttons {
        if button.width(width).show(ui) {
            pressed = Some(stroke);
        }
    }
    pressed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_ascii_password_can_be_typed() {
        let rows = [KeyboardPage::Small, KeyboardPage::Capitals, KeyboardPage::Signs]
            .map(KeyboardPage::rows)
            .concat();
        assert!(rows.iter().all(|row| row.chars().count() == COLUMNS));
        assert_eq!(('!'..='~').find(|&sign| !rows.concat().contains(sign)), None);
    }
}
