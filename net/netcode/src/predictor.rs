//! Client-side prediction: runs the player's controls ahead of the server, reconciles the result
//! with each snapshot, and pauses the player when the link has stalled for too long.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use crate::bounded_queue::push_bounded;
use crate::delay_estimator::{DelayEstimator, JitterPolicy};
use crate::easing::Easing;
use crate::follower::Follower;
use crate::game::{Command, Game, PlayerInput};
use crate::input::{InputPacket, MAX_COMMANDS_PER_PACKET, MAX_LATE_TICKS};
use crate::pending_steps::{Mismatch, PendingSteps};
use crate::snapshot::Snapshot;
use crate::steered_clock::{RESYNC_TICKS, SteeredClock};
use crate::tick::Tick;
use crate::view::View;

/// The input's jitter buffer is short, because a late command still counts. It only makes other
/// players see a guess until it arrives.
const INPUT_JITTER: JitterPolicy = JitterPolicy {
    window_samples: 600,
    late_one_in: 15,
    max_spread_ticks: 2.2,
    margin_ticks: 0.05,
};
/// How far the input clock leads beyond the round trip, until the server has reported on the first
/// commands.
const FIRST_LEAD_TICKS: f64 = 2.0;
/// A client that was not updated in time runs at most this many of the missed ticks, and forfeits
/// the earlier ticks.
const MAX_CATCH_UP_TICKS: i32 = 6;
/// How many send times are kept. The report of an arrival comes within the ten seconds for which a
/// silent connection stays open.
const REMEMBERED_TICKS: usize = 300;
/// The most effects that wait to be polled. Beyond this, the oldest are dropped.
const MAX_WAITING_EFFECTS: usize = 64;

/// The player's own body as it should be drawn, part of the way through the tick in progress.
pub struct Own<G: Game> {
    /// Where to draw the player.
    pub position_px: [f32; 2],
    /// The state that the player will have when the tick ends, if the controls stay as they are.
    pub state: G::State,
    /// The effect that the tick in progress will have.
    pub effect: Option<G::Effect>,
    /// How much of the tick in progress has passed, from 0 to 1.
    pub progress: f32,
}

/// The newest snapshot at the moment when a step began.
struct SeenSnapshot {
    tick: Tick,
    view: Arc<View>,
}

impl SeenSnapshot {
    fn of(snapshot: &Snapshot) -> Self {
        Self { tick: snapshot.tick, view: snapshot.view.clone() }
    }
}

/// When the packet of one tick was due to be sent.
struct SendTime {
    tick: Tick,
    local_ticks: f64,
}

/// What a snapshot did to the prediction.
pub(crate) struct Reconciliation {
    pub mismatch: Option<Mismatch>,
    /// How far the player's position moved, before easing.
    pub shift_px: f32,
}

/// The predictor's *input clock* runs ahead of the server, by just enough for most commands to
/// arrive in time. The clock never goes back. When it jumps forward, the skipped ticks are
/// forfeited, so steering the clock never moves the player.
pub(crate) struct Predictor<G: Game> {
    /// The newest tick that has ended on the input clock.
    tick: Tick,
    steps: PendingSteps<G>,
    /// The snapshot that the step in progress began with, or `None` while the player waits for the
    /// link.
    step_begun_with: Option<SeenSnapshot>,
    /// The controls as they are now.
    controls: G::Input,
    /// All the states that the controls have had during the tick in progress, merged into one
    /// input.
    tick_input: G::Input,
    /// The input clock.
    clock: SteeredClock,
    delay_estimator: DelayEstimator,
    /// The send times of the recent ticks, oldest first.
    send_times: VecDeque<SendTime>,
    easing: Easing,
    /// The effects that have not been polled yet, each with the tick of its step.
    effects: VecDeque<(Tick, G::Effect)>,
}

impl<G: Game> Predictor<G> {
    pub fn new(follower: &Follower<G>, round_trip: Duration, now: Duration) -> Self {
        let snapshot = follower.newest_snapshot();
        let local_ticks = G::in_ticks(now);
        let reading =
            follower.ticks_since_start(snapshot) + G::in_ticks(round_trip) + FIRST_LEAD_TICKS;
        let state = follower.game().state_in(&snapshot.view);
        Self {
            tick: follower.start() + reading as i32,
            steps: PendingSteps::new(snapshot.receipt.confirmed_step(snapshot.tick), state),
            step_begun_with: Some(SeenSnapshot::of(snapshot)),
            controls: G::Input::default(),
            tick_input: G::Input::default(),
            clock: SteeredClock::new(local_ticks, reading - local_ticks),
            delay_estimator: DelayEstimator::new(INPUT_JITTER, local_ticks, reading - local_ticks),
            send_times: VecDeque::new(),
            easing: Easing::OWN,
            effects: VecDeque::new(),
        }
    }

