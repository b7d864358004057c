//! Panels and dialogs, which look like the HUD's dark panels.

use egui::{
    Align, Align2, Area, Color32, Frame, Id, Layout, Margin, Modal, Painter, Rect, ScrollArea,
    Shape, StrokeKind, Ui, Vec2, vec2,
};

use super::shapes::{gem, shaded, shadow};
use super::{AMBER, EDGE, GAP, INK, is_compact, pressed, region, scroll_area, title, window};
use crate::controls::InputAction;

const GLASS: Color32 = Color32::from_rgb(0x24, 0x1d, 0x3d);
const BRASS: Color32 = Color32::from_rgb(0x8f, 0x70, 0x52);
const NOTICES_BOTTOM: &str = "notices bottom";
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
    /// The style for a whole screen.
    pub const LARGE: Self = Self {
        rim: BRASS,
        rounding: 18.0,
        margin: Margin::same(24),
        opacity: 0.975,
        has_gems: true,
    };
    /// The style for a line or two.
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

    /// Shows a panel that is sized to what `add` puts on it.
    pub fn show<R>(self, ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
        let behind = ui.painter().add(Shape::Noop);
        let shown = Frame::NONE.inner_margin(self.margin).show(ui, add);
        ui.painter().set(behind, self.shape(shown.response.rect));
        shown.inner
    }

    /// Shows a panel that is at most `width` wide inside, and scrolls what the window has no room for.
    pub fn column<R>(self, ui: &mut Ui, width: f32, add: impl FnOnce(&mut Ui) -> R) -> R {
        let panel = if is_compact(ui) { self.margin(12) } else { self };
        let room = window(ui).size() - panel.margin.sum() - vec2(20.0, 20.0 + notices_height(ui));
        panel.show(ui, |ui| {
            ui.set_width(width.min(room.x));
            ui.set_max_height(room.y);
            scroll_area(ui, ScrollArea::vertical().max_height(room.y).content_margin(4), add)
        })
    }

    fn shape(self, rect: Rect) -> Shape {
        let Self { rim, rounding, .. } = self;
        let fill =
            [GLASS.lerp_to_gamma(rim, 0.06), INK].map(|colour| colour.gamma_multiply(self.opacity));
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

/// Paints a panel that fills the window up to `largest`, and returns the room inside it.
pub fn full_panel(ui: &mut Ui, name: &str, largest: Vec2) -> Ui {
    let window = window(ui);
    let (gap, margin) =
        if is_compact(ui) { (8.0, vec2(12.0, 10.0)) } else { (22.0, vec2(20.0, 14.0)) };
    let outer =
        Rect::from_center_size(window.center(), largest.min(window.size() - Vec2::splat(gap)));
    Panel::LARGE.paint(ui.painter(), outer);
    region(ui, name, outer.shrink2(margin), Layout::top_down(Align::Min))
}

/// A column in the middle of the window, at most `width` wide, which scrolls if it is taller.
pub fn centred_panel<R>(ui: &Ui, name: &str, width: f32, add: impl FnOnce(&mut Ui) -> R) -> R {
    let shift = vec2(0.0, notices_height(ui) / 2.0);
    let area = Area::new(Id::unique(name)).anchor(Align2::CENTER_CENTER, shift);
    area.show(ui.ctx(), |ui| Panel::LARGE.column(ui, width, |ui| ui.vertical_centered(add).inner))
        .inner
}

/// Moves the centred panels of the next frame down, out of the way of notices that end at `bottom`.
pub fn keep_panels_below(ui: &Ui, bottom: f32) {
    ui.data_mut(|data| data.insert_temp(Id::unique(NOTICES_BOTTOM), bottom));
}

fn notices_height(ui: &Ui) -> f32 {
    let bottom = ui.data(|data| data.get_temp(Id::unique(NOTICES_BOTTOM))).unwrap_or(0.0);
    (bottom - GAP).min(window(ui).height() / 2.0).max(0.0)
}

/// Shows a modal dialog. Returns `None` when the player backs out of it.
pub fn dialog<R>(ui: &Ui, heading: &str, add: impl FnOnce(&mut Ui) -> R) -> Option<R> {
    wide_dialog(ui, heading, DIALOG_WIDTH, add)
}

/// Shows a modal dialog in the lower left corner, without dimming what is behind it.
pub fn corner_dialog<R>(
    ui: &Ui,
    name: &str,
    width: f32,
    add: impl FnOnce(&mut Ui) -> R,
) -> Option<R> {
    let id = Id::unique(name);
    let panel = Panel { opacity: 1.0, ..Panel::SMALL };
    let area = Modal::default_area(id).anchor(Align2::LEFT_BOTTOM, vec2(10.0, -10.0));
    let modal = Modal::new(id).area(area).backdrop_color(Color32::TRANSPARENT).frame(Frame::NONE);
    let shown = modal.show(ui.ctx(), |ui| {
        ui.set_width(width.min(window(ui).width() - 20.0));
        let inner = panel.show(ui, add);
        (!pressed(ui, InputAction::Back)).then_some(inner)
    });
    shown.inner.filter(|_| !shown.backdrop_response.clicked())
}

pub fn wide_dialog<R>(
    ui: &Ui,
    heading: &str,
    width: f32,
    add: impl FnOnce(&mut Ui) -> R,
) -> Option<R> {
    let column = |ui: &mut Ui| {
        let inner = ui.vertical_centered(|ui| {
            title(ui, heading);
            add(ui)
        });
        (!pressed(ui, InputAction::Back)).then_some(inner.inner)
    };
    let modal = Modal::new(Id::unique(heading)).backdrop_color(INK.gamma_multiply(0.7));
    let panel = Panel { opacity: 1.0, ..Panel::LARGE };
    let shown = modal.frame(Frame::NONE).show(ui.ctx(), |ui| panel.column(ui, width, column));
    shown.inner.filter(|_| !shown.backdrop_response.clicked())
}
