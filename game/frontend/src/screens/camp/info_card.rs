//! Cards with a picture and a few lines of text, which grow to hold their text.

use std::sync::Arc;

use egui::{Color32, Galley, Painter, Rect, Sense, Ui, Vec2, vec2};
use gloam_rules::taming::{Element, ItemKind};

use crate::art::creature::MonsterLook;
use crate::art::emblem::Emblem;
use crate::screens::portraits::Portraits;
use crate::screens::theme::{self, AMBER, Card, MUTED, PARCHMENT, SLATE, body, bold, icons};

/// The tint that leaves only the outline of a monster that the player has yet to meet.
pub const SILHOUETTE: Color32 = Color32::from_black_alpha(210);
const MARGIN: f32 = 9.0;
const LEAST_WIDTH: f32 = 236.0;

#[derive(Clone, Copy)]
pub enum CardPicture {
    Emblem(Emblem),
    Element(Element),
    Monster(MonsterLook),
    Silhouette(MonsterLook),
}

pub struct InfoCard {
    pub picture: CardPicture,
    pub name: String,
    /// The highlighted line under the name, which says what a press does or what it costs.
    pub status: String,
    pub text: String,
    pub is_selected: bool,
    pub is_dimmed: bool,
    pub is_pressable: bool,
}

impl CardPicture {
    fn side(self) -> f32 {
        match self {
            Self::Element(_) => 20.0,
            Self::Emblem(_) => 48.0,
            Self::Monster(_) | Self::Silhouette(_) => 84.0,
        }
    }

    fn paint(self, painter: &Painter, portraits: &mut Portraits, rect: Rect) {
        match self {
            Self::Emblem(emblem) => portraits.emblem(painter, emblem, rect, Color32::WHITE),
            Self::Element(element) => icons::at(painter, rect.center(), 9.0).element(element),
            Self::Monster(look) => portraits.still(painter, look, rect, Color32::WHITE),
            Self::Silhouette(look) => portraits.still(painter, look, rect, SILHOUETTE),
        }
    }
}

impl InfoCard {
    pub fn new(picture: CardPicture, name: &str, status: String, text: String) -> Self {
        Self {
            picture,
            name: name.to_owned(),
            status,
            text,
            is_selected: false,
            is_dimmed: false,
            is_pressable: true,
        }
    }

    pub fn of_item(kind: &ItemKind, status: String) -> Self {
        let picture = CardPicture::Emblem(Emblem::item(kind));
        Self::new(picture, &kind.name, status, format!("{}.", kind.effect.describe()))
    }

    /// Makes the card a plain notice, which takes neither a press nor the focus.
    pub fn only_shown(self) -> Self {
        Self { is_pressable: false, ..self }
    }

    fn lines(&self, painter: &Painter, card_width: f32) -> Vec<Arc<Galley>> {
        let width = card_width - self.picture.side() - 3.0 * MARGIN;
        let lines = [
            (&self.name, bold(16.0), PARCHMENT),
            (&self.status, bold(14.0), AMBER),
            (&self.text, body(14.0), MUTED),
        ];
        let written = lines.into_iter().filter(|(text, ..)| !text.is_empty());
        written.map(|(text, font, ink)| painter.layout(text.clone(), font, ink, width)).collect()
    }

    fn height(&self, painter: &Painter, card_width: f32) -> f32 {
        let text_height = total_height(&self.lines(painter, card_width));
        text_height.max(self.picture.side()) + 2.0 * MARGIN
    }

    fn show(&self, ui: &mut Ui, portraits: &mut Portraits, size: Vec2) -> bool {
        if self.is_pressable {
            let card = Card::new(&self.name).selected(self.is_selected).dimmed(self.is_dimmed);
            // A dialog has no other default, so its first card takes the focus.
            let is_in_dialog = ui.memory(|memory| memory.top_modal_layer()) == Some(ui.layer_id());
            let card = card.default(is_in_dialog).show(ui, size);
            self.paint(&card.painter, portraits, card.rect);
            return card.pressed;
        }
        let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
        ui.painter().rect_filled(rect, 9.0, SLATE.gamma_multiply(0.6));
        self.paint(ui.painter(), portraits, rect);
        false
    }

    fn paint(&self, painter: &Painter, portraits: &mut Portraits, rect: Rect) {
        let side = self.picture.side();
        let picture = Rect::from_min_size(rect.min + Vec2::splat(MARGIN), Vec2::splat(side));
        if painter.clip_rect().intersects(picture) {
            self.picture.paint(painter, portraits, picture);
        }
        let mut corner = picture.right_top() + vec2(MARGIN, 0.0);
        for line in self.lines(painter, rect.width()) {
            let height = line.size().y;
            painter.galley(corner, line, PARCHMENT);
            corner.y += height;
        }
    }
}

fn total_height(lines: &[Arc<Galley>]) -> f32 {
    lines.iter().map(|line| line.size().y).sum()
}

/// Shows cards in rows of at most `most_columns`, and returns the index of one that was pressed.
pub fn card_grid(
    ui: &mut Ui,
    portraits: &mut Portraits,
    cards: &[InfoCard],
    most_columns: usize,
) -> Option<usize> {
    let width = theme::cell_width(ui, most_columns, LEAST_WIDTH);
    let columns = ((ui.available_width() / width) as usize).clamp(1, most_columns.max(1));
    let mut pressed = None;
    for (row, in_row) in cards.chunks(columns).enumerate() {
        let heights = in_row.iter().map(|card| card.height(ui.painter(), width));
        let size = vec2(width, heights.fold(0.0, f32::max));
        ui.horizontal(|ui| {
            for (column, card) in in_row.iter().enumerate() {
                if card.show(ui, portraits, size) {
                    pressed = Some(row * columns + column);
                }
            }
        });
    }
    pressed
}
