//! Runs a player's controls ahead of the server, and decides when to wait for it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use crate::bounded::push_bounded;
use crate::clock::{RESYNC_TICKS, SteeredClock};
use crate::delay_estimator::{DelayEstimator, JitterPolicy};
use crate::easing::Easing;
use crate::follower::Follower;
use crate::game::{Command, Game, PlayerInput};
use crate::input::{InputPacket, MAX_COMMANDS_PER_PACKET, MAX_LATE_TICKS};
use crate::pending_steps::{Mismatch, PendingSteps};
use crate::tick::Tick;
use crate::view::View;

/// A late input still counts, but until it comes others are shown a guess.
const INPUT_JITTER: JitterPolicy =
    JitterPolicy { window: 600, late_one_in: 15, max_spread_ticks: 2.2, margin_ticks: 0.05 };
/// The lead beyond the round trip, until the server has reported on the first inputs.
const FIRST_LEAD_TICKS: f64 = 2.0;
/// A slow client's controls count for this many ticks back. Earlier ones are forfeited.
const MAX_CATCH_UP_TICKS: i32 = 6;
/// Reports of arrivals come within the ten seconds that a silent connection lasts.
const REMEMBERED_TICKS: usize = 300;
/// Effects that nobody collects are dropped past this.
const MAX_WAITING_EFFECTS: usize = 64;

/// The player, part of the way through the tick in progress.
pub struct Own<G: Game> {
    pub position_px: [f32; 2],
    /// As it will be when the tick ends.
    pub state: G::State,
    /// What the tick in progress sets off.
    pub effect: Option<G::Effect>,
    /// How much of that tick has passed, from 0 to 1.
    pub progress: f32,
}

/// Its input clock runs ahead of the server's, by just enough for most commands to be in time. It
/// never goes back, and when it jumps forward the ticks between are forfeited, so steering it
/// never moves the player.
pub(crate) struct Predictor<G: Game> {
    /// The last tick that has ended.
    tick: Tick,
    steps: PendingSteps<G>,
    /// The snapshot that the step in progress began with. `None` while waiting for the link.
    step_begun_with: Option<(Tick, Arc<View>)>,
    controls: G::Input,
    /// All that the controls have done during the tick in progress.
    tick_input: G::Input,
    /// Inputs for the steps to come, by step, where another client has already taken them.
    overheard: VecDeque<(Tick, G::Input)>,
    clock: SteeredClock,
    delay: DelayEstimator,
    /// The local time at which each recent tick should have been sent.
    due_times: VecDeque<(Tick, f64)>,
    easing: Easing,
    effects: VecDeque<(Tick, G::Effect)>,
}

impl<G: Game> Predictor<G> {
    pub fn new(follower: &Follower<G>, round_trip: Duration, now: Duration) -> Self {
        let snapshot = follower.newest_snapshot();
        let local = G::in_ticks(now);
        let reading = follower.time_of(snapshot) + G::in_ticks(round_trip) + FIRST_LEAD_TICKS;
        let state = follower.game().state_in(&snapshot.view);
        Self {
            tick: follower.start() + reading as i32,
            steps: PendingSteps::new(snapshot.receipt.confirmed_step(snapshot.tick), state),
            step_begun_with: Some((snapshot.tick, snapshot.view.clone())),
            controls: G::Input::default(),
            tick_input: G::Input::default(),
            overheard: VecDeque::new(),
            clock: SteeredClock::new(local, reading - local),
            delay: DelayEstimator::new(INPUT_JITTER, local, reading - local),
            due_times: VecDeque::new(),
            easing: Easing::OWN,
            effects: VecDeque::new(),
        }
    }

    /// Takes the controls as they are from `now` on. Call `update` first.
    pub fn set_controls(&mut self, follower: &Follower<G>, now: Duration, controls: G::Input) {
        self.controls = controls;
        let tick_input = self.tick_input.followed_by(controls);
        if tick_input != self.tick_input {
            self.without_a_jump(follower, now, |predictor| predictor.tick_input = tick_input);
        }
    }

