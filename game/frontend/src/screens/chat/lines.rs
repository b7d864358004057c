//! Lays out and draws lines of chat.

use egui::text::LayoutJob;
use egui::{Color32, Id, LayerId, Order, TextFormat, Ui, vec2};
use gloam_client::ClientFrame;
use gloam_protocol::{ChatChannel, ChatLine, PingMark, Utterance};

use super::right_to_left;
use crate::screens::theme::{self, AMBER, GOOD, INK, MUTED, PARCHMENT, SKY, body, bold};

const SHOWN_S: f32 = 9.0;
const MOST_SHOWN: usize = 5;
const WIDTH: f32 = 400.0;
/// This margin keeps the lines above the panels in the corner of the HUD.
const BOTTOM_MARGIN: f32 = 200.0;

pub fn describe(channel: ChatChannel) -> (&'static str, Color32) {
    match channel {
        ChatChannel::Party => ("Party", GOOD),
        ChatChannel::Team => ("Team", SKY),
        ChatChannel::Room => ("All", AMBER),
        ChatChannel::Camp => ("Camp", AMBER),
    }
}

/// Lays out one line. The name has its own font, so no text can imitate another player's line.
pub fn layout(ui: &Ui, ChatLine { name, channel, said, .. }: &ChatLine, width: f32) -> LayoutJob {
    let (text, ink) = match said {
        Utterance::Text(text) => (text.as_str(), PARCHMENT),
        Utterance::Phrase(phrase) => (phrase.text(), PARCHMENT),
        Utterance::Ping(ping) => (
            match ping.mark {
                PingMark::Place => "marks a place",
                PingMark::Monster => "marks a monster",
                PingMark::Portal => "marks a portal",
                PingMark::Enemy => "marks an enemy",
            },
            MUTED,
        ),
    };
    let (channel, colour) = describe(*channel);
    let mut job = LayoutJob::default();
    let format = |font, colour| TextFormat {
        valign: egui::Align::Center,
        ..TextFormat::simple(font, colour)
    };
    job.append(&format!("{channel} "), 0.0, format(body(12.0), colour));
    job.append(&format!("{name} "), 2.0, format(bold(16.0), colour));
    let width_of =
        |text: &str| ui.painter().layout_no_wrap(text.to_owned(), body(16.0), ink).size().x;
    let text = right_to_left::in_drawn_order(text, width_of, || {
        width - ui.painter().layout_job(job.clone()).size().x - 8.0
    });
    job.append(&text, 2.0, format(body(16.0), ink));
    job.wrap.max_width = width;
    job
}

/// Shows the newest lines, which fade out.
pub fn show_recent(ui: &Ui, client: &ClientFrame) {
    let layer = ui.ctx().layer_painter(LayerId::new(Order::Foreground, Id::unique("recent lines")));
    let mut corner = theme::window(ui).left_bottom() + vec2(24.0, -BOTTOM_MARGIN);
    for heard in client.social().lines.iter().rev().take(MOST_SHOWN) {
        let left_s = SHOWN_S - client.now.saturating_sub(heard.at).as_secs_f32();
        if left_s <= 0.0 {
            break;
        }
        let mut painter = layer.clone();
        painter.multiply_opacity(left_s.min(1.0));
        let galley = painter.layout_job(layout(ui, &heard.line, WIDTH));
        corner.y -= galley.size().y + 8.0;
        let behind = egui::Rect::from_min_size(corner, galley.size()).expand2(vec2(8.0, 3.0));
        painter.rect_filled(behind, 7.0, INK.gamma_multiply(0.88));
        painter.galley(corner, galley, PARCHMENT);
    }
}
