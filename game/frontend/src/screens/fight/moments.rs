//! The moments that follow a fight, such as its outcome or a catch. They are shown one at a time.
//!
//! The server holds the grace after a fight until the player moves, for at most `wild.rest_ticks`.
//! A moment can therefore wait that long for a key without putting the player at risk.

mod card;
mod gain;

use std::collections::VecDeque;

use egui::{Color32, Painter, Rect, Ui, vec2};
use gloam_rules::taming::{Content, FightOutcome, FightView, Happening, Purse, Who};

use self::card::GainCard;
pub use self::gain::Gain;
use crate::screens::components;
use crate::screens::portraits::Portraits;
use crate::screens::theme::{self, AMBER, DANGER, Panel, Pen, TEAL, display};

/// How long a moment that does not wait stays on screen.
pub const GLANCE_S: f32 = 0.9;
/// A moment that waits ignores presses for this long, so that one meant for the fight, or for the
/// moment before, does not skip it.
const DEAF_S: f32 = 0.4;

enum Moment {
    /// Passes by itself.
    Outcome { headline: &'static str, colour: Color32, loot: Option<Purse> },
    /// Stays until the player presses something.
    Gain(Gain),
}

/// The moments that the player has yet to see.
pub struct Moments {
    queue: VecDeque<Moment>,
    /// When the first moment in the queue appeared.
    shown_at_s: Option<f32>,
    has_sounded: bool,
    /// Whether the player is safe while a moment waits. If not, each passes by itself.
    may_wait: bool,
}

impl Moments {
    /// Begins with a finished fight's outcome.
    pub fn after(view: &FightView, outcome: FightOutcome) -> Self {
        let queue = [Moment::of_outcome(view, outcome)].into();
        Self { queue, shown_at_s: None, has_sounded: false, may_wait: true }
    }

    /// Adds what the fight brought. A catch takes the place of the outcome, which it makes plain.
    pub fn add(&mut self, gains: Vec<Gain>) {
        if matches!(gains.first(), Some(Gain::Catches { .. })) {
            self.show_next();
        }
        self.queue.extend(gains.into_iter().map(Moment::Gain));
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// Whether the moment on screen, or one after it, needs a press.
    pub fn will_wait(&self) -> bool {
        self.may_wait && matches!(self.queue.back(), Some(Moment::Gain(_)))
    }

    pub fn stop_waiting(&mut self) {
        self.may_wait = false;
    }

    /// Call it on each frame on which a moment shows. `idle_s` is the time since the fight's
    /// animation ended.
    pub fn advance(&mut self, now_s: f32, idle_s: Option<f32>) {
        let shown_s = now_s - *self.shown_at_s.get_or_insert(now_s);
        let has_rested = self.will_wait() || idle_s > Some(GLANCE_S);
        if !self.is_waiting() && shown_s > GLANCE_S && has_rested {
            self.show_next();
        }
    }

    pub fn press(&mut self, now_s: f32) {
        let has_been_seen = self.shown_at_s.is_some_and(|at_s| now_s > at_s + DEAF_S);
        if has_been_seen || !self.will_wait() {
            self.show_next();
        }
    }

    /// Shows the first moment in place of the fight's `panel`.
    pub fn show(
        &mut self,
        ui: &Ui,
        panel: Rect,
        portraits: &mut Portraits,
        content: &Content,
        now_s: f32,
    ) {
        match self.queue.front() {
            None => {}
            Some(&Moment::Outcome { headline, colour, loot }) => {
                paint_outcome(ui.painter(), panel, headline, colour, loot);
            }
            Some(Moment::Gain(gain)) => {
                if !std::mem::replace(&mut self.has_sounded, true) {
                    theme::play(ui.ctx(), gain.cue());
                }
                let age_s = self.shown_at_s.map_or(0.0, |at_s| now_s - at_s);
                GainCard { portraits, content, age_s, now_s }.show(ui, panel, gain, self.may_wait);
            }
        }
    }

    fn is_waiting(&self) -> bool {
        self.may_wait && matches!(self.queue.front(), Some(Moment::Gain(_)))
    }

    fn show_next(&mut self) {
        self.queue.pop_front();
        self.shown_at_s = None;
        self.has_sounded = false;
    }
}

impl Moment {
    fn of_outcome(view: &FightView, outcome: FightOutcome) -> Self {
        let (headline, colour) = match outcome {
            FightOutcome::Won if view.duel => ("You won the duel", TEAL),
            FightOutcome::Won if view.ally.is_some() => ("You won together", TEAL),
            FightOutcome::Won => ("The fight is yours", TEAL),
            FightOutcome::Wiped | FightOutcome::Forfeited => ("Defeated", DANGER),
            FightOutcome::Fled => ("You got away", AMBER),
            FightOutcome::FoeFled => ("Your rival fled", AMBER),
            FightOutcome::Stalemate => ("Neither side gives way", AMBER),
        };
        Self::Outcome { headline, colour, loot: last_loot(view) }
    }
}

fn paint_outcome(
    painter: &Painter,
    panel: Rect,
    headline: &str,
    colour: Color32,
    loot: Option<Purse>,
) {
    Panel::LARGE.paint(painter, panel);
    let line = |down: f32| panel.center() + vec2(0.0, down);
    components::glow(painter, line(-24.0), vec2(320.0, 44.0), colour.gamma_multiply(0.22));
    Pen::new(display(44.0), colour).centred().write(painter, line(-24.0), headline);
    if let Some(loot) = loot {
        components::purse(painter, line(28.0) + vec2(102.0, 0.0), loot);
    }
}

/// What the player earned in the fight's last turn.
fn last_loot(view: &FightView) -> Option<Purse> {
    let last_turn = view.log.last()?.turn;
    let mut events = view.log.iter().rev().take_while(|event| event.turn == last_turn);
    events.find_map(|event| match event.happening {
        Happening::Earned { loot, .. } if event.who == Who::You && loot != Purse::default() => {
            Some(loot)
        }
        _ => None,
    })
}
