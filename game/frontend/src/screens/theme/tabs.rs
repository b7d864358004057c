//! A row of tabs, and the page under it.

use egui::Ui;

use super::button::Button;
use super::layout::{cell_width, column_width, is_compact};
use super::scroll::scrolling;
use crate::controls::InputAction;

/// Fills the rest of `ui` with tabs and the chosen one's page. In a compact window both scroll.
pub fn tabbed_page<T: Copy + PartialEq>(
    ui: &mut Ui,
    chosen: &mut T,
    all: &[(T, &str)],
    page: impl FnOnce(&mut Ui, T),
) {
    let add = |ui: &mut Ui| {
        tabs(ui, chosen, all);
        let place = all.iter().position(|(tab, _)| tab == chosen);
        ui.push_id(place, |ui| page(ui, *chosen));
    };
    if is_compact(ui) { scrolling(ui, add) } else { add(ui) }
}

/// Shows the tabs in as many rows as their names need.
fn tabs<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, all: &[(T, &str)]) {
    let count = all.len();
    let place = all.iter().position(|(tab, _)| tab == chosen).unwrap_or(0);
    let steps = [(count - 1, InputAction::PreviousTab), (1, InputAction::NextTab)];
    let buttons = Vec::from_iter(all.iter().enumerate().map(|(index, (_, name))| {
        let step = steps.iter().find(|(step, _)| (place + step) % count == index);
        let button = Button::new(name).shortcut(InputAction::CHOICES.get(index).copied());
        button.shortcut(step.map(|(_, action)| *action)).selected(index == place)
    }));
    let widths = widths(ui, &buttons);
    let height = if is_compact(ui) { 30.0 } else { 40.0 };
    ui.horizontal_wrapped(|ui| {
        for ((button, width), (tab, _)) in buttons.into_iter().zip(widths).zip(all) {
            if button.width(width).height(height).show(ui) {
                *chosen = *tab;
                ui.scroll_to_rect(ui.min_rect(), None);
            }
        }
    });
}

/// Tabs are equally wide, unless widths that follow their names would spare a second row.
fn widths(ui: &Ui, buttons: &[Button]) -> Vec<f32> {
    let count = buttons.len();
    let least = Vec::from_iter(buttons.iter().map(|button| button.least_width(ui)));
    let widest = least.iter().copied().fold(0.0, f32::max);
    let equal = column_width(ui, count);
    let spare = equal - least.iter().sum::<f32>() / count as f32;
    if widest <= equal || spare < 0.0 {
        return vec![cell_width(ui, count, widest); count];
    }
    least.into_iter().map(|width| (width + spare).floor()).collect()
}
