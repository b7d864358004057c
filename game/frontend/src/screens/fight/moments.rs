//! The moments that follow a fight, such as its outcome or a catch. They are shown one at a time.
//!
//! The server holds the grace after a fight until the player moves, for at most `wild.rest_ticks`.
//! A moment can therefore wait that long for a key without putting the player at risk.

use std::collections::VecDeque;

use egui::{Color32, Painter, Rect, vec2};
use gloam_rules::taming::{FightOutcome, FightView, Happening, Purse, Shelter, Who};

use crate::screens::components;
use crate::screens::theme::{AMBER, DANGER, MUTED, PARCHMENT, Pen, TEAL, body, display};

/// How long a moment that does not wait stays on screen.
pub const GLANCE_S: f32 = 0.9;
/// A moment that waits ignores presses for this long, so that one meant for the fight, or for the
/// moment before, does not skip it.
const DEAF_S: f32 = 0.4;

struct Moment {
    headline: String,
    colour: Color32,
    detail: Option<Detail>,
    /// Whether the moment stays until the player presses something.
    waits: bool,
}

enum Detail {
    Words(String),
    Loot(Purse),
}

/// The moments that the player has yet to see.
pub struct Moments {
    queue: VecDeque<Moment>,
    /// When the first moment in the queue appeared.
    shown_at_s: Option<f32>,
    /// Whether the player is safe while a moment waits. If not, each passes by itself.
    may_wait: bool,
}

impl Moments {
    /// Lists a finished fight's moments, in the order in which they are shown.
    pub fn after(view: &FightView, outcome: FightOutcome) -> Self {
        let queue = [Moment::of_outcome(view, outcome)].into();
        Self { queue, shown_at_s: None, may_wait: true }
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// Whether the moment on screen, or one after it, needs a press.
    pub fn will_wait(&self) -> bool {
        self.may_wait && self.queue.iter().any(|moment| moment.waits)
    }

    pub fn stop_waiting(&mut self) {
        self.may_wait = false;
    }

    /// Call it on each frame on which a moment shows. `idle_s` is the time since the fight's
    /// animation ended.
    pub fn advance(&mut self, now_s: f32, idle_s: Option<f32>) {
        let shown_s = now_s - *self.shown_at_s.get_or_insert(now_s);
        if !self.is_waiting() && shown_s > GLANCE_S && idle_s > Some(GLANCE_S) {
            self.show_next();
        }
    }

    pub fn press(&mut self, now_s: f32) {
        let has_been_seen = self.shown_at_s.is_some_and(|at_s| now_s > at_s + DEAF_S);
        if has_been_seen || !self.will_wait() {
            self.show_next();
        }
    }

    pub fn paint(&self, painter: &Painter, panel: Rect) {
        let Some(Moment { headline, colour, detail, .. }) = self.queue.front() else { return };
        let line = |down: f32| panel.center() + vec2(0.0, down);
        components::glow(painter, line(-34.0), vec2(320.0, 44.0), colour.gamma_multiply(0.22));
        Pen::new(display(44.0), *colour).centred().write(painter, line(-34.0), headline);
        match detail {
            Some(Detail::Loot(loot)) => {
                components::purse(painter, line(18.0) + vec2(102.0, 0.0), *loot);
            }
            Some(Detail::Words(words)) => {
                Pen::new(body(18.0), PARCHMENT).centred().write(painter, line(18.0), words);
            }
            None => {}
        }
        if self.is_waiting() {
            let prompt = "Press anything to go on";
            Pen::new(body(15.0), MUTED).centred().write(painter, line(62.0), prompt);
        }
    }

    fn is_waiting(&self) -> bool {
        self.may_wait && self.queue.front().is_some_and(|moment| moment.waits)
    }

    fn show_next(&mut self) {
        self.queue.pop_front();
        self.shown_at_s = None;
    }
}

impl Moment {
    /// The fight's outcome, which waits if the player has caught a monster.
    fn of_outcome(view: &FightView, outcome: FightOutcome) -> Self {
        let shelter = view.log.iter().find_map(|event| match event.happening {
            Happening::Caught(shelter) if event.other == Who::You => Some(shelter),
            _ => None,
        });
        let (headline, colour) = match outcome {
            FightOutcome::Won if view.duel => ("You won the duel", TEAL),
            FightOutcome::Won if shelter.is_some() => ("It is yours now", TEAL),
            FightOutcome::Won if view.ally.is_some() => ("You won together", TEAL),
            FightOutcome::Won => ("The fight is yours", TEAL),
            FightOutcome::Wiped | FightOutcome::Forfeited => ("Defeated", DANGER),
            FightOutcome::Fled => ("You got away", AMBER),
            FightOutcome::FoeFled => ("Your rival fled", AMBER),
            FightOutcome::Stalemate => ("Neither side gives way", AMBER),
        };
        let fate = shelter.map(|shelter| match shelter {
            Shelter::Team => "It joins your team, and shares its fate.",
            Shelter::Vault => "It goes to your vault, and is yours even if this run is lost.",
        });
        let fate = fate.map(|words| Detail::Words(words.to_owned()));
        Self {
            headline: headline.to_owned(),
            colour,
            detail: last_loot(view).map(Detail::Loot).or(fate),
            waits: outcome == FightOutcome::Won && shelter.is_some(),
        }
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
