//! A player's steps, which may arrive late, and the position that others are shown meanwhile.
//!
//! Each tick is settled once, in order, by a step or by being forfeited. Only settled steps touch
//! monsters, pickups and portals. Until a late step arrives, other players see and shoot at an
//! extrapolated position, called the guess.

use crate::geometry::Vec2;
use crate::input::Input;
use crate::movement::Body;
use crate::units::px;

/// The most ticks that can wait for their steps.
pub const MAX_LATE_TICKS: u32 = 36;
/// A guess keeps the last heading for this long, and then stands still.
const GUESS_TICKS: u32 = 12;
/// A guess sprints for only this long. The player may have turned, and then a walk makes a smaller
/// error.
const GUESS_SPRINT_TICKS: u32 = 2;
/// After this many ticks without a step, others are told that the player's link has stalled.
const STALLED_TICKS: u32 = 8;
/// The shown position is corrected by at most this much in each tick.
const CATCH_UP_SUBPIXELS: i32 = px(40);

/// What settles one tick of one player. `Seen` is what the player's client knew of the things that
/// affect their movement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepOf<Seen> {
    /// An input arrived. Without `seen`, the step is run against the present, as for a bot inside
    /// the server.
    Taken { input: Input, seen: Option<Seen> },
    /// No input arrived in time, so the body stays where it is.
    Forfeited,
}

impl<Seen> From<Input> for StepOf<Seen> {
    fn from(input: Input) -> Self {
        Self::Taken { input, seen: None }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timeline {
    late_ticks: u32,
    last_input: Input,
    /// Whether the last settled tick was forfeited.
    is_resting: bool,
    /// Ticks since a step last arrived.
    silent_ticks: u32,
    is_stalled: bool,
    /// The offset from the real body to the position that others are shown.
    shown_offset: Vec2,
    /// The velocity that others are shown, if it differs from the body's.
    shown_velocity: Option<Vec2>,
}

impl Timeline {
    /// Ticks that have passed and are not settled.
    pub fn late_ticks(&self) -> u32 {
        self.late_ticks
    }

    /// True from a quarter of a second into a stall until the shown body has caught up again.
    pub fn is_stalled(&self) -> bool {
        self.is_stalled
    }

    /// The input of the last step.
    pub fn last_input(&self) -> Input {
        self.last_input
    }

    /// Advances the clock by one tick, and returns each of `steps` with how many ticks late it is.
    /// Steps that would run ahead of the clock are dropped.
    pub fn admit<'a, Seen>(
        &mut self,
        steps: &'a [StepOf<Seen>],
    ) -> impl Iterator<Item = (u32, &'a StepOf<Seen>)> + use<'a, Seen> {
        let owed_ticks = self.late_ticks + 1;
        let steps = &steps[..steps.len().min(owed_ticks as usize)];
        self.late_ticks = (owed_ticks - steps.len() as u32).min(MAX_LATE_TICKS);
        self.silent_ticks = self.silent_ticks.saturating_add(1);
        for step in steps {
            self.is_resting = matches!(step, StepOf::Forfeited);
            if let StepOf::Taken { input, .. } = step {
                self.last_input = *input;
                self.silent_ticks = 0;
            }
        }
        (0..owed_ticks).rev().zip(steps)
    }

    /// The inputs with which to extrapolate over the late steps. They press no buttons.
    pub fn guessed_inputs(&self) -> impl Iterator<Item = Input> + use<> {
        let last = Input { primary_held: false, ..self.last_input };
        (0..self.late_ticks).map(move |tick| match tick {
            ..GUESS_SPRINT_TICKS => last,
            GUESS_SPRINT_TICKS..GUESS_TICKS => Input { sprint: false, ..last },
            GUESS_TICKS.. => last.released(),
        })
    }

    /// Moves the shown position from `was_at` toward `guess`, which is `body` after the guessed
    /// inputs.
    pub fn show(&mut self, was_at: Vec2, body: &Body, guess: &Body) {
        let pace =
            if self.is_resting && self.late_ticks == 0 { Vec2::ZERO } else { guess.velocity };
        let error = guess.position - (was_at + pace);
        let is_far = !error.is_shorter_than(CATCH_UP_SUBPIXELS + 1);
        let velocity =
            pace + if is_far { error.scaled(CATCH_UP_SUBPIXELS, error.length()) } else { error };
        let is_catching_up = self.is_stalled && is_far;
        self.is_stalled = self.silent_ticks >= STALLED_TICKS || is_catching_up;
        self.shown_offset = was_at + velocity - body.position;
        self.shown_velocity = (velocity != body.velocity).then_some(velocity);
    }

    /// The body as others are shown it.
    pub fn shown(&self, body: Body) -> Body {
        let velocity = self.shown_velocity.unwrap_or(body.velocity);
        Body { position: body.position + self.shown_offset, velocity, ..body }
    }

    /// Forgets the last input but for its aim. Call it for a new connection, which counts its
    /// presses from zero.
    pub fn forget_input(&mut self) {
        self.last_input = Input { aim: self.last_input.aim, ..Input::default() };
    }

    /// Drops the extrapolation. Call it after a body is teleported.
    pub fn forget_shown(&mut self) {
        self.shown_offset = Vec2::ZERO;
        self.shown_velocity = None;
        self.last_input = self.last_input.released();
    }
}
