//! Caps the bytes that both ends send, while their own packets are queueing.
//!
//! Datagrams have an allowance beyond the transport's congestion window, so that random loss
//! cannot stall the game. In exchange we back off by ourselves, on two signs together: the round
//! trip is well above its floor, and packets are being lost or it is still growing. Loss alone is
//! a poor link, and a steady delay alone a longer route.
//!
//! The cap is on bytes, since a packet grows as its acknowledgements age. The server alone sets
//! it: a round trip does not say which way the queue is, and of two controllers one would starve.

use std::time::Duration;

use crate::pacer::{MAX_INTERVAL_TICKS, OVERHEAD_BYTES};
use crate::transport::PathState;

const REVIEW_EVERY_TICKS: u32 = 8;
const REVIEW_PERIOD: Duration = Duration::from_millis(267);
/// Above this much queueing the cap falls, and below it the cap rises.
const MAX_QUEUEING: Duration = Duration::from_millis(120);
/// This near the least round trip, even our own packets take no time: the bottleneck has gone.
const NO_BOTTLENECK: Duration = Duration::from_millis(20);
/// A smaller change of the round trip between two reviews is noise.
const NOISE: Duration = Duration::from_millis(5);
/// What a review multiplies the cap by.
const BACK_OFF: f32 = 0.7;
const RECOVERY: f32 = 1.5;
/// Each calm review in a row raises the cap by this much more than the last did.
const PROBE: f32 = 0.003;
/// The pacer sends this much whatever the cap, so a lower one would only be slower to recover.
const LEAST_CAP_BYTES_PER_TICK: f32 = 2.0 * OVERHEAD_BYTES as f32 / MAX_INTERVAL_TICKS as f32;
/// One review can be a stall, or the start of a new route.
const REVIEWS_TO_BE_SURE: u32 = 2;
/// A longer route shows first on the way up and then on both ways, so it can span two reviews.
const REVIEWS_TO_BE_SURE_WITHOUT_LOSS: u32 = 3;
/// A delay that has stood for this long and two round trips, and that we cannot be causing, is the
/// path's own.
const PATIENCE: Duration = Duration::from_secs(2);
/// A path counts as lossy for this long after a loss.
const LOSS_MEMORY_TICKS: u32 = 300;

/// What has happened since the last review.
#[derive(Default)]
struct Period {
    ticks: u32,
    sends: u32,
    sent_bytes: usize,
    deliveries: u32,
    has_lost: bool,
    round_trips: u32,
    round_trip_sum: Duration,
}

pub(crate) struct RateControl {
    path: PathState,
    period: Period,
    /// The mean round trip of the last period.
    recent: Duration,
    /// The round trip with nothing queued.
    floor: Duration,
    /// What was lately sent without a queue.
    usual_bytes_per_tick: f32,
    cap_bytes_per_tick: Option<f32>,
    /// The round trip at which the cap last leapt.
    leapt_at: Option<Duration>,
    /// The same, for a leap that met the bottleneck again.
    failed_leap_at: Duration,
    congested_reviews: u32,
    futile_reviews: u32,
    calm_reviews: u32,
    since_back_off: Duration,
    ticks_since_loss: u32,
}

impl RateControl {
    pub fn new(path: PathState) -> Self {
        Self {
            path,
            period: Period::default(),
            recent: path.round_trip,
            floor: path.least_round_trip,
            usual_bytes_per_tick: OVERHEAD_BYTES as f32,
            cap_bytes_per_tick: None,
            leapt_at: None,
            failed_leap_at: Duration::MAX,
            congested_reviews: 0,
            futile_reviews: 0,
            calm_reviews: 0,
            since_back_off: Duration::MAX,
            ticks_since_loss: LOSS_MEMORY_TICKS,
        }
    }

    pub fn round_trip(&self) -> Duration {
        self.path.round_trip
    }

    pub fn is_lossy(&self) -> bool {
        self.ticks_since_loss < LOSS_MEMORY_TICKS
    }

    /// On the wire, and each way.
    pub fn cap_bytes_per_tick(&self) -> Option<u8> {
        self.cap_bytes_per_tick.map(|cap| cap as u8)
    }

    /// Call it for each packet received.
    pub fn set_path(&mut self, path: PathState) {
        if path.lost_packets > self.path.lost_packets {
            self.ticks_since_loss = 0;
            self.period.has_lost = true;
        }
        if path.round_trip != self.path.round_trip {
            // Undoes RFC 9002's smoothing, which at a few packets a second lags by seconds.
            let sample = (8 * path.round_trip).saturating_sub(7 * self.path.round_trip);
            self.period.round_trip_sum += sample;
            self.period.round_trips += 1;
        }
        self.path = path;
        self.floor = self.floor.min(path.round_trip);
    }

    pub fn note_send(&mut self, datagram_bytes: usize) {
        self.period.sends += 1;
        self.period.sent_bytes += datagram_bytes + OVERHEAD_BYTES;
    }

    /// The other end has confirmed something new.
    pub fn note_delivery(&mut self) {
        self.period.deliveries += 1;
    }

    pub fn tick(&mut self) {
        self.ticks_since_loss = self.ticks_since_loss.saturating_add(1);
        if self.period.ticks == REVIEW_EVERY_TICKS {
            self.review();
        }
        self.period.ticks += 1;
    }

