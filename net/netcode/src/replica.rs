//! The client's end of one player's netcode. It takes controls and snapshots, and gives commands to
//! send and positions to draw.

use std::time::Duration;

use crate::bits::Malformed;
use crate::follower::Follower;
use crate::game::Game;
use crate::input::InputPacket;
use crate::moment::Moment;
use crate::pacer::Pacer;
use crate::predictor::{Own, Predictor, Reconciliation};
use crate::snapshot_stats::{JUMP_PX, SnapshotStats};
use crate::tick::Tick;
use crate::transport::PathState;

/// Parts of the netcode that a tester can turn off, to see what each is worth. By default all are
/// on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switches {
    /// When off, the player is drawn where the newest snapshot has them.
    pub prediction: bool,
    /// When off, prediction errors are measured but never corrected.
    pub reconciliation: bool,
    /// When off, the other entities are drawn where the newest snapshot has them.
    pub interpolation: bool,
    /// When off, the server is asked to send every snapshot in full.
    pub delta_coding: bool,
}

impl Default for Switches {
    fn default() -> Self {
        Self { prediction: true, reconciliation: true, interpolation: true, delta_coding: true }
    }
}

/// How the link affects one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameStatus {
    /// The view clock has passed the newest snapshot, so other entities are dead-reckoned.
    pub starved: bool,
    /// The player is standing still, because the link has stalled for too long to predict further.
    pub held: bool,
    /// The time at which the player is drawn, as a tick of the server and a fraction of the next
    /// tick.
    pub own_tick: (Tick, f32),
    /// The time at which the other entities are drawn, in the same form.
    pub shown_tick: (Tick, f32),
    /// The tick of the newest snapshot.
    pub newest_tick: Tick,
}

/// The client's end of one player's netcode: a [`Follower`] of the snapshots, with prediction of
/// the player on top.
///
/// Feed it with [`receive`](Self::receive) and [`set_controls`](Self::set_controls), and call
/// [`update`](Self::update) no later than [`next_wake`](Self::next_wake). After any of those calls,
/// drain [`poll_datagram`](Self::poll_datagram) and [`poll_effect`](Self::poll_effect). Draw with
/// [`own`](Self::own) and [`others`](Self::others), which change nothing.
///
/// Every step that the replica predicts is run by the server as it was predicted, however late it
/// arrives. To keep that promise, the replica holds the player still instead of getting more than
/// [`MAX_LATE_TICKS`](crate::MAX_LATE_TICKS) beyond its usual lead.
pub struct Replica<G: Game> {
    /// The parts of the netcode that are turned on. They may be changed at any time.
    pub switches: Switches,
    follower: Follower<G>,
    /// `None` for a spectator.
    predictor: Option<Predictor<G>>,
    round_trip: Duration,
    pacer: Pacer,
    send_due: bool,
}

impl<G: Game> Replica<G> {
    /// Makes the replica of a player whom this client steers.
    pub fn new(follower: Follower<G>, path: PathState, now: Duration) -> Self {
        let predictor = Some(Predictor::new(&follower, path.least_round_trip, now));
        Self { predictor, ..Self::watching(follower, path) }
    }

    /// Makes a spectator's replica, for the snapshots of a player whom someone else steers. It
    /// predicts nothing, and sends only acknowledgements.
    pub fn watching(follower: Follower<G>, path: PathState) -> Self {
        Self {
            switches: Switches::default(),
            predictor: None,
            follower,
            round_trip: path.round_trip,
            pacer: Pacer::default(),
            send_due: false,
        }
    }

    /// Returns whether the replica was made with [`watching`](Self::watching).
    pub fn is_watching(&self) -> bool {
        self.predictor.is_none()
    }

    /// Passes on the transport's latest measurements, which are reported in [`SnapshotStats`].
    pub fn set_path(&mut self, path: PathState) {
        self.round_trip = path.round_trip;
    }

    /// Takes the controls as they are from `now` on.
    pub fn set_controls(&mut self, now: Duration, controls: G::Input) {
        self.update(now);
        if let Some(predictor) = &mut self.predictor {
            predictor.set_controls(&self.follower, now, controls);
        }
    }

    /// Returns the controls that were set last, or `None` for a spectator.
    pub fn controls(&self) -> Option<G::Input> {
        self.predictor.as_ref().map(Predictor::controls)
    }

    /// Runs the ticks that have ended by `now`.
    pub fn update(&mut self, now: Duration) {
        let Some(predictor) = &mut self.predictor else { return };
        for _ in 0..predictor.update(&self.follower, now) {
            self.tick_pacer();
        }
    }

