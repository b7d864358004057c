//! A replay's timeline, with a mark for each moment worth finding.

use egui::{Color32, Id, Painter, Pos2, Rect, Sense, Shape, Ui, pos2, vec2};
use gloam_replay::{MarkKind, Replay};

use crate::screens::theme::{
    self, AMBER, DANGER, EDGE, GOOD, MUTED, PARCHMENT, Pen, SKY, TEAL, VIOLET, body,
};

const HEIGHT: f32 = 34.0;
/// A press this near to a mark goes to that mark.
const SNAP: f32 = 5.0;

/// The kinds of mark. Game events are drawn above the rail, and link events below it.
const LEGEND: [(MarkKind, &str, Color32); 6] = [
    (MarkKind::Fight, "Fight", AMBER),
    (MarkKind::Catch, "Catch", GOOD),
    (MarkKind::Theft, "Theft", VIOLET),
    (MarkKind::Death, "Death", DANGER),
    (MarkKind::Stall, "Stall", SKY),
    (MarkKind::Jump, "Jump", PARCHMENT),
];

pub enum Pointed {
    Frame(u32),
    Mark(u32),
}

pub fn show(ui: &mut Ui, replay: &Replay, frame: u32) -> Option<Pointed> {
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
    let rail = Rect::from_center_size(whole.center(), vec2(whole.width() - 14.0, 6.0));
    let last_frame = (replay.frames() - 1).max(1) as f32;
    let x_of = |frame: u32| rail.left() + rail.width() * frame as f32 / last_frame;
    let painter = ui.painter();
    theme::bar(painter, rail, 1.0, EDGE);
    theme::bar(painter, rail, frame as f32 / last_frame, TEAL);
    let mut last_x = [f32::MIN; LEGEND.len()];
    for mark in replay.marks() {
        let is_of_link = matches!(mark.kind, MarkKind::Stall | MarkKind::Jump);
        let at = pos2(x_of(mark.frame), rail.center().y + if is_of_link { 11.0 } else { -11.0 });
        let last_x = &mut last_x[mark.kind as usize];
        if at.x >= *last_x + 1.0 {
            *last_x = at.x;
            paint_mark(painter, at, mark.kind);
        }
    }
    painter.circle_filled(pos2(x_of(frame), rail.center().y), 7.0, PARCHMENT);

    let response = ui.interact(whole, Id::unique("timeline"), Sense::CLICK | Sense::DRAG);
    let pointer = response.interact_pointer_pos()?;
    let is_off_rail = (pointer.y - rail.center().y).abs() > 6.0 && !response.dragged();
    let distance = |frame: &u32| (x_of(*frame) - pointer.x).abs();
    let nearest = replay
        .marks()
        .iter()
        .map(|mark| mark.frame)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)));
    Some(match nearest.filter(|frame| is_off_rail && distance(frame) <= SNAP) {
        Some(frame) => Pointed::Mark(frame),
        None => Pointed::Frame(
            egui::remap_clamp(pointer.x, rail.x_range(), 0.0..=last_frame).round() as u32,
        ),
    })
}

/// Draws the legend for the kinds of mark that the replay has, leftward from `right`.
pub fn legend(painter: &Painter, mut right: Pos2, replay: &Replay) {
    for (kind, name, _) in LEGEND.into_iter().rev() {
        if replay.marks().iter().any(|mark| mark.kind == kind) {
            let words = Pen::new(body(13.0), MUTED).leftward().write(painter, right, name);
            paint_mark(painter, words.left_center() - vec2(9.0, 0.0), kind);
            right.x = words.left() - 24.0;
        }
    }
}

/// Draws a mark. Each kind has its own shape as well as its own colour.
fn paint_mark(painter: &Painter, at: Pos2, kind: MarkKind) {
    let (.., colour) = LEGEND[kind as usize];
    let corners = |corners: [(f32, f32); 3]| corners.map(|(x, y)| at + vec2(x, y)).to_vec();
    let shape = match kind {
        MarkKind::Fight => Shape::convex_polygon(
            corners([(-4.5, -4.0), (4.5, -4.0), (0.0, 5.0)]),
            colour,
            (0.0, colour),
        ),
        MarkKind::Jump => Shape::convex_polygon(
            corners([(0.0, -5.0), (4.5, 4.0), (-4.5, 4.0)]),
            colour,
            (0.0, colour),
        ),
        MarkKind::Catch => Shape::circle_filled(at, 4.5, colour),
        MarkKind::Theft => theme::gem(at, 5.5, colour),
        MarkKind::Stall => {
            Shape::rect_filled(Rect::from_center_size(at, vec2(4.0, 10.0)), 1.0, colour)
        }
        MarkKind::Death => Shape::Vec(Vec::from([-4.0, 4.0].map(|x| {
            Shape::line_segment([at + vec2(x, -4.0), at + vec2(-x, 4.0)], (2.2, colour))
        }))),
    };
    painter.add(shape);
}
