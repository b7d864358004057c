//! The text beside an arrow at the window's edge. It is placed last, where it covers nothing.

use egui::{Rect, pos2};
use glam::{Vec2, vec2};
use gloam_engine::Colour;

pub const LINE_HEIGHT: f32 = 16.0;
const CLEARANCE: f32 = 4.0;
/// A label is tried at this many places before it is left out.
const PLACES_TRIED: u8 = 24;

pub struct ArrowLabel {
    pub lines: Vec<String>,
    pub colour: Colour,
    pub tip: Vec2,
    pub direction: Vec2,
}

impl ArrowLabel {
    /// The free area of this size that is nearest to the label's usual place behind its arrow.
    pub fn place(&self, size: Vec2, taken: &[Rect]) -> Option<Rect> {
        let usual =
            self.tip - self.direction * vec2((size.x / 2.0 + 30.0).max(110.0), 34.0 + size.y / 2.0);
        let inward = if self.direction.y > 0.0 { -1.0 } else { 1.0 };
        // The label moves a line at a time, inward and outward by turns.
        let shifts =
            (1..=PLACES_TRIED).map(|step| f32::from(step / 2) * [1.0, -1.0][usize::from(step % 2)]);
        let mut places =
            shifts.map(|lines| area(usual + Vec2::Y * inward * lines * LINE_HEIGHT, size));
        places.find(|place| {
            place.top() >= 0.0
                && !taken.iter().any(|other| other.intersects(place.expand(CLEARANCE)))
        })
    }
}

pub fn area(centre: Vec2, size: Vec2) -> Rect {
    Rect::from_center_size(pos2(centre.x, centre.y), egui::vec2(size.x, size.y))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_in_one_direction_cover_neither_each_other_nor_a_banner() {
        let window = vec2(1280.0, 720.0);
        for direction in (0..64u8).map(|step| Vec2::from_angle(f32::from(step) / 10.0)) {
            let tip = window / 2.0 + direction * vec2(596.0, 232.0);
            let label = ArrowLabel { lines: Vec::new(), colour: Colour::WHITE, tip, direction };
            let mut taken = vec![area(vec2(640.0, 173.0), vec2(560.0, 70.0))];
            for _ in 0..3 {
                let place = label.place(vec2(150.0, 32.0), &taken).unwrap();
                assert!(!taken.iter().any(|other| other.intersects(place)));
                assert!(area(window / 2.0, window).contains_rect(place), "{place}");
                taken.push(place);
            }
        }
    }
}