    fn review(&mut self) {
        let period = std::mem::take(&mut self.period);
        let before = self.recent;
        self.recent = match period.round_trip_sum.checked_div(period.round_trips) {
            Some(mean) => mean,
            // On a perfectly steady path the estimate never moves.
            None if period.deliveries > 0 => self.path.round_trip,
            None => return,
        };
        self.since_back_off = self.since_back_off.saturating_add(REVIEW_PERIOD);
        self.floor = self.floor.min(self.recent.max(self.path.least_round_trip));
        let is_calm = self.recent < self.floor + MAX_QUEUEING;
        let is_draining = self.recent + NOISE < before;
        let is_filling = self.recent > before + NOISE && period.sends > period.deliveries;
        let is_congested = !is_calm && (period.has_lost || is_filling);
        let count = |reviews: u32, goes_on: bool| if goes_on { reviews + 1 } else { 0 };
        self.congested_reviews = count(self.congested_reviews, is_congested);
        self.calm_reviews = count(self.calm_reviews, is_calm);

        let can_back_off = match self.cap_bytes_per_tick {
            None if period.has_lost => self.congested_reviews >= REVIEWS_TO_BE_SURE,
            None => self.congested_reviews >= REVIEWS_TO_BE_SURE_WITHOUT_LOSS,
            Some(cap) => is_congested && cap > LEAST_CAP_BYTES_PER_TICK,
        };
        self.futile_reviews = count(self.futile_reviews, !is_calm && !is_draining && !can_back_off);
        if can_back_off {
            self.back_off();
        } else if is_calm {
            self.raise_cap(period.sent_bytes as f32 / REVIEW_EVERY_TICKS as f32);
        } else if REVIEW_PERIOD * self.futile_reviews >= PATIENCE + 2 * self.recent {
            self.floor = self.recent;
        }
    }

    fn back_off(&mut self) {
        // For a round trip, the signs are still those of the old cap.
        if self.since_back_off > self.recent {
            let rate = self.cap_bytes_per_tick.unwrap_or(u8::MAX.into());
            self.cap_bytes_per_tick = Some(rate.min(self.usual_bytes_per_tick) * BACK_OFF);
            self.since_back_off = Duration::ZERO;
            self.failed_leap_at = self.leapt_at.take().unwrap_or(self.failed_leap_at);
        }
    }

    fn raise_cap(&mut self, sent_bytes_per_tick: f32) {
        self.usual_bytes_per_tick += (sent_bytes_per_tick - self.usual_bytes_per_tick) / 4.0;
        let Some(cap) = self.cap_bytes_per_tick else { return };
        // On a link that was always narrow the least round trip is a slow one too, and so misleads.
        let leaps = self.recent < self.path.least_round_trip + NO_BOTTLENECK
            && self.recent + NO_BOTTLENECK < self.failed_leap_at;
        let raised = cap * if leaps { RECOVERY } else { 1.0 + PROBE * self.calm_reviews as f32 };
        self.leapt_at = if leaps { Some(self.recent) } else { self.leapt_at };
        self.cap_bytes_per_tick = (raised < u8::MAX.into()).then_some(raised);
        if self.cap_bytes_per_tick.is_none() {
            self.leapt_at = None;
            self.failed_leap_at = Duration::MAX;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn control() -> RateControl {
        let round_trip = Duration::from_millis(50);
        RateControl::new(PathState {
            round_trip,
            least_round_trip: round_trip,
            ..PathState::default()
        })
    }

    /// Each tick wants to send 100 bytes, and gives a sample of the round trip.
    fn cap_after_a_second(control: &mut RateControl, sample_ms: u64, loses: bool) -> Option<u8> {
        for _ in 0..30 {
            let lost_packets = control.path.lost_packets + u64::from(loses);
            let round_trip = (7 * control.round_trip() + Duration::from_millis(sample_ms)) / 8;
            control.set_path(PathState { round_trip, lost_packets, ..control.path });
            control.tick();
            control.note_send(100 - OVERHEAD_BYTES);
            control.note_delivery();
        }
        control.cap_bytes_per_tick()
    }

    #[test]
    fn a_full_queue_lowers_the_cap_until_it_ends() {
        let mut control = control();
        assert_eq!(cap_after_a_second(&mut control, 100, true), None);
        let caps = [300; 3].map(|ms| cap_after_a_second(&mut control, ms, true).unwrap());
        assert!(caps.is_sorted_by(|a, b| a > b) && caps[2] < 30, "{caps:?}");
        assert_eq!([50; 3].map(|ms| cap_after_a_second(&mut control, ms, false))[2], None);
    }

    #[test]
    fn a_longer_path_that_delivers_everything_is_not_capped() {
        let mut control = control();
        assert_eq!([400; 5].map(|ms| cap_after_a_second(&mut control, ms, false)), [None; 5]);
    }

    #[test]
    fn a_longer_lossy_path_is_not_capped_for_ever() {
        let mut control = control();
        let caps = [400; 30].map(|ms| cap_after_a_second(&mut control, ms, true));
        assert_eq!(caps[29], None, "{caps:?}");
    }
}
