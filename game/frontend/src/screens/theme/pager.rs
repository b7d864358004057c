//! The buttons that turn the pages of a long list.

use egui::Ui;

use super::{Button, note};

const BUTTON_WIDTH: f32 = 104.0;
const HEIGHT: f32 = 34.0;

/// Shows a row with two buttons, which have these labels and lead back and on. Returns the page that
/// the player turned to. Pages count from 0.
pub fn pager(ui: &mut Ui, labels: [&str; 2], page: usize, pages: usize) -> Option<usize> {
    let neighbours = [page.checked_sub(1), Some(page + 1).filter(|&next| next < pages)];
    let mut turn_to = None;
    ui.horizontal(|ui| {
        for (label, wanted) in labels.into_iter().zip(neighbours) {
            if Button::new(label)
                .width(BUTTON_WIDTH)
                .height(HEIGHT)
                .dimmed(wanted.is_none())
                .show(ui)
            {
                turn_to = wanted;
            }
        }
        note(ui, format!("Page {} of {pages}", page + 1));
    });
    turn_to
}
