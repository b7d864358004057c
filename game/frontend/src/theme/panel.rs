//! Dark glass in a metal rim, which is what the HUD is made of too.

use std::f32::consts::FRAC_PI_2;

use egui::{
    Align2, Area, Color32, Frame, Id, Key, Margin, Mesh, Modal, Painter, Pos2, Rect, ScrollArea,
    Shape, Stroke, StrokeKind, Ui, Vec2, vec2,
};

use super::{AMBER, EDGE, INK, pressed, title, window};

const GLASS: Color32 = Color32::from_rgb(0x24, 0x1d, 0x3d);
const BRASS: Color32 = Color32::from_rgb(0x8f, 0x70, 0x52);
const DIALOG_WIDTH: f32 = 440.0;

#[derive(Clone, Copy)]
pub struct Panel {
    rim: Color32,
    rounding: f32,
    margin: Margin,
    opacity: f32,
    has_gems: bool,
}

impl Panel {
    /// Holds a whole screen.
    pub const LARGE: Self = Self {
        rim: BRASS,
        rounding: 18.0,
        margin: Margin::same(24),
        opacity: 0.975,
        has_gems: true,
    };
    /// Holds a line or two.
    pub const SMALL: Self = Self {
        rim: EDGE,
        rounding: 12.0,
        margin: Margin::symmetric(18, 11),
        opacity: 0.95,
        has_gems: false,
    };

    pub fn rim(self, rim: Color32) -> Self {
        Self { rim, ..self }
    }

    pub fn margin(self, margin: impl Into<Margin>) -> Self {
        Self { margin: margin.into(), ..self }
    }

    pub fn paint(self, painter: &Painter, rect: Rect) {
        painter.add(self.shape(rect));
    }

    /// Takes the size of what `add` puts on it.
    pub fn show<R>(self, ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
        let behind = ui.painter().add(Shape::Noop);
        let shown = Frame::NONE.inner_margin(self.margin).show(ui, add);
        ui.painter().set(behind, self.shape(shown.response.rect));
        shown.inner
    }

    fn shape(self, rect: Rect) -> Shape {
        let Self { rim, rounding, .. } = self;
        let fill = [GLASS.lerp_to_gamma(rim, 0.06), INK].map(|it| it.gamma_multiply(self.opacity));
        let line = |inset: f32, stroke: (f32, Color32)| {
            Shape::rect_stroke(rect.shrink(inset), rounding - inset, stroke, StrokeKind::Middle)
        };
        let mut parts = vec![
            shadow(rect, rounding),
            shaded(rect, rounding, fill),
            line(0.0, (1.8, rim)),
            line(4.0, (1.0, rim.gamma_multiply(0.22))),
        ];
        for middle in
            [rect.center_top(), rect.center_bottom()].into_iter().filter(|_| self.has_gems)
        {
            for (along, radius, colour) in [(-17.0, 4.0, rim), (17.0, 4.0, rim), (0.0, 7.5, AMBER)]
            {
                parts.push(gem(middle + vec2(along, 0.0), radius, colour));
            }
        }
        Shape::Vec(parts)
    }
}

/// A rounded rectangle whose colour changes from top to bottom. Its edge needs a stroke over it.
pub fn shaded(rect: Rect, rounding: f32, [top, bottom]: [Color32; 2]) -> Shape {
    let mut mesh = Mesh::default();
    for (point, _) in outline(rect, rounding) {
        let down = (point.y - rect.top()) / rect.height().max(1.0);
        mesh.colored_vertex(point, top.lerp_to_gamma(bottom, down.clamp(0.0, 1.0)));
    }
    (2..mesh.vertices.len() as u32).for_each(|last| mesh.add_triangle(0, last - 1, last));
    mesh.into()
}

/// Only a ring, so that a software renderer does not fill the whole panel twice.
fn shadow(rect: Rect, rounding: f32) -> Shape {
    let mut mesh = Mesh::default();
    for (point, outward) in outline(rect, rounding) {
        mesh.colored_vertex(point, Color32::from_black_alpha(110));
        mesh.colored_vertex(point + outward * 12.0 + vec2(0.0, 4.0), Color32::TRANSPARENT);
    }
    let count = mesh.vertices.len() as u32;
    (0..count).for_each(|first| mesh.add_triangle(first, (first + 1) % count, (first + 2) % count));
    mesh.into()
}

/// Points around a rounded rectangle, each with the direction that leads out of it.
fn outline(rect: Rect, rounding: f32) -> impl Iterator<Item = (Pos2, Vec2)> {
    const STEPS: u8 = 5;
    let rounding = rounding.min(rect.size().min_elem() / 2.0);
    let inner = rect.shrink(rounding);
    let corners = [inner.right_bottom(), inner.left_bottom(), inner.left_top(), inner.right_top()];
    (0u8..).zip(corners).flat_map(move |(quarter, corner)| {
        (0..=STEPS).map(move |step| {
            let outward =
                Vec2::angled((f32::from(quarter) + f32::from(step) / f32::from(STEPS)) * FRAC_PI_2);
            (corner + outward * rounding, outward)
        })
    })
}

pub fn gem(centre: Pos2, radius: f32, colour: Color32) -> Shape {
    let corners = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|it| centre + it * radius);
    Shape::convex_polygon(corners.into(), colour, Stroke::new(1.5, INK))
}

/// A column in the middle of the window, which scrolls if it is taller.
pub fn centred_panel<R>(ui: &Ui, name: &str, width: f32, add: impl FnOnce(&mut Ui) -> R) -> R {
    let tallest = window(ui).height() - 72.0;
    let area = Area::new(Id::unique(name)).anchor(Align2::CENTER_CENTER, Vec2::ZERO);
    let column = |ui: &mut Ui| {
        ui.set_width(width);
        ui.set_max_height(tallest);
        let scroll = ScrollArea::vertical().max_height(tallest).content_margin(4);
        scroll.show(ui, |ui| ui.vertical_centered(add).inner).inner
    };
    area.show(ui.ctx(), |ui| Panel::LARGE.show(ui, column)).inner
}

/// Blocks the screen behind it. Returns `None` when the player backs out of it.
pub fn dialog<R>(ui: &Ui, heading: &str, add: impl FnOnce(&mut Ui) -> R) -> Option<R> {
    wide_dialog(ui, heading, DIALOG_WIDTH, add)
}

pub fn wide_dialog<R>(
    ui: &Ui,
    heading: &str,
    width: f32,
    add: impl FnOnce(&mut Ui) -> R,
) -> Option<R> {
    let column = |ui: &mut Ui| {
        ui.set_width(width);
        let inner = ui.vertical_centered(|ui| {
            title(ui, heading);
            add(ui)
        });
        (!pressed(ui, Key::Escape)).then_some(inner.inner)
    };
    let modal = Modal::new(Id::unique(heading)).backdrop_color(INK.gamma_multiply(0.7));
    let panel = Panel { opacity: 1.0, ..Panel::LARGE };
    let shown = modal.frame(Frame::NONE).show(ui.ctx(), |ui| panel.show(ui, column));
    shown.inner.filter(|_| !shown.backdrop_response.clicked())
}
