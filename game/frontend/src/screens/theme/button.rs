//! Buttons and cards. Each works by the mouse, by the keyboard focus, and by a shortcut that
//! it shows.

use egui::accesskit::Role;
use egui::{
    Color32, FocusDirection, Id, Painter, Pos2, Rect, Response, Sense, Shadow, Stroke, StrokeKind,
    Ui, Vec2, WidgetInfo, vec2,
};

use super::widgets::SMALLEST_SHARE;
use super::{
    AMBER, DANGER, EDGE, INK, PARCHMENT, Pen, SLATE, TEAL, bold, button_name, gem, play, pressed,
    shaded,
};
use crate::art::sound::Cue;
use crate::controls::InputAction;

const ROUNDING: f32 = 9.0;
const CAP_HEIGHT: f32 = 20.0;
/// A list scrolls this far past the focus, so that the next step goes to the next row, and not to a
/// button under the list.
const LOOK_AHEAD: f32 = 48.0;

/// A pressable surface, on which the caller paints.
pub struct Card<'a> {
    /// The name that a screen reader announces.
    name: &'a str,
    id: Option<Id>,
    shortcuts: Vec<InputAction>,
    fill: Color32,
    selected: bool,
    dimmed: bool,
    default: bool,
}

pub struct ShownCard {
    pub pressed: bool,
    pub has_focus: bool,
    pub rect: Rect,
    pub painter: Painter,
}

impl<'a> Card<'a> {
    pub fn new(name: &'a str) -> Self {
        Self {
            name,
            id: None,
            shortcuts: Vec::new(),
            fill: SLATE,
            selected: false,
            dimmed: false,
            default: false,
        }
    }

    pub fn id(self, id: Id) -> Self {
        Self { id: Some(id), ..self }
    }

    /// Adds an action that presses the card. The card shows the first that has a button on the device
    /// in use.
    pub fn shortcut(mut self, action: impl Into<Option<InputAction>>) -> Self {
        self.shortcuts.extend(action.into());
        self
    }

    pub fn fill(self, fill: Color32) -> Self {
        Self { fill, ..self }
    }

    /// Tints the fill slightly with this colour.
    pub fn tinted(self, tint: Color32) -> Self {
        self.fill(SLATE.lerp_to_gamma(tint, 0.1))
    }

    pub fn selected(self, selected: bool) -> Self {
        Self { selected, ..self }
    }

    /// A dimmed card can still be pressed, so that the player can be told why its action will not
    /// work.
    pub fn dimmed(self, dimmed: bool) -> Self {
        Self { dimmed, ..self }
    }

    /// A default card takes the focus whenever nothing else has it.
    pub fn default(self, default: bool) -> Self {
        Self { default, ..self }
    }

