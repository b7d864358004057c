//! Turns a stream of snapshots into a smoothly moving world. It sends nothing and predicts nothing,
//! so it is all that a spectator needs.

use std::time::Duration;

use crate::bits::Malformed;
use crate::delay_estimator::{DelayEstimator, JitterPolicy};
use crate::easing::Easing;
use crate::game::Game;
use crate::moment::{Easings, EasingsAt, LaterView, Moment};
use crate::snapshot::{Decoder, Snapshot};
use crate::snapshot_stats::SnapshotStats;
use crate::steered_clock::{RESYNC_TICKS, SteeredClock};
use crate::tick::Tick;
use crate::view::{EntityKey, View};

/// The view's jitter buffer is short, because a late snapshot costs only a little dead reckoning,
/// while waiting makes the whole world older. The margin is negative because a fifth of a tick of
/// dead reckoning is too little to see.
const VIEW_JITTER: JitterPolicy = JitterPolicy {
    window_samples: 300,
    late_one_in: 14,
    max_spread_ticks: 0.9,
    margin_ticks: -0.2,
};
/// The furthest that the view clock is moved ahead of its jitter buffer to stay within the server's
/// rewind. Beyond this, a guess at where others are is no better than an old view.
const MAX_EXTRAPOLATION_TICKS: f64 = 8.0;

/// Decodes a client's snapshots, and says where to draw the other entities at any time.
///
/// Call [`receive`](Self::receive) for each datagram, and the other methods whenever you like. The
/// follower's *view clock* runs behind the server, by just enough to have a snapshot to interpolate
/// toward. No drawn position jumps when a snapshot arrives.
pub struct Follower<G> {
    game: G,
    /// The tick at which the view clock reads zero.
    start: Tick,
    decoder: Decoder,
    newest_arrived_at: Duration,
    /// The view clock.
    clock: SteeredClock,
    delay_estimator: DelayEstimator,
    /// The lowest offset from local time that keeps the view within the server's rewind.
    min_offset_ticks: f64,
    /// How far that lower limit has moved the view clock ahead of its jitter buffer.
    extrapolation_ticks: f64,
    easings: Easings,
}

impl<G: Game> Follower<G> {
    /// Starts to follow a round from one of its snapshots. The round's first tick is the tick after
    /// `start`.
    ///
    /// Returns `None` for a snapshot of an earlier round, or a delta whose baseline was lost. The
    /// caller should then try again with the next datagram.
    pub fn join(
        game: G,
        start: Tick,
        now: Duration,
        datagram: &[u8],
    ) -> Result<Option<Self>, Malformed> {
        let mut decoder = Decoder::new(start, G::POLAR);
        let Some(snapshot) = decoder.decode(datagram)? else { return Ok(None) };
        let local_ticks = G::in_ticks(now);
        // As in `receive`, the delay counts from the tick before the snapshot.
        let delay_ticks = local_ticks - f64::from(snapshot.tick - start) + 1.0;
        decoder.keep(snapshot);
        Ok(Some(Self {
            game,
            start,
            decoder,
            newest_arrived_at: now,
            clock: SteeredClock::new(local_ticks, -delay_ticks - VIEW_JITTER.margin_ticks),
            delay_estimator: DelayEstimator::new(VIEW_JITTER, local_ticks, delay_ticks),
            min_offset_ticks: f64::NEG_INFINITY,
            extrapolation_ticks: 0.0,
            easings: Easings::new(),
        }))
    }

    /// Takes a snapshot, and returns what was measured as it arrived. Returns `None` for a snapshot
    /// that is a duplicate, is out of date, or needs a baseline that was lost.
    pub fn receive(
        &mut self,
        now: Duration,
        datagram: &[u8],
    ) -> Result<Option<SnapshotStats>, Malformed> {
        let Some(snapshot) = self.decoder.decode(datagram)? else { return Ok(None) };
        let local_ticks = G::in_ticks(now);
        let previous = self.newest_snapshot();
        let mut stats = SnapshotStats {
            gap: now - self.newest_arrived_at,
            ticks: (snapshot.tick - previous.tick).cast_unsigned(),
            bytes: datagram.len() as u32,
            bits: snapshot.bits,
            buffer_depth_ticks: snapshot.receipt.buffer_depth_ticks,
            late_inputs: snapshot.receipt.late_inputs.wrapping_sub(previous.receipt.late_inputs),
            ..SnapshotStats::default()
        };

        // Interpolation needs this snapshot from the moment that the view clock passes the previous
        // snapshot, so the delay is measured from then.
        let needed_at = self.ticks_since_start(previous);
        let taken_at = self.ticks_since_start(&snapshot);
        let buffered_offset = -self.delay_estimator.record(local_ticks, local_ticks - needed_at);
        self.extrapolation_ticks =
            (self.min_offset_ticks - buffered_offset).clamp(0.0, MAX_EXTRAPOLATION_TICKS);
        self.clock.steer(local_ticks, buffered_offset + self.extrapolation_ticks);

        let must_resync = self.clock.error().abs() > RESYNC_TICKS;
        // If the entities were being dead-reckoned, or the clock jumps, their positions are about
        // to change abruptly. Easing hides the difference.
        let positions_will_jump = must_resync || self.is_starved(now);
        let old_positions = positions_will_jump.then(|| self.uneased_positions(local_ticks));
        if must_resync {
            self.clock.jump(self.clock.error());
        }
        self.decoder.keep(snapshot);
        self.newest_arrived_at = now;
        self.easings.retain(|_, easing| !easing.has_faded(local_ticks));
        if let Some(old_positions) = old_positions {
            stats.others_shift_px = self.ease_from(local_ticks, &old_positions);
        }
        stats.view_delay = G::in_time(self.clock.time_of(taken_at) - local_ticks);
        Ok(Some(stats))
    }