    /// Takes a snapshot, reconciles the prediction with it, and returns what was measured. Returns
    /// `None` for a snapshot that is a duplicate, is out of date, or needs a baseline that was
    /// lost.
    pub fn receive(
        &mut self,
        now: Duration,
        datagram: &[u8],
    ) -> Result<Option<SnapshotStats>, Malformed> {
        self.update(now);
        if let Some(predictor) = &self.predictor
            && let Some(lag_ticks) = self.follower.game().max_view_lag_ticks()
        {
            self.follower.set_min_offset_ticks(predictor.target_offset() - lag_ticks);
        }
        let Some(stats) = self.follower.receive(now, datagram)? else { return Ok(None) };
        let stats = SnapshotStats { round_trip: self.round_trip, ..stats };
        let Some(predictor) = &mut self.predictor else {
            // A spectator has no input clock, so each snapshot counts as a tick for the pacer.
            self.tick_pacer();
            return Ok(Some(SnapshotStats { late_inputs: 0, buffer_depth_ticks: 0, ..stats }));
        };
        let Reconciliation { mismatch, shift_px } =
            predictor.reconcile(&self.follower, now, self.switches.reconciliation);
        let jump_px = (shift_px > JUMP_PX).then_some(shift_px);
        Ok(Some(SnapshotStats { mismatch, jump_px, ..stats }))
    }

    /// Returns when [`update`](Self::update) next has work, or `None` for a spectator.
    pub fn next_wake(&self) -> Option<Duration> {
        Some(self.predictor.as_ref()?.next_wake(&self.follower))
    }

    /// Returns a datagram for the server, if one is due.
    pub fn poll_datagram(&mut self) -> Option<Vec<u8>> {
        if !self.send_due {
            return None;
        }
        self.send_due = false;
        let datagram = self.packet().encode();
        self.pacer.note_send(datagram.len());
        Some(datagram)
    }

    /// Returns the next effect of a predicted step, with the tick of that step.
    pub fn poll_effect(&mut self) -> Option<(Tick, G::Effect)> {
        self.predictor.as_mut()?.poll_effect()
    }

    /// Returns the follower that holds the snapshots.
    pub fn follower(&self) -> &Follower<G> {
        &self.follower
    }

    /// Returns the newest tick that has ended, and the player's predicted state after it. A
    /// spectator gets the tick and the state of the newest snapshot.
    pub fn predicted(&self) -> (Tick, G::State) {
        let Some(predictor) = &self.predictor else {
            let (tick, view) = self.follower.newest();
            return (tick, self.follower.game().state_in(view));
        };
        let (tick, state) = predictor.predicted();
        (tick, *state)
    }

    /// Returns the player as they should be drawn at `now`.
    pub fn own(&self, now: Duration) -> Own<G> {
        let moment = match &self.predictor {
            Some(predictor) if self.switches.prediction => {
                return predictor.own(&self.follower, now);
            }
            Some(_) => self.newest_moment(),
            None => self.others(now),
        };
        let position_px = [0, 1].map(|axis| moment.blend(|view| G::in_px(view.own.position)[axis]));
        let state = self.follower.game().state_in(moment.earlier);
        Own { position_px, state, effect: None, progress: 0.0 }
    }

    /// Returns the other entities as they should be drawn at `now`.
    pub fn others(&self, now: Duration) -> Moment<'_> {
        if self.switches.interpolation {
            return self.follower.others(now);
        }
        self.newest_moment()
    }

    /// Returns how the link affects the frame that is drawn at `now`.
    pub fn status(&self, now: Duration) -> FrameStatus {
        let tick_and_fraction = |ticks: f64| {
            (self.follower.start() + ticks.floor() as i32, (ticks - ticks.floor()) as f32)
        };
        let shown_ticks = self.follower.shown_ticks(now);
        let own_ticks =
            self.predictor.as_ref().map_or(shown_ticks, |predictor| predictor.own_ticks(now));
        FrameStatus {
            starved: self.follower.is_starved(now),
            held: self.predictor.as_ref().is_some_and(Predictor::is_held),
            own_tick: tick_and_fraction(own_ticks),
            shown_tick: tick_and_fraction(shown_ticks),
            newest_tick: self.follower.newest_snapshot().tick,
        }
    }

    fn newest_moment(&self) -> Moment<'_> {
        self.follower.moment(self.follower.ticks_since_start(self.follower.newest_snapshot()))
    }

    fn tick_pacer(&mut self) {
        self.send_due |=
            self.pacer.tick(self.follower.newest_snapshot().receipt.cap_bytes_per_tick);
    }

    fn packet(&self) -> InputPacket {
        let tick = self.follower.newest_snapshot().tick;
        let wants_full_snapshots = !self.switches.delta_coding;
        match &self.predictor {
            Some(predictor) => predictor.packet(&self.follower, wants_full_snapshots),
            None => InputPacket {
                tick,
                forfeited_ticks: self.follower.newest_snapshot().receipt.forfeited_ticks,
                commands: Vec::new(),
                acked_snapshot: tick,
                wants_full_snapshots,
            },
        }
    }
}