    pub fn controls(&self) -> G::Input {
        self.controls
    }

    /// Takes the steps in another client's packet in place of controls.
    pub fn overhear(&mut self, packet: &InputPacket) {
        for (step, command) in packet.steps() {
            if self.overheard.back().is_none_or(|(newest, _)| step.is_after(*newest)) {
                let input = G::Input::unpack(command.input);
                push_bounded(&mut self.overheard, REMEMBERED_TICKS, (step, input));
            }
        }
        self.take_overheard();
    }

    fn take_overheard(&mut self) {
        let step_in_progress = self.steps.newest_step() + 1;
        let is_due = |(step, _): &mut (Tick, _)| !step.is_after(step_in_progress);
        while let Some((_, input)) = self.overheard.pop_front_if(is_due) {
            self.controls = input;
            self.tick_input = input;
        }
    }

    /// Runs the ticks that have ended by `now`, and gives how many.
    pub fn update(&mut self, follower: &Follower<G>, now: Duration) -> u32 {
        let due = follower.start() + self.own_ticks(now).floor() as i32;
        let ticks = (due - self.tick).clamp(0, MAX_CATCH_UP_TICKS);
        if ticks > 0 {
            self.tick = due - ticks;
            let lag_ticks = self.own_ticks(now) - follower.shown_ticks(now);
            (0..ticks).for_each(|_| self.end_tick(follower, lag_ticks));
        }
        ticks.cast_unsigned()
    }

    fn end_tick(&mut self, follower: &Follower<G>, lag_ticks: f64) {
        self.tick = self.tick + 1;
        let due_at = self.clock.time_of(f64::from(self.tick - follower.start()));
        push_bounded(&mut self.due_times, REMEMBERED_TICKS, (self.tick, due_at));
        let input = std::mem::replace(&mut self.tick_input, self.controls);
        if let Some((seen_tick, seen)) = self.step_begun_with.take() {
            let view_lag_quarter_ticks = (lag_ticks * 4.0).round() as u8;
            let command = Command { input, seen, view_lag_quarter_ticks };
            if let Some(effect) = self.steps.push(follower.game(), command, seen_tick) {
                push_bounded(&mut self.effects, MAX_WAITING_EFFECTS, (self.tick, effect));
            }
        }

        self.take_overheard();
        // Lateness counts from the usual delay, which is what lies between the two clocks.
        let usual_ticks = (lag_ticks + follower.extrapolation_ticks()).ceil();
        let window_steps = (MAX_LATE_TICKS as usize).saturating_add(usual_ticks as usize);
        let newest = follower.newest_snapshot();
        let must_wait = self.steps.len() >= window_steps.min(MAX_COMMANDS_PER_PACKET)
            || self.forfeited() < newest.receipt.forfeited_ticks;
        self.step_begun_with = (!must_wait).then(|| (newest.tick, newest.view.clone()));
    }

    /// Takes in the follower's newest snapshot. Gives how the prediction was wrong, and how far
    /// that shifted the player. With `keeps_errors`, only an interruption is put right.
    pub fn reconcile(
        &mut self,
        follower: &Follower<G>,
        now: Duration,
        keeps_errors: bool,
    ) -> (Option<Mismatch>, f32) {
        self.steer_clock(follower, G::in_ticks(now));
        let game = follower.game();
        let snapshot = follower.newest_snapshot();
        let before = *self.steps.state();
        let actual = game.state_in(&snapshot.view);
        let mismatch = self.steps.confirm(snapshot.receipt.confirmed_step(snapshot.tick), &actual);
        // Without interruptions a fight would hold the player for ever, so those always apply.
        if mismatch.is_none_or(|mismatch| keeps_errors && mismatch != Mismatch::Interruption) {
            return (mismatch, 0.0);
        }
        let shift_px = self.without_a_jump(follower, now, |it| it.steps.replay_from(game, actual));
        if G::is_respawn(&before, &actual) {
            self.easing = Easing::OWN;
            return (mismatch, 0.0);
        }
        (mismatch, shift_px)
    }

