//! Text and bars.

use std::sync::Arc;

use egui::emath::TSTransform;
use egui::text::LayoutJob;
use egui::{
    Align, Align2, Color32, FontId, Galley, Mesh, Painter, Pos2, Rect, RichText, Shape, StrokeKind,
    Ui, Vec2, vec2,
};

use super::{AMBER, DANGER, EDGE, INK, MUTED, body, display, gem, shaded};

/// Text that is too wide shrinks to this share of its size, but not below `SMALLEST_POINTS`.
pub(super) const SMALLEST_SHARE: f32 = 0.78;
const SMALLEST_POINTS: f32 = 11.0;

/// Writes plain text, and never cuts it short. Text that is too wide first shrinks a little, and
/// then wraps.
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
        let galley = self.lay_out(painter, text.to_string());
        let rect = self.anchor.anchor_size(at, galley.size());
        painter.galley(rect.min - galley.rect.min.to_vec2(), galley, self.colour);
        rect
    }

    fn lay_out(&self, painter: &Painter, text: String) -> Arc<Galley> {
        let mut job = LayoutJob::simple_singleline(text, self.font.clone(), self.colour);
        let whole = painter.layout_job(job.clone());
        if whole.size().x <= self.max_width {
            return whole;
        }
        // Sizes are whole points, since each new size rasterises its glyphs again.
        let size = self.font.size;
        let smallest = (size * SMALLEST_SHARE).floor().max(SMALLEST_POINTS).min(size);
        let fitting = (size * self.max_width / whole.size().x).floor();
        if fitting >= smallest {
            job.sections[0].format.font_id.size = fitting;
            return painter.layout_job(job);
        }
        // Wrapped text shrinks further if two lines would not hold it.
        let wrapped = (1.7 * fitting).floor().max(SMALLEST_POINTS).min(smallest);
        job.sections[0].format.font_id.size = wrapped;
        job.sections[0].format.line_height = Some(wrapped + 1.0);
        job.wrap.max_width = self.max_width.max(wrapped);
        job.halign = self.anchor.x();
        painter.layout_job(job)
    }

    pub fn width_of(&self, painter: &Painter, text: &str) -> f32 {
        painter.layout_no_wrap(text.to_owned(), self.font.clone(), self.colour).size().x
    }

    /// Draws centred text with a dark outline. The text is scaled as a picture, so that no new
    /// glyphs are rasterised.
    pub fn shout(&self, painter: &Painter, at: Pos2, text: &str, scale: f32) {
        let galley = painter.layout_no_wrap(text.to_owned(), self.font.clone(), self.colour);
        let edge = (0..8).map(|step| Vec2::angled(step as f32 * std::f32::consts::FRAC_PI_4));
        let edge = edge.map(|away| (away * 2.5 + vec2(0.0, 1.0), INK));
        for (nudge, colour) in edge.chain([(Vec2::ZERO, self.colour)]) {
            let corner = (nudge - galley.size() / 2.0).to_pos2();
            let mut shape = Shape::galley_with_override_text_color(corner, galley.clone(), colour);
            shape.transform(TSTransform::new(at.to_vec2(), scale));
            painter.add(shape);
        }
    }
}

/// Text that wraps at `width`, with every line centred.
pub fn centred_lines(text: impl ToString, font: FontId, colour: Color32, width: f32) -> LayoutJob {
    LayoutJob { halign: Align::Center, ..LayoutJob::simple(text.to_string(), font, colour, width) }
}

/// Draws a horizontal rule, which fades toward its ends.
pub fn rule(ui: &mut Ui) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 8.0));
    // A mesh is not antialiased, so one that is thinner than a pixel may vanish.
    let half_width = 0.6 / ui.pixels_per_point().min(1.0);
    let mut mesh = Mesh::default();
    for (along, colour) in [(0.0, Color32::TRANSPARENT), (0.5, MUTED), (1.0, Color32::TRANSPARENT)]
    {
        for down in [-half_width, half_width] {
            let point = rect.lerp_inside(vec2(along, 0.5)) + vec2(0.0, down);
            mesh.colored_vertex(point, colour.gamma_multiply(0.5));
        }
    }
    (0..4).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    ui.painter().add(mesh);
    ui.painter().add(gem(rect.center(), 4.0, MUTED));
}

pub fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).font(display(30.0)).color(AMBER));
}

/// Quieter text, for explanations.
pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).font(body(15.0)).color(MUTED));
}

pub fn problem(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(without_error_codes(&text.into())).font(body(15.0)).color(DANGER));
}

/// Drops the "(os error 13)" that Rust puts after a system's words, which tells a player nothing.
pub fn without_error_codes(text: &str) -> String {
    let mut parts = text.split(" (os error ");
    let first = parts.next();
    let after_codes = parts.map(|part| part.split_once(')').map_or(part, |(_, rest)| rest));
    first.into_iter().chain(after_codes).collect()
}

pub fn bar(painter: &Painter, rect: Rect, share: f32, colour: Color32) {
    let track = Color32::from_black_alpha(170);
    let edge = (1.0, EDGE.gamma_multiply(0.7));
    painter.rect(rect.expand(1.0), rect.height(), track, edge, StrokeKind::Outside);
    bar_fill(painter, rect, share, colour);
}

/// Draws only the filled part, on top of a [`bar`].
pub fn bar_fill(painter: &Painter, rect: Rect, share: f32, colour: Color32) {
    if share > 0.0 {
        let width = (rect.width() * share.min(1.0)).max(rect.height());
        let filled = rect.with_max_x(rect.left() + width);
        let rounding = rect.height() / 2.0;
        let shine = [colour.lerp_to_gamma(Color32::WHITE, 0.3), colour.lerp_to_gamma(INK, 0.25)];
        painter.rect_filled(filled, rounding, shine[1]);
        painter.add(shaded(filled.shrink(0.7), rounding, shine));
    }
}