    /// Takes the controls as they are from `now` on. Call `update` first.
    pub fn set_controls(&mut self, follower: &Follower<G>, now: Duration, controls: G::Input) {
        self.controls = controls;
        let tick_input = self.tick_input.followed_by(controls);
        if tick_input != self.tick_input {
            self.change_with_easing(follower, now, |predictor| predictor.tick_input = tick_input);
        }
    }

    pub fn controls(&self) -> G::Input {
        self.controls
    }

    /// Runs the ticks that have ended by `now`, and returns how many it ran.
    pub fn update(&mut self, follower: &Follower<G>, now: Duration) -> u32 {
        let due = follower.start() + self.own_ticks(now).floor() as i32;
        let ticks = (due - self.tick).clamp(0, MAX_CATCH_UP_TICKS);
        if ticks > 0 {
            // Any ticks before these pass without a step, and so are forfeited.
            self.tick = due - ticks;
            let lag_ticks = self.own_ticks(now) - follower.shown_ticks(now);
            for _ in 0..ticks {
                self.end_tick(follower, lag_ticks);
            }
        }
        ticks.cast_unsigned()
    }

    /// Turns the tick in progress into a command, and predicts its step. `lag_ticks` is how far the
    /// view clock is behind the input clock.
    fn end_tick(&mut self, follower: &Follower<G>, lag_ticks: f64) {
        self.tick = self.tick + 1;
        let due_at = self.clock.time_of(f64::from(self.tick - follower.start()));
        let send_time = SendTime { tick: self.tick, local_ticks: due_at };
        push_bounded(&mut self.send_times, REMEMBERED_TICKS, send_time);
        let input = std::mem::replace(&mut self.tick_input, self.controls);
        if let Some(SeenSnapshot { tick: seen_tick, view: seen }) = self.step_begun_with.take() {
            let view_lag_quarter_ticks = (lag_ticks * 4.0).round() as u8;
            let command = Command { input, seen, view_lag_quarter_ticks };
            if let Some(effect) = self.steps.push(follower.game(), command, seen_tick) {
                push_bounded(&mut self.effects, MAX_WAITING_EFFECTS, (self.tick, effect));
            }
        }

        self.begin_step(follower, lag_ticks);
    }

    /// Begins the next step, unless the player has to wait for the link.
    fn begin_step(&mut self, follower: &Follower<G>, lag_ticks: f64) {
        // On a healthy link, the unconfirmed steps fill the time between the two clocks. The server
        // accepts `MAX_LATE_TICKS` of lateness on top of that.
        let usual_steps = (lag_ticks + follower.extrapolation_ticks()).ceil() as usize;
        let max_unconfirmed_steps =
            (MAX_LATE_TICKS as usize).saturating_add(usual_steps).min(MAX_COMMANDS_PER_PACKET);
        let newest = follower.newest_snapshot();
        // If the server has forfeited more ticks than the client, the client has to catch up.
        let must_wait = self.steps.len() >= max_unconfirmed_steps
            || self.forfeited_ticks() < newest.receipt.forfeited_ticks;
        self.step_begun_with = if must_wait { None } else { Some(SeenSnapshot::of(newest)) };
    }

    /// Compares the prediction with the follower's newest snapshot, and replays the pending steps
    /// if they differ. Without `corrects_errors`, only an interruption causes a replay.
    pub fn reconcile(
        &mut self,
        follower: &Follower<G>,
        now: Duration,
        corrects_errors: bool,
    ) -> Reconciliation {
        self.steer_clock(follower, G::in_ticks(now));
        let game = follower.game();
        let snapshot = follower.newest_snapshot();
        let before = *self.steps.state();
        let actual = game.state_in(&snapshot.view);
        let mismatch = self.steps.confirm(snapshot.receipt.confirmed_step(snapshot.tick), &actual);
        let must_replay = match mismatch {
            None => false,
            Some(Mismatch::Correction { .. }) => corrects_errors,
            // An interruption always applies, or a player whom the game has stopped could never be
            // released again.
            Some(Mismatch::Interruption) => true,
        };
        if !must_replay {
            return Reconciliation { mismatch, shift_px: 0.0 };
        }
        let shift_px = self.change_with_easing(follower, now, |predictor| {
            predictor.steps.replay_from(game, actual)
        });
        if G::is_respawn(&before, &actual) {
            self.easing = Easing::OWN;
            return Reconciliation { mismatch, shift_px: 0.0 };
        }
        Reconciliation { mismatch, shift_px }
    }

