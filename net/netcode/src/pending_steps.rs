//! The steps that a client has run ahead of the server, and their replay when it disagrees.

use std::collections::VecDeque;

use crate::game::{Command, Game, PlayerInput};
use crate::input::WireCommand;
use crate::tick::Tick;

/// Why a prediction was wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mismatch {
    /// The client should have known better.
    Correction { px: f32 },
    /// The server marked an event that no client could foresee.
    Interruption,
}

struct PendingStep<G: Game> {
    command: Command<G::Input>,
    seen_tick: Tick,
    state_after: G::State,
}

pub(crate) struct PendingSteps<G: Game> {
    confirmed_step: Tick,
    confirmed_state: G::State,
    /// Those after the confirmed one, oldest first.
    steps: VecDeque<PendingStep<G>>,
}

impl<G: Game> PendingSteps<G> {
    pub fn new(confirmed_step: Tick, confirmed_state: G::State) -> Self {
        Self { confirmed_step, confirmed_state, steps: VecDeque::new() }
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn newest_step(&self) -> Tick {
        self.confirmed_step + self.steps.len() as i32
    }

    /// After the newest step.
    pub fn state(&self) -> &G::State {
        self.steps.back().map_or(&self.confirmed_state, |step| &step.state_after)
    }

    pub fn push(
        &mut self,
        game: &G,
        command: Command<G::Input>,
        seen_tick: Tick,
    ) -> Option<G::Effect> {
        let mut state_after = *self.state();
        let effect = game.step(&mut state_after, &command);
        self.steps.push_back(PendingStep { command, seen_tick, state_after });
        effect
    }

    /// The steps after `step`, newest first.
    pub fn since(&self, step: Tick) -> impl Iterator<Item = WireCommand> {
        let count = usize::try_from(self.newest_step() - step).unwrap_or(0);
        self.steps.iter().rev().take(count).map(|step| WireCommand {
            input: step.command.input.pack(),
            seen_tick: step.seen_tick,
            view_lag_quarter_ticks: step.command.view_lag_quarter_ticks,
        })
    }

    /// Drops the steps up to `step`, and compares the server's state after it with the prediction.
    pub fn confirm(&mut self, step: Tick, actual: &G::State) -> Option<Mismatch> {
        while step.is_after(self.confirmed_step)
            && let Some(confirmed) = self.steps.pop_front()
        {
            self.confirmed_step = self.confirmed_step + 1;
            self.confirmed_state = confirmed.state_after;
        }
        let predicted = &self.confirmed_state;
        if predicted == actual {
            return None;
        }
        if G::interruptions(predicted) != G::interruptions(actual) {
            return Some(Mismatch::Interruption);
        }
        let from = G::position(predicted);
        let to = G::position(actual);
        let [dx, dy] = [0, 1].map(|axis| from[axis].abs_diff(to[axis]) as f32);
        Some(Mismatch::Correction { px: dx.hypot(dy) / G::UNITS_PER_PX as f32 })
    }

    /// Takes the server's state after the confirmed step, and runs the later ones again.
    pub fn replay_from(&mut self, game: &G, mut state: G::State) {
        self.confirmed_state = state;
        for step in &mut self.steps {
            // The player has already seen this step's effect.
            game.step(&mut state, &step.command);
            step.state_after = state;
        }
    }
}
