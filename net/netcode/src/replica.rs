//! A player's end of the netcode: controls and snapshots in, commands and a picture out.

use std::time::Duration;

use crate::bits::Malformed;
use crate::follower::Follower;
use crate::game::Game;
use crate::input::InputPacket;
use crate::interpolation::Moment;
use crate::pacer::Pacer;
use crate::predictor::{Own, Predictor};
use crate::snapshot_stats::{JUMP_PX, SnapshotStats};
use crate::tick::Tick;
use crate::transport::PathState;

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

/// What the link has done to one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameStatus {
    /// There is no snapshot for other things to move toward.
    pub starved: bool,
    /// The player's own movement is waiting for the link.
    pub held: bool,
    /// The times at which the player and everything else are drawn, in the server's ticks.
    pub own_tick: (Tick, f32),
    pub shown_tick: (Tick, f32),
    /// Of the newest snapshot.
    pub newest_tick: Tick,
}

/// A [`Follower`] of the snapshots, and the prediction of one player on top of it.
///
/// Feed it with [`receive`](Self::receive) and [`set_controls`](Self::set_controls), and call
/// [`update`](Self::update) by [`next_wake`](Self::next_wake). After any of those, drain
/// [`poll_datagram`](Self::poll_datagram) and [`poll_effect`](Self::poll_effect). Drawing, with
/// [`own`](Self::own) and [`others`](Self::others), changes nothing.
///
/// Every step that it predicts reaches the server and is run as predicted, however late. It waits
/// rather than get more than 1.2 s beyond its usual lead. One that is [`watching`](Self::watching)
/// predicts nothing, and sends only acknowledgements.
pub struct Replica<G: Game> {
    pub switches: Switches,
    follower: Follower<G>,
    predictor: Option<Predictor<G>>,
    round_trip: Duration,
    pacer: Pacer,
    send_due: bool,
}

impl<G: Game> Replica<G> {
    pub fn new(follower: Follower<G>, path: PathState, now: Duration) -> Self {
        let predictor = Some(Predictor::new(&follower, path.least_round_trip, now));
        Self { predictor, ..Self::watching(follower, path) }
    }

    /// For the snapshots of a player whom someone else steers.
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

    pub fn is_watching(&self) -> bool {
        self.predictor.is_none()
    }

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

    /// `None` while watching.
    pub fn controls(&self) -> Option<G::Input> {
        self.predictor.as_ref().map(Predictor::controls)
    }

    /// Takes its controls from a datagram of the client that it stands in for.
    pub fn overhear(&mut self, datagram: &[u8]) {
        let newest = self.follower.newest_snapshot();
        let mut packet = InputPacket::default();
        let decoded = packet.decode_from(datagram, newest.tick, newest.receipt.forfeited_ticks);
        if let (Some(predictor), Ok(())) = (&mut self.predictor, decoded) {
            predictor.overhear(&packet);
        }
    }

    /// Runs the ticks that have ended by `now`.
    pub fn update(&mut self, now: Duration) {
        let ticks = self.predictor.as_mut().map_or(0, |it| it.update(&self.follower, now));
        (0..ticks).for_each(|_| self.pace());
    }

    /// Takes a snapshot. One that is a repeat or out of date gives `None`.
    pub fn receive(
        &mut self,
        now: Duration,
        datagram: &[u8],
    ) -> Result<Option<SnapshotStats>, Malformed> {
        self.update(now);
        if let Some(predictor) = &self.predictor
            && let Some(lag_ticks) = self.follower.game().max_view_lag_ticks()
        {
            self.follower.set_least_offset(predictor.target_offset() - lag_ticks);
        }
        let Some(stats) = self.follower.receive(now, datagram)? else { return Ok(None) };
        let stats = SnapshotStats { round_trip: self.round_trip, ..stats };
        let Some(predictor) = &mut self.predictor else {
            self.pace();
            return Ok(Some(SnapshotStats { late_inputs: 0, buffer_depth_ticks: 0, ..stats }));
        };
        let keeps_errors = !self.switches.reconciliation;
        let (mismatch, shift_px) = predictor.reconcile(&self.follower, now, keeps_errors);
        let jump_px = (shift_px > JUMP_PX).then_some(shift_px);
        Ok(Some(SnapshotStats { mismatch, jump_px, ..stats }))
    }

    pub fn next_wake(&self) -> Option<Duration> {
        Some(self.predictor.as_ref()?.next_wake(&self.follower))
    }

    pub fn poll_datagram(&mut self) -> Option<Vec<u8>> {
        let datagram = std::mem::take(&mut self.send_due).then(|| self.packet().encode())?;
        self.pacer.note_send(datagram.len());
        Some(datagram)
    }

    /// An effect of a tick that has ended, with that tick.
    pub fn poll_effect(&mut self) -> Option<(Tick, G::Effect)> {
        self.predictor.as_mut()?.poll_effect()
    }

    pub fn follower(&self) -> &Follower<G> {
        &self.follower
    }

    /// The last tick that has ended, and the state after it.
    pub fn predicted(&self) -> (Tick, G::State) {
        let Some(predictor) = &self.predictor else {
            let (tick, view) = self.follower.newest();
            return (tick, self.follower.game().state_in(view));
        };
        let (tick, state) = predictor.predicted();
        (tick, *state)
    }

    /// The player as they should be drawn at `now`.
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

    /// Everything else as it should be drawn at `now`.
    pub fn others(&self, now: Duration) -> Moment<'_> {
        if self.switches.interpolation {
            return self.follower.others(now);
        }
        self.newest_moment()
    }

    pub fn status(&self, now: Duration) -> FrameStatus {
        let split = |ticks: f64| {
            (self.follower.start() + ticks.floor() as i32, (ticks - ticks.floor()) as f32)
        };
        let shown_ticks = self.follower.shown_ticks(now);
        FrameStatus {
            starved: self.follower.is_starved(now),
            held: self.predictor.as_ref().is_some_and(Predictor::is_held),
            own_tick: split(self.predictor.as_ref().map_or(shown_ticks, |it| it.own_ticks(now))),
            shown_tick: split(shown_ticks),
            newest_tick: self.follower.newest().0,
        }
    }

    fn newest_moment(&self) -> Moment<'_> {
        self.follower.moment(self.follower.time_of(self.follower.newest_snapshot()))
    }

    fn pace(&mut self) {
        self.send_due |=
            self.pacer.tick(self.follower.newest_snapshot().receipt.cap_bytes_per_tick);
    }

    fn packet(&self) -> InputPacket {
        let tick = self.follower.newest().0;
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
