//! Toasts: short messages about a refused request or an announcement by the host.

use std::collections::VecDeque;

use egui::{Align2, Area, Id, Order, RichText, Ui, vec2};

use super::components;
use crate::art::sound::Cue;
use crate::screens::theme::{self, AMBER, DANGER, GAP, Panel, bold};

/// Toasts start at this height, below the round's clock and the camp's tabs.
pub const TOP: f32 = 136.0;
const WIDTH: f32 = 640.0;
const GLANCE_S: f32 = 4.0;
const LETTERS_READ_A_SECOND: f32 = 20.0;
const MAX_CHARS: usize = 600;
/// A further toast replaces the oldest.
const MAX_SHOWN: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ToastKind {
    Problem,
    /// An announcement from the host or the server.
    News,
}

struct Toast {
    tone: ToastKind,
    text: String,
    /// When the toast disappears. This is set in the first frame that shows it.
    until_s: Option<f32>,
}

#[derive(Default)]
pub struct Toasts(VecDeque<Toast>);

impl Toasts {
    /// Adds a toast. A problem replaces the previous problem, which the player has since tried to
    /// put right.
    pub fn say(&mut self, tone: ToastKind, text: &str) {
        self.0.retain(|older| tone == ToastKind::News || older.tone == ToastKind::News);
        if self.0.len() == MAX_SHOWN {
            self.0.pop_front();
        }
        let text = components::plain(&theme::without_error_codes(text), MAX_CHARS);
        self.0.push_back(Toast { tone, text, until_s: None });
    }

    /// Shows the toasts from `top` down, and returns the height at which they end.
    pub fn show(&mut self, ui: &Ui, mut top: f32, now_s: f32) -> f32 {
        self.0.retain(|toast| toast.until_s.is_none_or(|until_s| now_s < until_s));
        for (place, toast) in self.0.iter_mut().enumerate() {
            let area = Area::new(Id::unique((&toast.text, place))).order(Order::Tooltip);
            let area = area.interactable(false).anchor(Align2::CENTER_TOP, vec2(0.0, top));
            top = area.show(ui.ctx(), |ui| toast.show(ui, now_s)).response.rect.bottom() + GAP;
        }
        top
    }
}

impl Toast {
    fn show(&mut self, ui: &mut Ui, now_s: f32) {
        let (rim, cue) = match self.tone {
            ToastKind::Problem => (DANGER, Cue::Refused),
            ToastKind::News => (AMBER, Cue::Countdown),
        };
        let until_s = *self.until_s.get_or_insert_with(|| {
            theme::play(ui.ctx(), cue);
            now_s + GLANCE_S + self.text.chars().count() as f32 / LETTERS_READ_A_SECOND
        });
        ui.set_max_width(WIDTH.min(theme::window(ui).width() - 2.0 * GAP));
        ui.multiply_opacity(((until_s - now_s) * 3.0).min(1.0));
        Panel::SMALL.rim(rim).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            if self.tone == ToastKind::News {
                ui.label(RichText::new("From the server").font(bold(13.0)).color(rim));
            }
            ui.label(&self.text);
        });
    }
}