    pub fn show(self, ui: &mut Ui, size: Vec2) -> ShownCard {
        let (automatic, rect) = ui.allocate_space(size);
        let response = ui.interact(rect, self.id.unwrap_or(automatic), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, !self.dimmed, self.name));
        let pressed = ui.is_enabled()
            && (response.clicked() || self.shortcuts.iter().any(|&action| pressed(ui, action)));
        if response.clicked() {
            response.request_focus();
        } else if self.default && ui.is_enabled() {
            focus_if_free(ui, &response);
        }
        self.react(ui, &response, pressed);
        let painter = self.paint(ui, &response);
        ShownCard { pressed, has_focus: response.has_focus(), rect, painter }
    }

    fn react(&self, ui: &Ui, response: &Response, pressed: bool) {
        follow_focus(ui, response);
        if pressed && !self.dimmed {
            let goes_back = self.shortcuts.contains(&InputAction::Back);
            play(ui.ctx(), if goes_back { Cue::MenuBack } else { Cue::MenuConfirm });
        }
    }

    fn paint(&self, ui: &Ui, response: &Response) -> Painter {
        let mut painter = ui.painter().clone();
        let rect = response.rect;
        if response.has_focus() || (self.default && !ui.is_enabled()) {
            let glow =
                Shadow { blur: 14, spread: 1, color: TEAL.gamma_multiply(0.3), offset: [0, 0] };
            painter.add(glow.as_shape(rect, ROUNDING));
            painter.rect_stroke(rect.expand(1.0), ROUNDING + 1.0, (2.0, TEAL), StrokeKind::Outside);
        }
        let hover = ui.ctx().animate_bool_responsive(response.id, response.hovered());
        let mut fill = self.fill.lerp_to_gamma(Color32::WHITE, 0.1 * hover);
        let mut edge = Stroke::new(1.2, EDGE.lerp_to_gamma(self.fill, 0.3));
        if self.selected {
            fill = fill.lerp_to_gamma(AMBER, 0.14);
            edge = Stroke::new(1.6, AMBER);
        }
        if self.dimmed {
            painter.rect_filled(rect, ROUNDING, INK);
            painter.multiply_opacity(0.5);
        }
        let lit = fill.lerp_to_gamma(PARCHMENT, 0.07);
        let shade = fill.lerp_to_gamma(INK, 0.2);
        let is_pushed = response.is_pointer_button_down_on();
        let face = if is_pushed { [shade, shade] } else { [lit, shade] };
        painter.add(shaded(rect.shrink(0.6), ROUNDING, face));
        let gleam = rect.x_range().shrink(ROUNDING);
        painter.hline(gleam, rect.top() + 2.0, (1.0, lit.lerp_to_gamma(Color32::WHITE, 0.08)));
        painter.rect_stroke(rect, ROUNDING, edge, StrokeKind::Inside);
        if self.selected {
            // The choice is marked by a shape as well as by its colour.
            painter.add(gem(rect.center_bottom(), 5.0, AMBER));
        }
        if let Some(label) = self.shortcut_name(ui) {
            let is_upright = rect.height() > rect.width();
            let left =
                if is_upright { rect.left_top() + vec2(0.0, 19.0) } else { rect.left_center() };
            key_cap(&painter, left + vec2(9.0, 0.0), &label);
        }
        painter
    }

    /// The name of the card's shortcut on the device in use.
    fn shortcut_name(&self, ui: &Ui) -> Option<String> {
        self.shortcuts.iter().find_map(|&action| button_name(ui, action))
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

    /// A highlighted button, which Enter presses until the focus is moved.
    pub fn primary(label: &'a str) -> Self {
        Self { card: Card::new(label).fill(AMBER).default(true), ink: INK, ..Self::new(label) }
    }

    /// A red button, for an action that cannot be undone.
    pub fn dangerous(label: &'a str) -> Self {
        Self { ink: DANGER, ..Self::new(label) }
    }

    pub fn id(self, id: Id) -> Self {
        Self { card: self.card.id(id), ..self }
    }

    pub fn shortcut(self, action: impl Into<Option<InputAction>>) -> Self {
        Self { card: self.card.shortcut(action), ..self }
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

    /// The least width at which the label stays on one line.
    pub fn least_width(&self, ui: &Ui) -> f32 {
        let text_width = self.pen().width_of(ui.painter(), self.card.name);
        text_width * SMALLEST_SHARE + self.indent(ui) + 14.0
    }

    fn pen(&self) -> Pen {
        Pen::new(bold(if self.height > 44.0 { 20.0 } else { 17.0 }), self.ink).centred()
    }

    /// The room that the shortcut's key cap takes.
    fn indent(&self, ui: &Ui) -> f32 {
        self.card.shortcut_name(ui).map_or(0.0, |name| cap_width(ui.painter(), &name) + 6.0)
    }

    /// Shows the button, and returns whether it was pressed.
    pub fn show(self, ui: &mut Ui) -> bool {
        let label = self.card.name;
        let indent = self.indent(ui);
        let pen = self.pen();
        let text_width = pen.width_of(ui.painter(), label);
        let width = self.width.unwrap_or(text_width + indent + 30.0).min(ui.max_rect().width());
        let card = self.card.show(ui, vec2(width, self.height));
        // A wide button centres its label as if there were no key.
        let shift = (indent + 16.0 - (width - text_width) / 2.0).clamp(0.0, indent / 2.0);
        let middle = card.rect.center() + vec2(shift, 0.0);
        pen.within(width - indent - 12.0).write(&card.painter, middle, label);
        card.pressed
    }
}

/// Scrolls to a widget that has just gained the focus, unless by default or by the pointer.
pub(super) fn follow_focus(ui: &Ui, response: &Response) {
    if !response.has_focus() || !note_focus(ui, response.id) {
        return;
    }
    let was_moved = response.focused_via().is_some_and(|via| via != FocusDirection::None);
    if was_moved {
        play(ui.ctx(), Cue::MenuMove);
    }
    if was_moved || !response.hovered() {
        let spare = (ui.clip_rect().height() - response.rect.height()) / 2.0;
        ui.scroll_to_rect(response.rect.expand2(vec2(0.0, spare.clamp(0.0, LOOK_AHEAD))), None);
    }
}

/// Records which widget has the focus, and returns whether that is news. egui moves the focus by
/// arrow between passes, where `gained_focus` does not see it.
fn note_focus(ui: &Ui, id: Id) -> bool {
    let before = ui.data_mut(|data| {
        data.get_temp_mut_or_default::<Option<Id>>(Id::unique("focus")).replace(id)
    });
    before != Some(id)
}

/// Keeps the focus on the screen, so that the keyboard always has somewhere to start from.
pub fn focus_if_free(ui: &Ui, response: &Response) {
    if ui.memory(|memory| memory.focused().is_none() && memory.allows_interaction(ui.layer_id())) {
        response.request_focus();
        note_focus(ui, response.id);
    }
}

fn cap_pen() -> Pen {
    Pen::new(bold(13.0), PARCHMENT).centred()
}

pub fn cap_width(painter: &Painter, label: &str) -> f32 {
    (cap_pen().width_of(painter, label) + 11.0).max(CAP_HEIGHT)
}

/// Draws a key cap with the name of a key or gamepad button, starting at `left`.
pub fn key_cap(painter: &Painter, left: Pos2, label: &str) -> Rect {
    let size = vec2(cap_width(painter, label), CAP_HEIGHT);
    let cap = Rect::from_min_size(left - vec2(0.0, CAP_HEIGHT / 2.0), size);
    let edge = EDGE.lerp_to_gamma(PARCHMENT, 0.2);
    painter.rect(cap, 5.0, INK.gamma_multiply(0.85), (1.0, edge), StrokeKind::Inside);
    cap_pen().write(painter, cap.center(), label);
    cap
}
