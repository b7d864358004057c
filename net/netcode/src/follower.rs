//! Follows a stream of snapshots, and says how the world looks at any moment. It sends nothing and
//! predicts nothing, so it is all that a spectator needs.

use std::time::Duration;

use crate::bits::Malformed;
use crate::clock::{RESYNC_TICKS, SteeredClock};
use crate::delay_estimator::{DelayEstimator, JitterPolicy};
use crate::easing::Easing;
use crate::game::Game;
use crate::interpolation::{Easings, Moment};
use crate::snapshot::{Decoder, Snapshot};
use crate::snapshot_stats::SnapshotStats;
use crate::tick::Tick;
use crate::view::{EntityKey, View};

/// A late snapshot costs a little dead reckoning, while waiting makes everything older. The
/// margin is below zero because a fifth of a tick of dead reckoning is too little to see.
const VIEW_JITTER: JitterPolicy =
    JitterPolicy { window: 300, late_one_in: 14, max_spread_ticks: 0.9, margin_ticks: -0.2 };
/// The most that the view is moved ahead of its buffer, to stay within the server's rewind. Beyond
/// this, a guess of where others are is no better than an old view.
const MAX_EXTRAPOLATION_TICKS: f64 = 8.0;

/// Call [`receive`](Self::receive) for each datagram, and the rest whenever you like.
///
/// Its view clock runs behind the server's, by just enough to have a snapshot to move toward. It
/// always holds a snapshot, and nothing that it draws jumps when one arrives.
pub struct Follower<G> {
    game: G,
    /// The tick at which the clock reads zero.
    start: Tick,
    decoder: Decoder,
    newest_at: Duration,
    clock: SteeredClock,
    delay: DelayEstimator,
    /// The least offset that the view clock should have, and how far that has moved it on.
    least_offset: f64,
    extrapolation_ticks: f64,
    easings: Easings,
}

impl<G: Game> Follower<G> {
    /// Starts from the first snapshot after `start`. A stray from an earlier round gives `None`.
    pub fn join(
        game: G,
        start: Tick,
        now: Duration,
        datagram: &[u8],
    ) -> Result<Option<Self>, Malformed> {
        let mut decoder = Decoder::new(start, G::POLAR);
        let Some(snapshot) = decoder.decode(datagram)? else { return Ok(None) };
        let local = G::in_ticks(now);
        let delay_ticks = local - f64::from(snapshot.tick - start) + 1.0;
        decoder.keep(snapshot);
        Ok(Some(Self {
            game,
            start,
            decoder,
            newest_at: now,
            clock: SteeredClock::new(local, -delay_ticks - VIEW_JITTER.margin_ticks),
            delay: DelayEstimator::new(VIEW_JITTER, local, delay_ticks),
            least_offset: f64::NEG_INFINITY,
            extrapolation_ticks: 0.0,
            easings: Easings::new(),
        }))
    }

    /// Takes a snapshot. One that is a repeat or out of date gives `None`.
    pub fn receive(
        &mut self,
        now: Duration,
        datagram: &[u8],
    ) -> Result<Option<SnapshotStats>, Malformed> {
        let Some(snapshot) = self.decoder.decode(datagram)? else { return Ok(None) };
        let local = G::in_ticks(now);
        let last = self.newest_snapshot();
        let mut stats = SnapshotStats {
            gap: now - self.newest_at,
            ticks: (snapshot.tick - last.tick).cast_unsigned(),
            bytes: datagram.len() as u32,
            bits: snapshot.bits,
            buffer_depth_ticks: snapshot.receipt.buffer_depth_ticks,
            late_inputs: snapshot.receipt.late_inputs.wrapping_sub(last.receipt.late_inputs),
            ..SnapshotStats::default()
        };
        // This snapshot was needed from the moment that the view reached the one before.
        let needed_at = self.time_of(last);
        let taken_at = self.time_of(&snapshot);
        let buffered_offset = -self.delay.record(local, local - needed_at);
        self.extrapolation_ticks =
            (self.least_offset - buffered_offset).clamp(0.0, MAX_EXTRAPOLATION_TICKS);
        self.clock.steer(local, buffered_offset + self.extrapolation_ticks);

        let must_resync = self.clock.error().abs() > RESYNC_TICKS;
        let guessed = (must_resync || self.is_starved(now)).then(|| self.reckoned(local));
        if must_resync {
            self.clock.jump(self.clock.error());
        }
        self.decoder.keep(snapshot);
        self.newest_at = now;
        self.easings.retain(|_, easing| !easing.has_faded(local));
        stats.others_shift_px = guessed.map_or(0.0, |guessed| self.ease_from(local, &guessed));
        stats.view_delay = G::in_time(self.clock.time_of(taken_at) - local);
        Ok(Some(stats))
    }

