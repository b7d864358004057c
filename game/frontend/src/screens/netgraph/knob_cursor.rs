//! The mark that lets keys work the net graph's knobs. It has keys of its own in place of the
//! focus, so that the usual keys go on moving the player.

use egui::{Rect, StrokeKind, Ui};

use crate::controls::InputAction;
use crate::screens::theme::{self, TEAL};

#[derive(Default)]
pub struct KnobCursor {
    /// The index of the marked knob. None is marked until a key moves the mark.
    marked: Option<usize>,
    /// How many knobs have been shown in this pass.
    shown: usize,
    /// Whether this pass turns the marked knob down (-1) or up (1).
    turn: i8,
}

impl KnobCursor {
    /// Reads the keys. Call it in each pass, before the first knob.
    pub fn begin(&mut self, ui: &Ui) {
        let pressed = |action| theme::pressed_anywhere(ui.ctx(), action);
        let count = std::mem::take(&mut self.shown).max(1);
        if pressed(InputAction::NextKnob) {
            self.marked = Some(self.marked.map_or(0, |index| (index + 1) % count));
        }
        if pressed(InputAction::PreviousKnob) {
            self.marked = Some((self.marked.unwrap_or(0) + count - 1) % count);
        }
        self.turn =
            i8::from(pressed(InputAction::KnobUp)) - i8::from(pressed(InputAction::KnobDown));
    }

    /// Counts a knob, outlines it if it is marked, and returns how the keys turn it.
    pub fn visit(&mut self, ui: &Ui, rect: Rect) -> i8 {
        let is_marked = self.marked == Some(self.shown);
        self.shown += 1;
        if !is_marked {
            return 0;
        }
        ui.painter().rect_stroke(rect, 4.0, (1.5, TEAL), StrokeKind::Outside);
        self.turn
    }
}
