//! Panels, text and bars.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Area, Color32, FontId, Frame, Id, Key, Layout, Modal, Painter, Pos2, Rect, RichText,
    ScrollArea, Shadow, Ui, UiBuilder, Vec2,
};

use super::{AMBER, DANGER, EDGE, INK, MUTED, body, display, pressed};

/// Writes one line of plain text, cut short with an ellipsis where it would not fit.
#[derive(Clone)]
pub struct Pen {
    font: FontId,
    colour: Color32,
    anchor: Align2,
    max_width: f32,
}

impl Pen {
    pub fn new(font: FontId, colour: Color32) -> Self {
        Self { font, colour, anchor: Align2::LEFT_CENTER, max_width: f32::INFINITY }
    }

    pub fn anchor(self, anchor: Align2) -> Self {
        Self { anchor, ..self }
    }

    pub fn centred(self) -> Self {
        self.anchor(Align2::CENTER_CENTER)
    }

    pub fn leftward(self) -> Self {
        self.anchor(Align2::RIGHT_CENTER)
    }

    pub fn within(self, max_width: f32) -> Self {
        Self { max_width, ..self }
    }

    pub fn write(&self, painter: &Painter, at: Pos2, text: impl ToString) -> Rect {
        let mut job =
            LayoutJob::simple_singleline(text.to_string(), self.font.clone(), self.colour);
        job.wrap = TextWrapping::truncate_at_width(self.max_width);
        let galley = painter.layout_job(job);
        let rect = self.anchor.anchor_size(at, galley.size());
        painter.galley(rect.min, galley, self.colour);
        rect
    }
}

pub fn panel() -> Frame {
    Frame::new()
        .fill(INK.gamma_multiply(0.92))
        .stroke((1.0, EDGE))
        .corner_radius(16)
        .inner_margin(24)
        .shadow(Shadow {
            offset: [0, 6],
            blur: 24,
            spread: 0,
            color: Color32::from_black_alpha(120),
        })
}

/// A column in the middle of the window, which scrolls if it is taller.
pub fn centred_panel<R>(ui: &Ui, name: &str, width: f32, add: impl FnOnce(&mut Ui) -> R) -> R {
    let tallest = ui.ctx().content_rect().height() - 72.0;
    let area = Area::new(Id::unique(name)).anchor(Align2::CENTER_CENTER, Vec2::ZERO);
    let column = |ui: &mut Ui| {
        ui.set_width(width);
        ui.set_max_height(tallest);
        let scroll = ScrollArea::vertical().max_height(tallest).content_margin(4);
        scroll.show(ui, |ui| ui.vertical_centered(add).inner).inner
    };
    area.show(ui.ctx(), |ui| panel().show(ui, column).inner).inner
}

/// Blocks the screen behind it. Returns `None` when the player backs out of it.
pub fn dialog<R>(ui: &Ui, heading: &str, add: impl FnOnce(&mut Ui) -> R) -> Option<R> {
    let modal = Modal::new(Id::unique(heading)).backdrop_color(INK.gamma_multiply(0.7));
    let shown = modal.frame(panel().fill(INK)).show(ui.ctx(), |ui| {
        ui.set_width(440.0);
        let inner = ui.vertical_centered(|ui| {
            title(ui, heading);
            add(ui)
        });
        (!pressed(ui, Key::Escape)).then_some(inner.inner)
    });
    shown.inner.filter(|_| !shown.backdrop_response.clicked())
}

/// A child that lays its widgets out in `rect`, and takes no room from its parent.
pub fn region(ui: &mut Ui, name: &str, rect: Rect, layout: Layout) -> Ui {
    ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect).layout(layout))
}

pub fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).font(display(30.0)).color(AMBER));
}

/// Quieter text, for explanations.
pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).font(body(15.0)).color(MUTED));
}

pub fn problem(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).font(body(15.0)).color(DANGER));
}

pub fn bar(painter: &Painter, rect: Rect, share: f32, colour: Color32) {
    let rounding = rect.height() / 2.0;
    painter.rect_filled(rect.expand(1.0), rounding + 1.0, Color32::from_black_alpha(170));
    if share > 0.0 {
        let width = (rect.width() * share.min(1.0)).max(rect.height());
        painter.rect_filled(rect.with_max_x(rect.left() + width), rounding, colour);
    }
}