    pub fn game(&self) -> &G {
        &self.game
    }

    /// The newest snapshot, and its tick.
    pub fn newest(&self) -> (Tick, &View) {
        let snapshot = self.newest_snapshot();
        (snapshot.tick, &snapshot.view)
    }

    /// Whether there is no snapshot to move toward.
    pub fn is_starved(&self, now: Duration) -> bool {
        self.shown_ticks(now) > self.time_of(self.newest_snapshot())
    }

    /// Everything but the player, as it should be drawn at `now`.
    pub fn others(&self, now: Duration) -> Moment<'_> {
        let easings = Some((&self.easings, G::in_ticks(now)));
        Moment { easings, ..self.moment(self.shown_ticks(now)) }
    }

    /// The moment being shown, in ticks since the start.
    pub fn shown_ticks(&self, now: Duration) -> f64 {
        self.clock.reading(G::in_ticks(now))
    }

    /// The world `ticks_later` than `tick`, without easing. Past the newest snapshot it is a guess.
    pub fn moment_at(&self, tick: Tick, ticks_later: f32) -> Moment<'_> {
        self.moment(f64::from(tick - self.start) + f64::from(ticks_later))
    }

    /// From the next snapshot on, the view clock runs no further behind local time than this.
    pub(crate) fn set_least_offset(&mut self, offset: f64) {
        self.least_offset = offset;
    }

    /// How far the view runs ahead of where its jitter buffer would have it.
    pub(crate) fn extrapolation_ticks(&self) -> f64 {
        self.extrapolation_ticks
    }

    pub(crate) fn start(&self) -> Tick {
        self.start
    }

    pub(crate) fn newest_snapshot(&self) -> &Snapshot {
        self.decoder.history().back().expect("joining took a snapshot")
    }

    pub(crate) fn time_of(&self, snapshot: &Snapshot) -> f64 {
        f64::from(snapshot.tick - self.start)
    }

    pub(crate) fn moment(&self, ticks: f64) -> Moment<'_> {
        let history = self.decoder.history();
        let index = history.partition_point(|it| self.time_of(it) <= ticks).saturating_sub(1);
        let earlier = &history[index];
        let later = history.get(index + 1);
        Moment {
            earlier: &earlier.view,
            ticks_since_earlier: (ticks - self.time_of(earlier)).max(0.0) as f32,
            later: later.map(|later| (&*later.view, later.tick - earlier.tick)),
            easings: None,
            extrapolation_ticks: self.extrapolation_ticks as f32,
        }
    }

    /// Where each thing is, before easing, in order of id.
    fn reckoned(&self, local: f64) -> Vec<(EntityKey, [f32; 2])> {
        let moment = self.moment(self.clock.reading(local));
        moment.entities(&self.game).map(|it| (it.entity.key(), it.position_px)).collect()
    }

    /// Gives the largest shift.
    fn ease_from(&mut self, local: f64, guessed: &[(EntityKey, [f32; 2])]) -> f32 {
        let mut largest_px = 0f32;
        for (identity, to_px) in self.reckoned(local) {
            if let Ok(index) = guessed.binary_search_by_key(&identity, |guess| guess.0)
                && guessed[index].1 != to_px
            {
                let easing = self.easings.entry(identity).or_insert(Easing::OTHERS);
                largest_px = largest_px.max(easing.absorb_jump(local, guessed[index].1, to_px));
            }
        }
        largest_px
    }
}
