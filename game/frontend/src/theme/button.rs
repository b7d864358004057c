//! Things to press. Each takes the mouse, the keyboard's focus, and a shortcut that it shows.

use egui::accesskit::Role;
use egui::{
    Align2, Color32, Key, Painter, Rect, Response, Sense, Shadow, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};

use super::{AMBER, DANGER, EDGE, INK, MUTED, PARCHMENT, Pen, SLATE, TEAL, bold, pressed};

const ROUNDING: f32 = 9.0;
const KEY_HEIGHT: f32 = 20.0;

/// A pressable surface, on which the caller paints.
pub struct Card<'a> {
    /// What a screen reader calls it.
    name: &'a str,
    key: Option<Key>,
    fill: Color32,
    selected: bool,
    dimmed: bool,
    default: bool,
}

pub struct ShownCard {
    pub pressed: bool,
    pub rect: Rect,
    pub painter: Painter,
}

impl<'a> Card<'a> {
    pub fn new(name: &'a str) -> Self {
        Self { name, key: None, fill: SLATE, selected: false, dimmed: false, default: false }
    }

    pub fn key(self, key: impl Into<Option<Key>>) -> Self {
        Self { key: key.into(), ..self }
    }

    pub fn selected(self, selected: bool) -> Self {
        Self { selected, ..self }
    }

    /// It can still be pressed, so that the player can be told why it will not work.
    pub fn dimmed(self, dimmed: bool) -> Self {
        Self { dimmed, ..self }
    }

    /// It takes the focus whenever nothing else has it.
    pub fn default(self, default: bool) -> Self {
        Self { default, ..self }
    }

    pub fn show(self, ui: &mut Ui, size: Vec2) -> ShownCard {
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, !self.dimmed, self.name));
        let pressed = response.clicked() || self.key.is_some_and(|key| pressed(ui, key));
        if response.clicked() {
            response.request_focus();
        } else if self.default {
            focus_if_free(ui, &response);
        }
        if response.gained_focus() {
            ui.scroll_to_rect(rect.expand(6.0), None);
        }

        let mut painter = ui.painter().clone();
        if response.has_focus() {
            let glow =
                Shadow { blur: 14, spread: 1, color: TEAL.gamma_multiply(0.25), offset: [0, 0] };
            painter.add(glow.as_shape(rect, ROUNDING));
            painter.rect_stroke(rect.expand(1.0), ROUNDING + 1.0, (2.0, TEAL), StrokeKind::Outside);
        }
        let hover = ui.ctx().animate_bool_responsive(response.id, response.hovered());
        let mut fill = self.fill.lerp_to_gamma(Color32::WHITE, 0.1 * hover);
        let mut edge = Stroke::new(1.0, EDGE.lerp_to_gamma(self.fill, 0.3));
        if self.selected {
            (fill, edge) = (fill.lerp_to_gamma(AMBER, 0.14), Stroke::new(1.5, AMBER));
        }
        if self.dimmed {
            painter.rect_filled(rect, ROUNDING, INK);
            painter.multiply_opacity(0.5);
        }
        painter.rect(rect, ROUNDING, fill, edge, StrokeKind::Inside);
        if let Some(key) = self.key {
            key_cap(&painter, rect, key);
        }
        ShownCard { pressed, rect, painter }
    }
}

/// A card that holds one line of text.
pub struct Button<'a> {
    card: Card<'a>,
    ink: Color32,
    width: Option<f32>,
    height: f32,
}

impl<'a> Button<'a> {
    pub fn new(label: &'a str) -> Self {
        Self { card: Card::new(label), ink: PARCHMENT, width: None, height: 40.0 }
    }

    /// The lit button, which Enter presses until the focus is moved.
    pub fn primary(label: &'a str) -> Self {
        let card = Card { fill: AMBER, default: true, ..Card::new(label) };
        Self { card, ink: INK, ..Self::new(label) }
    }

    /// For what cannot be undone.
    pub fn dangerous(label: &'a str) -> Self {
        Self { ink: DANGER, ..Self::new(label) }
    }

    pub fn key(self, key: impl Into<Option<Key>>) -> Self {
        Self { card: self.card.key(key), ..self }
    }

    pub fn selected(self, selected: bool) -> Self {
        Self { card: self.card.selected(selected), ..self }
    }

    pub fn dimmed(self, dimmed: bool) -> Self {
        Self { card: self.card.dimmed(dimmed), ..self }
    }

    pub fn default(self, default: bool) -> Self {
        Self { card: self.card.default(default), ..self }
    }

    pub fn width(self, width: f32) -> Self {
        Self { width: Some(width), ..self }
    }

    pub fn height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// Returns whether it was pressed.
    pub fn show(self, ui: &mut Ui) -> bool {
        let (label, font) = (self.card.name, bold(if self.height > 44.0 { 20.0 } else { 17.0 }));
        let indent = self.card.key.map_or(0.0, |key| key_width(key) + 4.0);
        let text_width = ui.painter().layout_no_wrap(label.to_owned(), font.clone(), INK).size().x;
        let width = self.width.unwrap_or(text_width + indent + 32.0);
        let card = self.card.show(ui, vec2(width, self.height));
        // A wide button centres its label as if there were no key.
        let shift = (indent + 16.0 - (width - text_width) / 2.0).clamp(0.0, indent / 2.0);
        let pen =
            Pen::new(font, self.ink).anchor(Align2::CENTER_CENTER).within(width - indent - 12.0);
        pen.write(&card.painter, card.rect.center() + vec2(shift, 0.0), label);
        card.pressed
    }
}

/// Keeps the focus on the screen, so that the keyboard always has somewhere to start from.
pub fn focus_if_free(ui: &Ui, response: &Response) {
    if ui.memory(|memory| memory.focused().is_none() && memory.allows_interaction(ui.layer_id())) {
        response.request_focus();
    }
}

fn key_name(key: Key) -> &'static str {
    match key {
        Key::Escape => "Esc",
        Key::Delete => "Del",
        _ => key.name(),
    }
}

fn key_width(key: Key) -> f32 {
    13.0 + 7.0 * key_name(key).len() as f32
}

fn key_cap(painter: &Painter, card: Rect, key: Key) {
    let corner = card.left_center() + vec2(9.0, -KEY_HEIGHT / 2.0);
    let cap = Rect::from_min_size(corner, vec2(key_width(key), KEY_HEIGHT));
    painter.rect(cap, 5.0, INK.gamma_multiply(0.8), (1.0, EDGE), StrokeKind::Inside);
    painter.text(cap.center(), Align2::CENTER_CENTER, key_name(key), bold(13.0), MUTED);
}
