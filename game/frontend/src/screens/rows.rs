//! Rows that have a picture on the left, and lines of text beside it.

use egui::{Align, Color32, Layout, Painter, Rect, RichText, Ui, Vec2};
use gloam_rules::taming::{Content, Monster};

use super::portraits::{PortraitStyle, Portraits};
use crate::art::creature::MonsterLook;
use crate::art::emblem::Emblem;
use crate::screens::theme::{MUTED, PARCHMENT, body, bold};

/// Adds a row, and returns the square that is left for its picture. The text wraps.
pub fn beside_picture(ui: &mut Ui, side: f32, add_text: impl FnOnce(&mut Ui)) -> Rect {
    let size = Vec2::new(ui.available_width(), side);
    let row = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Min), |ui| {
        ui.set_min_width(size.x);
        let (_, picture) = ui.allocate_space(Vec2::splat(side));
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            add_text(ui);
        });
        picture
    });
    row.inner
}

pub fn emblem_row(ui: &mut Ui, portraits: &mut Portraits, emblem: Emblem, name: &str, more: &str) {
    let picture = beside_picture(ui, 40.0, |ui| {
        name_line(ui, name, PARCHMENT);
        detail_line(ui, more, MUTED);
    });
    portraits.emblem(ui.painter(), emblem, picture, Color32::WHITE);
}

pub fn name_line(ui: &mut Ui, text: &str, colour: Color32) {
    ui.label(RichText::new(text).font(bold(16.0)).color(colour));
}

/// Adds a quieter line, unless its text is empty.
pub fn detail_line(ui: &mut Ui, text: &str, colour: Color32) {
    if !text.is_empty() {
        ui.label(RichText::new(text).font(body(14.0)).color(colour));
    }
}

/// Draws a monster so that it fills `picture`. A creature's own picture has a wide margin.
pub fn portrait(
    painter: &Painter,
    portraits: &mut Portraits,
    content: &Content,
    monster: &Monster,
    picture: Rect,
    style: PortraitStyle,
) {
    let side = picture.height();
    let enlarged = picture.expand(side * 0.12).translate(Vec2::new(0.0, -side * 0.1));
    portraits.living(painter, MonsterLook::of(monster, content), enlarged, style);
}