    /// Steers the input clock by the server's report of when a packet arrived.
    ///
    /// The sample is the link's delay, and not the depth of the server's buffer. It therefore does
    /// not depend on how the clock has been steered since, and the clock cannot oscillate.
    fn steer_clock(&mut self, follower: &Follower<G>, local_ticks: f64) {
        let snapshot = follower.newest_snapshot();
        let Some(arrival) = snapshot.receipt.tightest_arrival else { return };
        let index = self.send_times.partition_point(|sent| arrival.tick.is_after(sent.tick));
        let Some(sent) = self.send_times.get(index) else { return };
        let arrived_at = follower.ticks_since_start(snapshot) - f64::from(arrival.ticks_ago);
        let target_offset = self.delay_estimator.record(local_ticks, arrived_at - sent.local_ticks);
        self.clock.steer(local_ticks, target_offset);
        if self.clock.error() > RESYNC_TICKS || self.delay_estimator.is_on_new_route() {
            // The jump is rounded up, or commands would stay late while the rest was slewed away.
            let whole_ticks = self.clock.error().ceil().max(0.0);
            self.clock.jump(whole_ticks);
            self.tick = self.tick + whole_ticks as i32;
        }
    }

    /// Returns a packet with every command that the server is not known to have.
    pub fn packet(&self, follower: &Follower<G>, wants_full_snapshots: bool) -> InputPacket {
        let newest = follower.newest_snapshot();
        InputPacket {
            tick: self.tick,
            forfeited_ticks: self.forfeited_ticks(),
            commands: self
                .steps
                .commands_after(newest.receipt.received_step(newest.tick))
                .collect(),
            acked_snapshot: newest.tick,
            wants_full_snapshots,
        }
    }

    pub fn poll_effect(&mut self) -> Option<(Tick, G::Effect)> {
        self.effects.pop_front()
    }

    /// Returns when the tick in progress ends.
    pub fn next_wake(&self, follower: &Follower<G>) -> Duration {
        let local_ticks = self.clock.time_of(f64::from(self.tick + 1 - follower.start()));
        // The extra microsecond keeps rounding from waking the caller just before the tick ends.
        G::in_time(local_ticks) + Duration::from_micros(1)
    }

    /// Returns the newest tick that has ended, and the predicted state after it.
    pub fn predicted(&self) -> (Tick, &G::State) {
        (self.tick, self.steps.state())
    }

    /// Returns the offset from local time that the input clock is slewing toward, in ticks.
    pub fn target_offset(&self) -> f64 {
        self.clock.target_offset()
    }

    /// Returns whether the player is standing still to wait for the link.
    pub fn is_held(&self) -> bool {
        self.step_begun_with.is_none()
    }

    /// Reads the input clock, in ticks since the start.
    pub fn own_ticks(&self, now: Duration) -> f64 {
        self.clock.reading(G::in_ticks(now))
    }

    pub fn own(&self, follower: &Follower<G>, now: Duration) -> Own<G> {
        let own = self.own_before_easing(follower, now);
        Own { position_px: self.easing.apply(G::in_ticks(now), own.position_px), ..own }
    }

    /// Runs the step in progress on a copy of the state, so that a key press shows before its tick
    /// has ended.
    fn own_before_easing(&self, follower: &Follower<G>, now: Duration) -> Own<G> {
        let mut state = *self.steps.state();
        let from_px = G::in_px(G::position(&state));
        let effect = self.step_begun_with.as_ref().and_then(|seen| {
            let command = Command {
                input: self.tick_input,
                seen: seen.view.clone(),
                view_lag_quarter_ticks: 0,
            };
            follower.game().step(&mut state, &command)
        });
        let to_px = G::in_px(G::position(&state));
        let tick_began_at = f64::from(self.tick - follower.start());
        let progress = (self.own_ticks(now) - tick_began_at).clamp(0.0, 1.0) as f32;
        let position_px =
            [0, 1].map(|axis| from_px[axis] + (to_px[axis] - from_px[axis]) * progress);
        Own { position_px, state, effect, progress }
    }

    /// Applies a change that may move the player, and lets easing hide the jump. Returns the length
    /// of the jump in pixels.
    fn change_with_easing(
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

    /// Returns how many ticks have ended without a step.
    fn forfeited_ticks(&self) -> i32 {
        self.tick - self.steps.newest_step()
    }
}
