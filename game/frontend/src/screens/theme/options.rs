//! Rows that each set one thing. Left and right change the row that has the focus.

use std::ops::RangeInclusive;

use egui::{Rect, Sense, StrokeKind, Ui, vec2};

use super::button::ShownCard;
use super::menu_input::take_sideways_step;
use super::{AMBER, Card, EDGE, INK, MUTED, PARCHMENT, Pen, TEAL, bar, body, bold, play};
use crate::art::sound::Cue;

const HEIGHT: f32 = 72.0;
const CONTROL_WIDTH: f32 = 330.0;
/// A narrower row puts its control beside the name, and the explanation under both.
const LEAST_WIDE_ROW: f32 = 740.0;
const STEP_PCT: u8 = 5;

pub struct OptionRow<'a> {
    pub name: &'a str,
    pub about: &'a str,
}

impl OptionRow<'_> {
    /// Shows an on/off switch, and returns whether it was switched.
    pub fn switch(self, ui: &mut Ui, on: &mut bool) -> bool {
        let (card, control, steps) = self.show(ui);
        let is_switched = card.pressed || steps != 0;
        *on ^= is_switched;
        let slot =
            Rect::from_center_size(control.right_center() - vec2(27.0, 0.0), vec2(54.0, 28.0));
        let slid = ui.ctx().animate_bool_responsive(ui.make_persistent_id(self.name), *on);
        let fill = INK.lerp_to_gamma(TEAL, slid);
        card.painter.rect(slot, 14.0, fill, (1.2, EDGE), StrokeKind::Inside);
        let knob = slot.center() + vec2(26.0 * slid - 13.0, 0.0);
        card.painter.circle_filled(knob, 10.0, MUTED.lerp_to_gamma(INK, slid));
        let (word, colour) = if *on { ("On", TEAL) } else { ("Off", MUTED) };
        let beside = slot.left_center() - vec2(12.0, 0.0);
        Pen::new(bold(17.0), colour).leftward().write(&card.painter, beside, word);
        is_switched
    }

    pub fn percentage(self, ui: &mut Ui, pct: &mut u8, range: RangeInclusive<u8>) {
        let (card, control, steps) = self.show(ui);
        let span = f32::from(*range.start())..=f32::from(*range.end());
        let track = control.with_max_x(control.right() - 72.0);
        let drag = ui.interact(track.expand(8.0), ui.make_persistent_id(self.name), Sense::DRAG);
        let step = f32::from(STEP_PCT);
        let wanted = match drag.interact_pointer_pos() {
            Some(at) => (egui::remap(at.x, track.x_range(), span.clone()) / step).round() * step,
            None => f32::from(*pct) + step * steps as f32,
        };
        let wanted = wanted.clamp(*span.start(), *span.end());
        if std::mem::replace(pct, wanted as u8) != wanted as u8 {
            play(ui.ctx(), Cue::MenuMove);
        }
        let rail = track.shrink2(vec2(0.0, 12.0));
        let share = egui::remap(wanted, span, 0.0..=1.0);
        bar(&card.painter, rail, share, AMBER);
        card.painter.circle(rail.lerp_inside(vec2(share, 0.5)), 10.0, PARCHMENT, (2.0, INK));
        let figure = Pen::new(bold(17.0), PARCHMENT).leftward();
        figure.write(&card.painter, control.right_center(), format!("{pct}%"));
    }

    pub fn choice<T: Copy + PartialEq>(self, ui: &mut Ui, chosen: &mut T, all: &[(T, String)]) {
        let (card, control, steps) = self.show(ui);
        let place = all.iter().position(|(value, _)| value == chosen).unwrap_or(0);
        if card.pressed {
            *chosen = all[(place + 1) % all.len()].0;
        } else if steps != 0 {
            *chosen = all[place.saturating_add_signed(steps).min(all.len() - 1)].0;
        }
        card.painter.rect(control, 9.0, INK, (1.2, EDGE), StrokeKind::Inside);
        let size = vec2(control.width() / all.len() as f32, control.height());
        for (index, (value, name)) in all.iter().enumerate() {
            let cell = Rect::from_min_size(control.min + vec2(size.x * index as f32, 0.0), size);
            if ui.interact(cell, ui.make_persistent_id((self.name, index)), Sense::CLICK).clicked()
            {
                *chosen = *value;
            }
            if value == chosen {
                card.painter.rect_filled(cell.shrink(3.0), 6.0, AMBER);
            }
            let ink = if value == chosen { INK } else { MUTED };
            Pen::new(bold(15.0), ink).centred().within(size.x - 8.0).write(
                &card.painter,
                cell.center(),
                name,
            );
        }
    }

    /// Shows one of several long names at a time. Returns the index of another name if the player
    /// chose one.
    pub fn cycle(self, ui: &mut Ui, place: usize, names: &[&str]) -> Option<usize> {
        let (card, control, steps) = self.show(ui);
        card.painter.rect(control, 9.0, INK, (1.2, EDGE), StrokeKind::Inside);
        let count = format!("{}/{}", place + 1, names.len());
        let margin = vec2(12.0, 0.0);
        Pen::new(body(14.0), MUTED).leftward().write(
            &card.painter,
            control.right_center() - margin,
            count,
        );
        let pen = Pen::new(bold(15.0), AMBER).within(control.width() - 60.0);
        pen.write(&card.painter, control.left_center() + margin, names[place]);
        let steps = steps + isize::from(card.pressed);
        (steps != 0).then(|| (place as isize + steps).rem_euclid(names.len() as isize) as usize)
    }

    /// Shows the row's card. Also returns the area for the control, and how many steps to the right
    /// the player asked for.
    fn show(&self, ui: &mut Ui) -> (ShownCard, Rect, isize) {
        let card = Card::new(self.name).default(true).show(ui, vec2(ui.available_width(), HEIGHT));
        let is_narrow = card.rect.width() < LEAST_WIDE_ROW;
        let inner = card.rect.shrink2(vec2(20.0, 20.0));
        let control_width = CONTROL_WIDTH.min(inner.width() * 0.55);
        let (words, control) = inner.split_left_right_at_x(inner.right() - control_width);
        let line = |pen: Pen, down: f32, width: f32, text: &str| {
            pen.within(width).write(&card.painter, words.left_center() + vec2(0.0, down), text);
        };
        let beside = words.width() - 16.0;
        line(Pen::new(bold(19.0), PARCHMENT), -12.0, beside, self.name);
        let (down, width, lift) =
            if is_narrow { (19.0, inner.width(), -12.0) } else { (13.0, beside, 0.0) };
        line(Pen::new(body(14.0), MUTED), down, width, self.about);
        let steps = if card.has_focus { take_sideways_step(ui) } else { 0 };
        (card, control.translate(vec2(0.0, lift)), steps)
    }
}