    /// The sample is the link's delay, not the buffer's depth, so it does not depend on how we
    /// have steered since, and the clock cannot oscillate.
    fn steer_clock(&mut self, follower: &Follower<G>, local: f64) {
        let snapshot = follower.newest_snapshot();
        let Some(arrival) = snapshot.receipt.tightest_arrival else { return };
        let index = self.due_times.partition_point(|&(tick, _)| arrival.tick.is_after(tick));
        let Some(&(_, due_at)) = self.due_times.get(index) else { return };
        let arrived_at = follower.time_of(snapshot) - f64::from(arrival.ticks_ago);
        self.clock.steer(local, self.delay.record(local, arrived_at - due_at));
        if self.clock.error() > RESYNC_TICKS || self.delay.is_on_new_route() {
            // Rounds up, since inputs would stay late while a remainder was steered out.
            let whole_ticks = self.clock.error().ceil().max(0.0);
            self.clock.jump(whole_ticks);
            self.tick = self.tick + whole_ticks as i32;
        }
    }

    /// Every command that the server is not known to have.
    pub fn packet(&self, follower: &Follower<G>, wants_full_snapshots: bool) -> InputPacket {
        let newest = follower.newest_snapshot();
        InputPacket {
            tick: self.tick,
            forfeited_ticks: self.forfeited(),
            commands: self.steps.since(newest.receipt.received_step(newest.tick)).collect(),
            acked_snapshot: newest.tick,
            wants_full_snapshots,
        }
    }

    pub fn poll_effect(&mut self) -> Option<(Tick, G::Effect)> {
        self.effects.pop_front()
    }

    /// When the tick in progress ends.
    pub fn next_wake(&self, follower: &Follower<G>) -> Duration {
        let local = self.clock.time_of(f64::from(self.tick + 1 - follower.start()));
        // A moment late, so that rounding cannot wake us just before the tick.
        G::in_time(local) + Duration::from_micros(1)
    }

    pub fn predicted(&self) -> (Tick, &G::State) {
        (self.tick, self.steps.state())
    }

    /// How far ahead of local time the input clock is steering to be.
    pub fn target_offset(&self) -> f64 {
        self.clock.target_offset()
    }

    pub fn is_held(&self) -> bool {
        self.step_begun_with.is_none()
    }

    /// The player's own time, in ticks since the start.
    pub fn own_ticks(&self, now: Duration) -> f64 {
        self.clock.reading(G::in_ticks(now))
    }

    pub fn own(&self, follower: &Follower<G>, now: Duration) -> Own<G> {
        let own = self.own_before_easing(follower, now);
        Own { position_px: self.easing.apply(G::in_ticks(now), own.position_px), ..own }
    }

    /// Runs the step in progress on a copy, so that a press shows before its tick ends.
    fn own_before_easing(&self, follower: &Follower<G>, now: Duration) -> Own<G> {
        let mut state = *self.steps.state();
        let from_px = G::in_px(G::position(&state));
        let effect = self.step_begun_with.as_ref().and_then(|(_, seen)| {
            let command =
                Command { input: self.tick_input, seen: seen.clone(), view_lag_quarter_ticks: 0 };
            follower.game().step(&mut state, &command)
        });
        let to_px = G::in_px(G::position(&state));
        let ended = f64::from(self.tick - follower.start());
        let progress = (self.own_ticks(now) - ended).clamp(0.0, 1.0) as f32;
        let position_px =
            [0, 1].map(|axis| from_px[axis] + (to_px[axis] - from_px[axis]) * progress);
        Own { position_px, state, effect, progress }
    }

    /// Gives the size of the jump that it hides.
    fn without_a_jump(
        &mut self,
        follower: &Follower<G>,
        now: Duration,
        change: impl FnOnce(&mut Self),
    ) -> f32 {
        let from_px = self.own_before_easing(follower, now).position_px;
        change(self);
        let to_px = self.own_before_easing(follower, now).position_px;
        self.easing.absorb_jump(G::in_ticks(now), from_px, to_px)
    }

    fn forfeited(&self) -> i32 {
        self.tick - self.steps.newest_step()
    }
}
