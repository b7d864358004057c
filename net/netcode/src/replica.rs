//! The client's end of its netcode: controls and snapshots in, inputs and a picture out.
//!
//! It keeps two clocks. The input clock runs ahead of the server, by just enough for inputs to
//! arrive in time. The view clock runs behind, by just enough to have a snapshot to move toward.

use std::collections::VecDeque;
use std::time::Duration;

use crate::bits::Malformed;
use crate::clock::SteeredClock;
use crate::delay::{Caution, DelayEstimate, push_bounded};
use crate::easing::Easing;
use crate::game::{Game, Input};
use crate::input::{InputPacket, MAX_INPUTS_PER_PACKET, Receipt};
use crate::interpolation::Moment;
use crate::pacer::Pacer;
use crate::prediction::{Mismatch, Predictor};
use crate::reading::{FRAMES_PER_S, Reading};
use crate::snapshot::{Decoder, Snapshot};
use crate::tick::Tick;
use crate::view::View;

/// A late input costs a correction, while an early one costs the player nothing they can see.
const INPUT_CAUTION: Caution = Caution { window: 600, late_one_in: 300, margin_ticks: 0.5 };
/// A late snapshot costs a frame of extrapolation, while waiting makes everything older.
const VIEW_CAUTION: Caution = Caution { window: 300, late_one_in: 150, margin_ticks: 0.25 };
/// The lead beyond the round trip, until the server has reported on the first inputs.
const FIRST_LEAD_TICKS: f64 = 2.5;
/// A slow client's controls count for this many ticks back. Earlier ones passed without input.
const MAX_CATCH_UP_TICKS: i32 = 6;
/// Effects that nobody collects are dropped past this.
const MAX_WAITING_EFFECTS: usize = 64;

/// Parts of the netcode that a tester can turn off, to see what each is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switches {
    pub prediction: bool,
    pub reconciliation: bool,
    pub interpolation: bool,
    pub delta_coding: bool,
}

impl Default for Switches {
    fn default() -> Self {
        Self { prediction: true, reconciliation: true, interpolation: true, delta_coding: true }
    }
}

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

pub struct Replica<G: Game> {
    game: G,
    pub switches: Switches,
    /// The tick at which both clocks read zero.
    start: Tick,
    decoder: Decoder,
    /// The newest snapshot's tick, receipt and time of arrival.
    newest: (Tick, Receipt, Duration),
    joined_at: Duration,
    predictor: Predictor<G>,
    easing: Easing,
    input_clock: SteeredClock,
    input_delay: DelayEstimate,
    view_clock: SteeredClock,
    view_delay: DelayEstimate,
    controls: G::Input,
    /// All that the controls have done during the tick in progress.
    tick_input: G::Input,
    pacer: Pacer,
    send_due: bool,
    effects: VecDeque<(Tick, G::Effect)>,
}

impl<G: Game> Replica<G> {
    /// Starts from the first snapshot after `start`. A stray from an earlier round gives `None`.
    pub fn join(
        game: G,
        start: Tick,
        round_trip: Duration,
        now: Duration,
        datagram: &[u8],
    ) -> Result<Option<Self>, Malformed> {
        let mut decoder = Decoder::new(start);
        let Some(&Snapshot { tick, receipt, ref view, .. }) = decoder.decode(datagram)? else {
            return Ok(None);
        };
        let predictor = Predictor::new(tick, game.state_in(view));
        let (local, server) = (in_ticks::<G>(now), f64::from(tick - start));
        let mut replica = Self {
            game,
            switches: Switches::default(),
            start,
            decoder,
            newest: (tick, receipt, now),
            joined_at: now,
            predictor,
            easing: Easing::default(),
            input_clock: SteeredClock::new(local, 0.0),
            input_delay: DelayEstimate::new(INPUT_CAUTION),
            view_clock: SteeredClock::new(local, server - local - 1.0 - VIEW_CAUTION.margin_ticks),
            view_delay: DelayEstimate::new(VIEW_CAUTION),
            controls: G::Input::default(),
            tick_input: G::Input::default(),
            pacer: Pacer::new(round_trip),
            send_due: false,
            effects: VecDeque::new(),
        };
        replica.restart_input_clock(local, tick);
        Ok(Some(replica))
    }

    pub fn set_round_trip(&mut self, round_trip: Duration) {
        self.pacer.set_round_trip(round_trip);
    }

    /// Takes the controls as they are from `now` on.
    pub fn set_controls(&mut self, now: Duration, controls: G::Input) {
        self.update(now);
        self.controls = controls;
        let tick_input = self.tick_input.followed_by(controls);
        if tick_input != self.tick_input {
            self.without_a_jump(now, |replica| replica.tick_input = tick_input);
        }
    }

