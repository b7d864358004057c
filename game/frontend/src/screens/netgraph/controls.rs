//! Widgets for the mouse and the [`KnobCursor`]. None takes the focus, so the keys go on moving the player.

use std::ops::RangeInclusive;

use egui::accesskit::Role;
use egui::{Rect, Sense, StrokeKind, Ui, WidgetInfo, vec2};

use super::knob_cursor::KnobCursor;
use crate::screens::theme::{
    self, AMBER, EDGE, INK, MUTED, PARCHMENT, Pen, SLATE, TEAL, body, bold,
};

pub const ROW_HEIGHT: f32 = 17.0;
pub const LABEL_WIDTH: f32 = 104.0;
pub const VALUE_WIDTH: f32 = 72.0;
/// A key moves a slider by this share of its range, and by at least 1.
const KEY_STEP_SHARE: f64 = 0.025;

/// Writes a label and a value at the ends of a row, and returns the space between them.
pub fn labelled_row(ui: &mut Ui, label: &str, value: &str) -> Rect {
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    Pen::new(body(13.0), MUTED).write(ui.painter(), row.left_center(), label);
    Pen::new(bold(13.0), PARCHMENT).leftward().write(ui.painter(), row.right_center(), value);
    row.with_min_x(row.left() + LABEL_WIDTH).with_max_x(row.right() - VALUE_WIDTH)
}

/// Shows a slider, and returns the new value when it is dragged or turned.
pub fn slider(
    ui: &mut Ui,
    cursor: &mut KnobCursor,
    label: &str,
    value: f64,
    range: RangeInclusive<f64>,
    unit: &str,
) -> Option<f64> {
    let track = labelled_row(ui, label, &format!("{value}{unit}"));
    let response = ui.interact(track, ui.make_persistent_id(label), Sense::DRAG);
    response.widget_info(|| WidgetInfo::slider(true, value, label));
    let rail = track.shrink2(vec2(6.0, 6.5));
    let share = egui::remap_clamp(value, range.clone(), 0.0..=1.0) as f32;
    theme::bar(ui.painter(), rail, 1.0, EDGE);
    theme::bar(ui.painter(), rail, share, AMBER);
    ui.painter().circle_filled(rail.lerp_inside(vec2(share, 0.5)), 6.0, PARCHMENT);
    let turn = cursor.visit(ui, track);
    if turn != 0 {
        let step = ((range.end() - range.start()) * KEY_STEP_SHARE).floor().max(1.0);
        return Some((value + step * f64::from(turn)).clamp(*range.start(), *range.end()));
    }
    let pointer = response.interact_pointer_pos()?;
    let share = egui::remap_clamp(pointer.x, rail.x_range(), 0.0..=1.0);
    Some(egui::lerp(range, f64::from(share)).round())
}

/// Shows a small button, and returns whether it was clicked.
pub fn chip(ui: &mut Ui, label: &str, lit: bool, width: f32) -> bool {
    keyed_chip(ui, &mut KnobCursor::default(), label, lit, width)
}

/// Like [`chip`], but turning it either way with the cursor presses it too.
pub fn keyed_chip(
    ui: &mut Ui,
    cursor: &mut KnobCursor,
    label: &str,
    lit: bool,
    width: f32,
) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 22.0), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, lit, label));
    let (fill, ink) = if lit { (AMBER, INK) } else { (SLATE, PARCHMENT) };
    let edge = if response.hovered() { PARCHMENT } else { EDGE };
    ui.painter().rect(rect, 6.0, fill, (1.0, edge), StrokeKind::Inside);
    Pen::new(bold(13.0), ink).centred().within(width - 4.0).write(
        ui.painter(),
        rect.center(),
        label,
    );
    cursor.visit(ui, rect) != 0 || response.clicked()
}

pub fn switch(ui: &mut Ui, cursor: &mut KnobCursor, label: &str, on: &mut bool, width: f32) {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::CLICK);
    *on ^= cursor.visit(ui, rect) != 0 || response.clicked();
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, *on, label));
    let slot = Rect::from_center_size(rect.left_center() + vec2(13.0, 0.0), vec2(26.0, 14.0));
    let (fill, knob, along) = if *on { (TEAL, INK, 6.0) } else { (EDGE, MUTED, -6.0) };
    ui.painter().rect_filled(slot, 7.0, fill);
    ui.painter().circle_filled(slot.center() + vec2(along, 0.0), 5.0, knob);
    Pen::new(body(13.0), PARCHMENT).write(
        ui.painter(),
        slot.right_center() + vec2(4.0, 0.0),
        label,
    );
}