    /// Returns the game that the follower was made with.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Returns the tick and the view of the newest snapshot.
    pub fn newest(&self) -> (Tick, &View) {
        let snapshot = self.newest_snapshot();
        (snapshot.tick, &snapshot.view)
    }

    /// Returns whether the view clock has passed the newest snapshot, so that entities are being
    /// dead-reckoned.
    pub fn is_starved(&self, now: Duration) -> bool {
        self.shown_ticks(now) > self.ticks_since_start(self.newest_snapshot())
    }

    /// Returns the other entities as they should be drawn at `now`.
    pub fn others(&self, now: Duration) -> Moment<'_> {
        let easings = Some(EasingsAt { easings: &self.easings, local_ticks: G::in_ticks(now) });
        Moment { easings, ..self.moment(self.shown_ticks(now)) }
    }

    /// Reads the view clock, in ticks since the start.
    pub fn shown_ticks(&self, now: Duration) -> f64 {
        self.clock.reading(G::in_ticks(now))
    }

    /// Returns the world `ticks_later` after `tick`, without easing. Past the newest snapshot, the
    /// entities are dead-reckoned.
    pub fn moment_at(&self, tick: Tick, ticks_later: f32) -> Moment<'_> {
        self.moment(f64::from(tick - self.start) + f64::from(ticks_later))
    }

    /// Sets the lowest offset of the view clock from local time. It applies from the next snapshot.
    pub(crate) fn set_min_offset_ticks(&mut self, offset: f64) {
        self.min_offset_ticks = offset;
    }

    /// Returns how far the view clock runs ahead of where its jitter buffer would put it.
    pub(crate) fn extrapolation_ticks(&self) -> f64 {
        self.extrapolation_ticks
    }

    pub(crate) fn start(&self) -> Tick {
        self.start
    }

    pub(crate) fn newest_snapshot(&self) -> &Snapshot {
        self.decoder.history().back().expect("a follower starts with a snapshot")
    }

    pub(crate) fn ticks_since_start(&self, snapshot: &Snapshot) -> f64 {
        f64::from(snapshot.tick - self.start)
    }

    /// Returns the world at `ticks` since the start, without easing.
    pub(crate) fn moment(&self, ticks: f64) -> Moment<'_> {
        let history = self.decoder.history();
        let index = history
            .partition_point(|snapshot| self.ticks_since_start(snapshot) <= ticks)
            .saturating_sub(1);
        let earlier = &history[index];
        let later = history.get(index + 1);
        Moment {
            earlier: &earlier.view,
            ticks_since_earlier: (ticks - self.ticks_since_start(earlier)).max(0.0) as f32,
            later: later.map(|later| LaterView {
                view: &later.view,
                span_ticks: later.tick - earlier.tick,
            }),
            easings: None,
            extrapolation_ticks: self.extrapolation_ticks as f32,
        }
    }

    /// Returns where each entity is at this local time, in order of id.
    fn uneased_positions(&self, local_ticks: f64) -> Vec<EntityPosition> {
        let moment = self.moment(self.clock.reading(local_ticks));
        let positions = moment.entities(&self.game).map(|placed| EntityPosition {
            key: placed.entity.key(),
            position_px: placed.position_px,
        });
        positions.collect()
    }

    /// Starts to ease each entity from its old position to its new position, and returns the
    /// longest such distance in pixels.
    fn ease_from(&mut self, local_ticks: f64, old_positions: &[EntityPosition]) -> f32 {
        let mut longest_px = 0f32;
        for new in self.uneased_positions(local_ticks) {
            let Ok(index) = old_positions.binary_search_by_key(&new.key, |old| old.key) else {
                continue;
            };
            let old_px = old_positions[index].position_px;
            if old_px != new.position_px {
                let easing = self.easings.entry(new.key).or_insert(Easing::OTHERS);
                longest_px =
                    longest_px.max(easing.absorb_jump(local_ticks, old_px, new.position_px));
            }
        }
        longest_px
    }
}

struct EntityPosition {
    key: EntityKey,
    position_px: [f32; 2],
}
