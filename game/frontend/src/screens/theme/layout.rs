//! Fits the menus to the window and the player's text size.

use egui::emath::TSTransform;
use egui::{Context, Layout, Rect, Shape, Ui, UiBuilder, Vec2, vec2};

use crate::coordinates::{FULL_LAYOUT, usual_scale};

/// Large text leaves at least this much room, in points. Every screen must work in it.
const COMPACT_LAYOUT: Vec2 = vec2(640.0, 360.0);

/// Scales the menus with the window, the display's density and the player's text size.
pub fn fit_window(context: &Context, text_scale: f32) {
    let density = context.native_pixels_per_point().unwrap_or(1.0);
    let window = context.content_rect().size() * context.zoom_factor();
    let usual = usual_scale(<[f32; 2]>::from(window * density).into(), density) / density;
    let zoom = (usual * text_scale).min((window / COMPACT_LAYOUT).min_elem());
    // Each new zoom redraws every glyph, so it moves in steps.
    context.set_zoom_factor(((zoom * 20.0 + 0.01).floor() / 20.0).max(0.25));
}

/// The room that screens are laid out in. A tiny window shows only a part of it.
pub fn window(ui: &Ui) -> Rect {
    let window = ui.ctx().content_rect();
    let is_tiny = (window.size() / COMPACT_LAYOUT).min_elem() < 0.99;
    if is_tiny { Rect::from_min_size(window.min, FULL_LAYOUT.to_array().into()) } else { window }
}

/// The size of the window as a share of what the full layouts need, up to 1.
fn room_share(ui: &Ui) -> f32 {
    (window(ui).size() / Vec2::from(FULL_LAYOUT.to_array())).min_elem().min(1.0)
}

/// Whether large text leaves too little room for the full layouts. A screen then stacks what it
/// would put side by side, and scrolls.
pub fn is_compact(ui: &Ui) -> bool {
    room_share(ui) < 0.99
}

/// Paints a picture that needs the full layout and cannot scroll. In a compact window it is shrunk
/// to fit, as the HUD is. `paint` is given the window and `rect` in the picture's own points, and
/// must add no button.
pub fn shrunk_to_fit(ui: &mut Ui, rect: Rect, paint: impl FnOnce(&mut Ui, Rect, Rect)) {
    let share = if is_compact(ui) { room_share(ui) } else { 1.0 };
    let window = window(ui) / share;
    let mut picture = ui.new_child(UiBuilder::new().max_rect(window));
    picture.set_clip_rect(window);
    let first = ui.painter().add(Shape::Noop);
    paint(&mut picture, window, rect / share);
    let last = ui.painter().add(Shape::Noop);
    if share < 1.0 {
        let shrink = TSTransform::from_scaling(share);
        ui.ctx().graphics_mut(|graphics| {
            graphics.entry(ui.layer_id()).transform_range(first, last, shrink)
        });
    }
}

/// The width of each of `count` equal columns.
pub fn column_width(ui: &Ui, count: usize) -> f32 {
    let gap = ui.spacing().item_spacing.x;
    ((ui.available_width() + gap) / count as f32 - gap).floor()
}

/// The width of each cell of a wrapping grid that has `most` columns, or as many as are at least
/// `least_width` wide.
pub fn cell_width(ui: &Ui, most: usize, least_width: f32) -> f32 {
    let gap = ui.spacing().item_spacing.x;
    let fitting = ((ui.available_width() + gap) / (least_width + gap)) as usize;
    column_width(ui, fitting.min(most).max(1))
}

/// Calls `add` for each of `count` parts with its index. The parts stand side by side, or below one
/// another in a compact window.
pub fn columns(ui: &mut Ui, count: usize, mut add: impl FnMut(&mut Ui, usize)) {
    if is_compact(ui) {
        (0..count).for_each(|index| _ = ui.push_id(index, |ui| ui.vertical(|ui| add(ui, index))));
        return;
    }
    ui.columns(count, |columns| {
        for (index, column) in columns.iter_mut().enumerate() {
            column.push_id(index, |ui| add(ui, index));
        }
    });
}

/// A child that lays its widgets out in `rect`, and takes no room from its parent.
pub fn region(ui: &mut Ui, name: &str, rect: Rect, layout: Layout) -> Ui {
    ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect).layout(layout))
}