    /// Runs the ticks that have ended by `now`.
    pub fn update(&mut self, now: Duration) {
        let due = self.start + self.input_clock.reading(in_ticks::<G>(now)).floor() as i32;
        self.predictor.sleep_until(&self.game, due - MAX_CATCH_UP_TICKS);
        while due.is_after(self.predictor.tick()) {
            let tick = self.predictor.tick() + 1;
            let due_at = self.input_clock.time_of(f64::from(tick - self.start));
            let input = std::mem::replace(&mut self.tick_input, self.controls);
            if let Some(effect) = self.predictor.step(&self.game, Some((input, due_at))) {
                push_bounded(&mut self.effects, MAX_WAITING_EFFECTS, (tick, effect));
            }
            self.send_due |= self.pacer.tick();
        }
    }

    /// When the tick in progress ends.
    pub fn next_wake(&self) -> Duration {
        let local = self.input_clock.time_of(f64::from(self.predictor.tick() + 1 - self.start));
        // A moment late, so that rounding cannot wake us just before the tick.
        from_ticks::<G>(local) + Duration::from_micros(1)
    }

    /// The datagram to send, if one is due: every input that the server has not acknowledged.
    pub fn poll_datagram(&mut self) -> Option<Vec<u8>> {
        if !std::mem::take(&mut self.send_due) {
            return None;
        }
        let (snapshot, receipt, _) = self.newest;
        let newest = self.predictor.tick();
        let unsettled = (newest - receipt.newest).min(newest - snapshot);
        let count = unsettled.clamp(1, MAX_INPUTS_PER_PACKET as i32) as usize;
        let inputs = self.predictor.latest(count).map(|step| step.input.pack()).collect();
        let acked_snapshot = self.switches.delta_coding.then_some(snapshot);
        Some(InputPacket { newest, inputs, acked_snapshot }.encode())
    }

    /// An effect of a tick that has ended, with that tick.
    pub fn poll_effect(&mut self) -> Option<(Tick, G::Effect)> {
        self.effects.pop_front()
    }

    /// Takes a snapshot. One that is a repeat or out of date gives no reading.
    pub fn receive(
        &mut self,
        now: Duration,
        datagram: &[u8],
    ) -> Result<Option<Reading>, Malformed> {
        self.update(now);
        let Some(&Snapshot { tick, receipt, ref view, bits }) = self.decoder.decode(datagram)?
        else {
            return Ok(None);
        };
        let actual = self.game.state_in(view);
        let (last_tick, last_receipt, last_at) =
            std::mem::replace(&mut self.newest, (tick, receipt, now));
        if receipt.newest != last_receipt.newest {
            self.pacer.note_delivery();
        }

        // This snapshot was needed from the moment that the view reached the one before.
        let (local, last_server) = (in_ticks::<G>(now), f64::from(last_tick - self.start));
        let starved_from =
            from_ticks::<G>(self.view_clock.time_of(last_server)).clamp(last_at, now);
        self.view_clock.steer(local, -self.view_delay.record(local - last_server));
        let drawn_at = from_ticks::<G>(self.view_clock.time_of(f64::from(tick - self.start)));

        let mismatch = self.without_a_jump(now, |replica| {
            replica.steer_input_clock(local, tick, receipt);
            replica.update(now);
            replica.reconcile(tick, actual)
        });
        Ok(Some(Reading {
            at: now,
            in_round: now - self.joined_at,
            gap: now - last_at,
            ticks: (tick - last_tick).cast_unsigned(),
            bytes: datagram.len() as u32,
            bits,
            round_trip: self.pacer.round_trip(),
            view_delay: drawn_at.saturating_sub(now),
            buffer_depth_ticks: receipt.newest - tick,
            late_inputs: receipt.late_inputs.wrapping_sub(last_receipt.late_inputs),
            frames: frames_between(last_at, now),
            starved_frames: frames_between(starved_from, now),
            mismatch,
        }))
    }

    /// The newest snapshot, and its tick.
    pub fn newest(&self) -> (Tick, &View) {
        let snapshot = self.decoder.history().back().expect("joining took a snapshot");
        (snapshot.tick, &snapshot.view)
    }

    /// The last tick predicted, and the state after it.
    pub fn predicted(&self) -> (Tick, &G::State) {
        (self.predictor.tick(), self.predictor.state())
    }

    /// The player as they should be drawn at `now`. Call `update` first.
    pub fn own(&self, now: Duration) -> Own<G> {
        if !self.switches.prediction {
            let state = self.game.state_in(self.newest().1);
            return Own {
                position_px: position_px::<G>(&state),
                state,
                effect: None,
                progress: 0.0,
            };
        }
        let local = in_ticks::<G>(now);
        let mut own = self.predicted_own(local);
        let offset_px = self.easing.offset_px(local);
        own.position_px = [0, 1].map(|axis| own.position_px[axis] + offset_px[axis]);
        own
    }

