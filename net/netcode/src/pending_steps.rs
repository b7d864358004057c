//! The steps that a client has predicted and the server has not confirmed yet. They are run again
//! when the server disagrees with the prediction.

use std::collections::VecDeque;

use crate::game::{Command, Game, PlayerInput};
use crate::input::WireCommand;
use crate::tick::Tick;

/// Why the server's state differs from the client's prediction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mismatch {
    /// A prediction error: the two ends got different results from the same commands.
    Correction {
        /// The distance between the predicted position and the true position.
        px: f32,
    },
    /// The server changed the state in a way that no client could foresee, and marked the change.
    Interruption,
}

struct PendingStep<G: Game> {
    command: Command<G::Input>,
    /// The tick of the snapshot in the command.
    seen_tick: Tick,
    state_after: G::State,
}

pub(crate) struct PendingSteps<G: Game> {
    /// The newest step that the server is known to have run.
    confirmed_step: Tick,
    /// The state after the confirmed step.
    confirmed_state: G::State,
    /// The steps after the confirmed step, oldest first.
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

    /// Returns the predicted state after the newest step.
    pub fn state(&self) -> &G::State {
        self.steps.back().map_or(&self.confirmed_state, |step| &step.state_after)
    }

    /// Predicts one more step, and returns its effect.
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

    /// Lists the commands of the steps after `step`, newest first.
    pub fn commands_after(&self, step: Tick) -> impl Iterator<Item = WireCommand> {
        let count = usize::try_from(self.newest_step() - step).unwrap_or(0);
        self.steps.iter().rev().take(count).map(|step| WireCommand {
            input: step.command.input.pack(),
            seen_tick: step.seen_tick,
            view_lag_quarter_ticks: step.command.view_lag_quarter_ticks,
        })
    }

    /// Drops the steps up to and including `step`, and compares the state that was predicted after
    /// it with the server's `actual` state.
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
        let predicted_position = G::position(predicted);
        let actual_position = G::position(actual);
        let [dx, dy] =
            [0, 1].map(|axis| predicted_position[axis].abs_diff(actual_position[axis]) as f32);
        Some(Mismatch::Correction { px: dx.hypot(dy) / G::UNITS_PER_PX as f32 })
    }

    /// Takes `state` as the state after the confirmed step, and runs the later steps again from it.
    pub fn replay_from(&mut self, game: &G, mut state: G::State) {
        self.confirmed_state = state;
        for step in &mut self.steps {
            // The step's effect is discarded, because the player has already seen it.
            game.step(&mut state, &step.command);
            step.state_after = state;
        }
    }
}
