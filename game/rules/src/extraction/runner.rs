//! The part of a player that their own client predicts.

use serde::{Deserialize, Serialize};

use crate::flight::Flight;
use crate::geometry::{Angle, Vec2};
use crate::input::{Input, take_press};
use crate::map::Map;
use crate::movement::Body;
use crate::taming::{ChainKind, Content};
use crate::tuning::Tuning;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Runner {
    pub body: Body,
    /// Whether the player is held still, by a fight or because the run is over.
    pub held: bool,
    /// The steps that the player walked before their client learned that a fight had begun. After
    /// the fight they stand still for as many steps, so the body is never pulled back and yet gains
    /// no distance.
    pub borrowed_steps: u8,
    /// The value of [`Input::primary_presses`] in the last step.
    pub presses_seen: u8,
    pub throw_cooldown_ticks: u8,
    /// The throws left in the chain in hand, or [`Runner::ENDLESS_THROWS`].
    pub throws_left: u8,
    /// The kind of the chain in hand, as an index into the content's chains.
    pub chain_kind: u8,
    /// A wrapping count of the changes that the server made and that the client could not have
    /// predicted.
    pub interruptions: u8,
}

/// What the player's client knew when it made a step. The server runs the step with the same
/// knowledge, so that it matches the prediction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seen {
    held: bool,
}

impl Seen {
    /// Reads it from the runner in a player's sight.
    pub fn of(runner: &Runner) -> Self {
        Self { held: runner.held }
    }
}

/// A chain leaving a player's hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Throw {
    pub origin: Vec2,
    pub aim: Angle,
    pub chain_kind: u8,
}

impl Throw {
    /// The kind of the thrown chain, or the basic chain if the index is out of range.
    pub fn kind<'a>(&self, content: &'a Content) -> &'a ChainKind {
        content.chains.get(usize::from(self.chain_kind)).unwrap_or_else(|| content.basic_chain())
    }
}

impl Flight {
    pub fn launch(throw: Throw, map: &Map, content: &Content) -> Self {
        let kind = throw.kind(content);
        Self::new(throw.origin, throw.aim, kind.range_px.into(), kind.speed_px_per_s.into(), map)
    }
}

impl Runner {
    pub const ENDLESS_THROWS: u8 = u8::MAX;

    /// Advances one tick, and returns the throw if there is one. A press that cannot throw is
    /// dropped, not kept for later.
    pub fn step(&mut self, input: &Input, seen: Seen, map: &Map, tuning: &Tuning) -> Option<Throw> {
        let pressed = take_press(&mut self.presses_seen, input.primary_presses);
        self.throw_cooldown_ticks = self.throw_cooldown_ticks.saturating_sub(1);
        let repays = !self.held && self.borrowed_steps > 0;
        let input = &if seen.held || repays { input.released() } else { *input };
        let borrows = self.held && input.heading.is_some();
        self.borrowed_steps = self.borrowed_steps.saturating_add(borrows.into()) - u8::from(repays);
        self.body.step(input, map, tuning);

        if !pressed || seen.held || !self.can_throw() {
            return None;
        }
        self.throw_cooldown_ticks = tuning.throw.cooldown_ticks;
        if self.throws_left != Self::ENDLESS_THROWS {
            self.throws_left -= 1;
        }
        Some(Throw { origin: self.body.position, aim: input.aim, chain_kind: self.chain_kind })
    }

    pub fn can_throw(&self) -> bool {
        !self.held && self.throw_cooldown_ticks == 0 && self.throws_left > 0
    }

    /// Applies a change that the client cannot predict, and counts it in `interruptions`. Outside
    /// [`Runner::step`], the round changes a runner only through this.
    pub(super) fn interrupt(&mut self, change: impl FnOnce(&mut Self)) {
        let before = *self;
        change(self);
        if *self != before {
            self.interruptions = self.interruptions.wrapping_add(1);
        }
    }
}