    /// Everything else as it should be drawn at `now`.
    pub fn others(&self, now: Duration) -> Moment<'_> {
        let shown = self.shown_ticks(now);
        let history = self.decoder.history();
        let time_of = |snapshot: &Snapshot| f64::from(snapshot.tick - self.start);
        let index =
            history.partition_point(|snapshot| time_of(snapshot) <= shown).saturating_sub(1);
        let (earlier, later) = (&history[index], history.get(index + 1));
        Moment {
            earlier: &earlier.view,
            ticks_since_earlier: (shown - time_of(earlier)).max(0.0) as f32,
            later: later.map(|later| (&later.view, (later.tick - earlier.tick) as f32)),
        }
    }

    /// How far behind the player's own time the others are drawn.
    pub fn view_lag_ticks(&self, now: Duration) -> f32 {
        (self.input_clock.reading(in_ticks::<G>(now)) - self.shown_ticks(now)) as f32
    }

    fn shown_ticks(&self, now: Duration) -> f64 {
        if self.switches.interpolation {
            self.view_clock.reading(in_ticks::<G>(now))
        } else {
            f64::from(self.newest.0 - self.start)
        }
    }

    /// Runs the tick in progress on a copy, so that a press shows before that tick ends.
    fn predicted_own(&self, local: f64) -> Own<G> {
        let mut state = *self.predictor.state();
        let from_px = position_px::<G>(&state);
        let effect = self.game.step(&mut state, self.tick_input);
        let to_px = position_px::<G>(&state);
        let ended = f64::from(self.predictor.tick() - self.start);
        let progress = (self.input_clock.reading(local) - ended).clamp(0.0, 1.0) as f32;
        let position_px =
            [0, 1].map(|axis| from_px[axis] + (to_px[axis] - from_px[axis]) * progress);
        Own { position_px, state, effect, progress }
    }

    fn without_a_jump<T>(&mut self, now: Duration, change: impl FnOnce(&mut Self) -> T) -> T {
        let local = in_ticks::<G>(now);
        let from_px = self.predicted_own(local).position_px;
        let result = change(self);
        self.easing.absorb_jump(local, from_px, self.predicted_own(local).position_px);
        result
    }

    fn steer_input_clock(&mut self, local: f64, snapshot: Tick, receipt: Receipt) {
        if !self.predictor.tick().is_after(snapshot) && receipt.closest_call.is_none() {
            return self.restart_input_clock(local, snapshot);
        }
        // The sample is the link's delay, not the buffer's depth, so it does not depend on how
        // we have steered since, and the clock cannot oscillate.
        if let Some(arrival) = receipt.closest_call
            && let Some(due_at) = self.predictor.step_at(arrival.input).and_then(|step| step.due_at)
        {
            let arrived_at = f64::from(snapshot - self.start) - f64::from(arrival.ticks_ago);
            self.input_clock.steer(local, self.input_delay.record(arrived_at - due_at));
        }
    }

    /// Guesses the lead from the round trip, when there is no report to go by.
    fn restart_input_clock(&mut self, local: f64, snapshot: Tick) {
        let lead_ticks = in_ticks::<G>(self.pacer.round_trip()) + FIRST_LEAD_TICKS;
        let reading = f64::from(snapshot - self.start) + lead_ticks;
        self.input_clock = SteeredClock::new(local, reading - local);
        self.input_delay = DelayEstimate::new(INPUT_CAUTION);
        self.predictor.sleep_until(&self.game, self.start + reading as i32);
    }

    fn reconcile(&mut self, tick: Tick, actual: G::State) -> Option<Mismatch> {
        self.predictor.sleep_until(&self.game, tick);
        let mismatch = self.predictor.check(tick, &actual)?;
        // Without interruptions a fight would hold the player for ever, so those always apply.
        if self.switches.reconciliation || mismatch == Mismatch::Interruption {
            self.predictor.replay_from(&self.game, tick, actual);
        }
        Some(mismatch)
    }
}

fn in_ticks<G: Game>(time: Duration) -> f64 {
    time.as_secs_f64() * f64::from(G::TICK_HZ)
}

fn from_ticks<G: Game>(ticks: f64) -> Duration {
    Duration::from_secs_f64(ticks.max(0.0) / f64::from(G::TICK_HZ))
}

fn position_px<G: Game>(state: &G::State) -> [f32; 2] {
    G::in_px(G::position(state))
}

fn frames_between(from: Duration, to: Duration) -> u32 {
    ((to * FRAMES_PER_S).as_secs() - (from * FRAMES_PER_S).as_secs()) as u32
}
