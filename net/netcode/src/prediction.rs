//! Runs the player's inputs ahead of the server, and replays them when it disagrees.

use std::collections::VecDeque;

use crate::delay::push_bounded;
use crate::game::Game;
use crate::input::StandIn;
use crate::tick::Tick;

/// How many ticks are remembered for replay: over eight seconds.
pub(crate) const MAX_PREDICTED_TICKS: usize = 256;

/// Why a prediction was wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mismatch {
    /// The client should have known better.
    Correction { px: f32 },
    /// The server marked an event that no client could foresee.
    Interruption,
}

pub(crate) struct Step<G: Game> {
    pub input: G::Input,
    /// The local time at which the input should have been sent. A stand-in has none.
    pub due_at: Option<f64>,
    state_after: G::State,
}

pub(crate) struct Predictor<G: Game> {
    tick: Tick,
    state: G::State,
    /// The steps that led up to `tick`, oldest first.
    steps: VecDeque<Step<G>>,
    stand_in: StandIn<G::Input>,
}

impl<G: Game> Predictor<G> {
    pub fn new(tick: Tick, state: G::State) -> Self {
        Self { tick, state, steps: VecDeque::new(), stand_in: StandIn::default() }
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn state(&self) -> &G::State {
        &self.state
    }

    /// Runs the next tick, with an input and the time it was due, or as the server does without.
    pub fn step(&mut self, game: &G, given: Option<(G::Input, f64)>) -> Option<G::Effect> {
        let (input, due_at) = given.unzip();
        let input = self.stand_in.fill(input);
        let effect = game.step(&mut self.state, input);
        self.tick = self.tick + 1;
        let step = Step { input, due_at, state_after: self.state };
        push_bounded(&mut self.steps, MAX_PREDICTED_TICKS, step);
        effect
    }

    /// Runs the ticks up to `tick` without input. Of a longer gap than memory, only the end is run.
    pub fn sleep_until(&mut self, game: &G, tick: Tick) {
        if tick - self.tick > MAX_PREDICTED_TICKS as i32 {
            self.tick = tick - MAX_PREDICTED_TICKS as i32;
        }
        while tick.is_after(self.tick) {
            self.step(game, None);
        }
    }

    pub fn step_at(&self, tick: Tick) -> Option<&Step<G>> {
        self.steps.get(self.index_of(tick)?)
    }

    /// The last `count` steps, oldest first.
    pub fn latest(&self, count: usize) -> impl Iterator<Item = &Step<G>> {
        self.steps.range(self.steps.len().saturating_sub(count)..)
    }

    /// Compares the server's state after `tick` with what was predicted for it.
    pub fn check(&self, tick: Tick, actual: &G::State) -> Option<Mismatch> {
        let predicted = &self.step_at(tick)?.state_after;
        if predicted == actual {
            return None;
        }
        if G::interruptions(predicted) != G::interruptions(actual) {
            return Some(Mismatch::Interruption);
        }
        let (from, to) = (G::position(predicted), G::position(actual));
        let [dx, dy] = [0, 1].map(|axis| from[axis].abs_diff(to[axis]) as f32);
        Some(Mismatch::Correction { px: dx.hypot(dy) / G::UNITS_PER_PX as f32 })
    }

    /// Takes the server's state after `tick`, and replays the inputs since.
    pub fn replay_from(&mut self, game: &G, tick: Tick, actual: G::State) {
        let Some(index) = self.index_of(tick) else { return };
        self.state = actual;
        self.steps[index].state_after = actual;
        for step in self.steps.range_mut(index + 1..) {
            // The player has already seen this step's effect.
            game.step(&mut self.state, step.input);
            step.state_after = self.state;
        }
    }

    fn index_of(&self, tick: Tick) -> Option<usize> {
        let ticks_ago = usize::try_from(self.tick - tick).ok()?;
        self.steps.len().checked_sub(ticks_ago + 1)
    }
}
