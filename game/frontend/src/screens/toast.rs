//! A passing message, for a request that was refused.

use egui::{Align2, Area, Id, Margin, Order, Ui, vec2};

use crate::theme::{self, DANGER, INK};

const SHOWN_S: f64 = 4.0;
/// Below the round's clock and the camp's tabs.
const TOP: f32 = 136.0;

#[derive(Default)]
pub struct Toast {
    text: String,
    until_s: Option<f64>,
}

impl Toast {
    pub fn say(&mut self, text: String) {
        *self = Self { text, until_s: None };
    }

    pub fn show(&mut self, ui: &Ui) {
        let now_s = ui.input(|input| input.time);
        let shown_s = SHOWN_S + self.text.len() as f64 / 20.0;
        let left_s = *self.until_s.get_or_insert(now_s + shown_s) - now_s;
        if left_s <= 0.0 || self.text.is_empty() {
            return;
        }
        let area = Area::new(Id::unique(&self.text)).order(Order::Tooltip).interactable(false);
        area.anchor(Align2::CENTER_TOP, vec2(0.0, TOP)).show(ui.ctx(), |ui| {
            ui.set_max_width(640.0);
            ui.multiply_opacity((left_s as f32 * 3.0).min(1.0));
            let frame = theme::panel().fill(INK.lerp_to_gamma(DANGER, 0.15)).stroke((1.5, DANGER));
            frame.inner_margin(Margin::symmetric(20, 12)).show(ui, |ui| ui.label(&self.text));
        });
    }
}
