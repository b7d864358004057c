//! Congestion control for datagrams: caps the bytes that both ends send while packets are queueing.
//!
//! The transport lets datagrams exceed its congestion window, so that random loss cannot stall the
//! game. In exchange, the netcode has to back off by itself. It does so on two signs together: the
//! round trip is well above its floor, and packets are being lost or the round trip is still
//! growing. Loss alone means only a poor link, and a steady delay alone means only a longer route.
//!
//! The cap is on bytes and not on packets, because a packet grows when acknowledgements are slow.
//! The server sets one cap for both directions. A round trip does not show in which direction the
//! queue is, so with a controller at each end, one of them would starve the other.

use std::time::Duration;

use crate::pacer::{MAX_INTERVAL_TICKS, OVERHEAD_BYTES};
use crate::transport::PathState;

/// The ticks between two *reviews*, each of which looks at the path and may change the cap.
const REVIEW_INTERVAL_TICKS: u32 = 8;
/// The time between two reviews, at 30 ticks a second.
const REVIEW_INTERVAL: Duration = Duration::from_millis(267);
/// The path is *calm* while its round trip is less than this above its floor. The cap rises only on
/// a calm path, and falls only on a path that is not calm.
const MAX_QUEUEING: Duration = Duration::from_millis(120);
/// A round trip this close to the least ever measured shows that the bottleneck has gone. A narrow
/// link would add the time that it takes to transmit each packet, even with no queue.
const NO_BOTTLENECK_MARGIN: Duration = Duration::from_millis(20);
/// A smaller change of the round trip between two reviews is treated as no change.
const NOISE: Duration = Duration::from_millis(5);
/// Each back-off multiplies the cap by this.
const BACK_OFF_FACTOR: f32 = 0.7;
/// While nothing shows a bottleneck, each calm review multiplies the cap by this.
const FAST_RAISE_FACTOR: f32 = 1.5;
/// Otherwise, the nth calm review in a row raises the cap by n times this fraction.
const SLOW_RAISE_STEP: f32 = 0.003;
/// The [pacer](crate::pacer) sends about this much whatever the cap is, so a lower cap would only
/// take longer to recover from.
const MIN_CAP_BYTES_PER_TICK: f32 = 2.0 * OVERHEAD_BYTES as f32 / MAX_INTERVAL_TICKS as f32;
/// How many congested reviews in a row start a cap. A single review can be a stall, or the start of
/// a new route.
const REVIEWS_BEFORE_CAP: u32 = 2;
/// Without loss, one more review is needed. A longer route shows first in one direction and then in
/// both, so the round trip can grow over two reviews.
const REVIEWS_BEFORE_CAP_WITHOUT_LOSS: u32 = 3;
/// A delay that backing off cannot shorten becomes the new floor, once it has lasted this long plus
/// two round trips.
const NEW_FLOOR_AFTER: Duration = Duration::from_secs(2);
/// A path counts as lossy for this long after it loses a packet.
const LOSS_MEMORY_TICKS: u32 = 300;

/// What has happened since the last review.
#[derive(Default)]
struct ReviewPeriod {
    ticks: u32,
    sends: u32,
    sent_bytes: usize,
    /// How many times the client acknowledged a newer snapshot.
    deliveries: u32,
    has_lost: bool,
    round_trip_samples: u32,
    round_trip_sum: Duration,
}

pub(crate) struct RateControl {
    path: PathState,
    period: ReviewPeriod,
    /// The mean round trip of the last period that was reviewed.
    recent_round_trip: Duration,
    /// The estimate of the path's round trip when nothing is queued.
    floor_round_trip: Duration,
    /// A moving average of what was sent while the path was calm.
    usual_bytes_per_tick: f32,
    /// `None` while there is no cap.
    cap_bytes_per_tick: Option<f32>,
    /// The round trip at the last fast raise of the cap, until the next back-off.
    fast_raise_round_trip: Option<Duration>,
    /// The round trip at the last fast raise that led to a back-off. Another fast raise needs a
    /// clearly shorter round trip.
    failed_fast_raise_round_trip: Duration,
    /// How many reviews in a row have found congestion.
    congested_reviews: u32,
    /// How many reviews in a row have found a delay that neither shrinks nor calls for a back-off.
    stuck_reviews: u32,
    /// How many reviews in a row have found the path calm.
    calm_reviews: u32,
    since_back_off: Duration,
    ticks_since_loss: u32,
}

impl RateControl {
    pub fn new(path: PathState) -> Self {
        Self {
            path,
            period: ReviewPeriod::default(),
            recent_round_trip: path.round_trip,
            floor_round_trip: path.least_round_trip,
            usual_bytes_per_tick: OVERHEAD_BYTES as f32,
            cap_bytes_per_tick: None,
            fast_raise_round_trip: None,
            failed_fast_raise_round_trip: Duration::MAX,
            congested_reviews: 0,
            stuck_reviews: 0,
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

    /// Returns the most that each end may send in a tick, including the overhead of its packets.
    pub fn cap_bytes_per_tick(&self) -> Option<u8> {
        self.cap_bytes_per_tick.map(|cap| cap as u8)
    }

    /// Takes the transport's latest measurements. Call it for each packet that is received.
    pub fn set_path(&mut self, path: PathState) {
        if path.lost_packets > self.path.lost_packets {
            self.ticks_since_loss = 0;
            self.period.has_lost = true;
        }
        if path.round_trip != self.path.round_trip {
            // The transport smooths the round trip as in RFC 9002, which lags by seconds when only
            // a few packets are sent in a second. This recovers the sample behind the new value.
            let sample = (8 * path.round_trip).saturating_sub(7 * self.path.round_trip);
            self.period.round_trip_sum += sample;
            self.period.round_trip_samples += 1;
        }
        self.path = path;
        self.floor_round_trip = self.floor_round_trip.min(path.round_trip);
    }

    pub fn note_send(&mut self, datagram_bytes: usize) {
        self.period.sends += 1;
        self.period.sent_bytes += datagram_bytes + OVERHEAD_BYTES;
    }

    /// Notes that the client has acknowledged a newer snapshot.
    pub fn note_delivery(&mut self) {
        self.period.deliveries += 1;
    }

    /// Counts one tick, and reviews the cap if that is due.
    pub fn tick(&mut self) {
        self.ticks_since_loss = self.ticks_since_loss.saturating_add(1);
        if self.period.ticks == REVIEW_INTERVAL_TICKS {
            self.review();
        }
        self.period.ticks += 1;
    }

    fn review(&mut self) {
        let period = std::mem::take(&mut self.period);
        let previous_round_trip = self.recent_round_trip;
        self.recent_round_trip = match period.round_trip_sum.checked_div(period.round_trip_samples)
        {
            Some(mean) => mean,
            // A perfectly steady path gives no samples, because its estimate never changes.
            None if period.deliveries > 0 => self.path.round_trip,
            // Nothing came back in this period, so there is nothing to judge by.
            None => return,
        };
        self.since_back_off = self.since_back_off.saturating_add(REVIEW_INTERVAL);
        self.floor_round_trip =
            self.floor_round_trip.min(self.recent_round_trip.max(self.path.least_round_trip));
        let is_calm = self.recent_round_trip < self.floor_round_trip + MAX_QUEUEING;
        let is_draining = self.recent_round_trip + NOISE < previous_round_trip;
        let is_filling = self.recent_round_trip > previous_round_trip + NOISE
            && period.sends > period.deliveries;
        let is_congested = !is_calm && (period.has_lost || is_filling);
        let streak = |reviews: u32, continues: bool| if continues { reviews + 1 } else { 0 };
        self.congested_reviews = streak(self.congested_reviews, is_congested);
        self.calm_reviews = streak(self.calm_reviews, is_calm);

        let can_back_off = match self.cap_bytes_per_tick {
            None if period.has_lost => self.congested_reviews >= REVIEWS_BEFORE_CAP,
            None => self.congested_reviews >= REVIEWS_BEFORE_CAP_WITHOUT_LOSS,
            Some(cap) => is_congested && cap > MIN_CAP_BYTES_PER_TICK,
        };
        self.stuck_reviews = streak(self.stuck_reviews, !is_calm && !is_draining && !can_back_off);
        if can_back_off {
            self.back_off();
        } else if is_calm {
            let sent_bytes_per_tick = period.sent_bytes as f32 / REVIEW_INTERVAL_TICKS as f32;
            self.raise_cap(sent_bytes_per_tick, previous_round_trip);
        } else if REVIEW_INTERVAL * self.stuck_reviews
            >= NEW_FLOOR_AFTER + 2 * self.recent_round_trip
        {
            self.floor_round_trip = self.recent_round_trip;
        }
    }

    fn back_off(&mut self) {
        // A back-off takes a round trip to show any effect, so the next waits that long.
        if self.since_back_off > self.recent_round_trip {
            let rate = self.cap_bytes_per_tick.unwrap_or(u8::MAX.into());
            self.cap_bytes_per_tick = Some(rate.min(self.usual_bytes_per_tick) * BACK_OFF_FACTOR);
            self.since_back_off = Duration::ZERO;
            if let Some(round_trip) = self.fast_raise_round_trip.take() {
                self.failed_fast_raise_round_trip = round_trip;
            }
        }
    }

    fn raise_cap(&mut self, sent_bytes_per_tick: f32, previous_round_trip: Duration) {
        self.usual_bytes_per_tick += (sent_bytes_per_tick - self.usual_bytes_per_tick) / 4.0;
        let Some(cap) = self.cap_bytes_per_tick else { return };
        // On a link that has always been narrow, even the least round trip includes the bottleneck.
        // The second condition keeps such a link from repeating a fast raise that has already
        // failed.
        let bottleneck_has_gone = self.recent_round_trip
            < self.path.least_round_trip + NO_BOTTLENECK_MARGIN
            && self.recent_round_trip + NO_BOTTLENECK_MARGIN < self.failed_fast_raise_round_trip;
        let raised = if bottleneck_has_gone {
            // While a queue drains, one review can measure less than the path's true round trip. If
            // a failure were remembered at that figure, no later round trip could be shorter.
            self.fast_raise_round_trip = Some(self.recent_round_trip.max(previous_round_trip));
            cap * FAST_RAISE_FACTOR
        } else {
            cap * (1.0 + SLOW_RAISE_STEP * self.calm_reviews as f32)
        };
        // Snapshots carry the cap to the client in one byte, so a cap that outgrows a byte is
        // lifted.
        self.cap_bytes_per_tick = (raised < u8::MAX.into()).then_some(raised);
        if self.cap_bytes_per_tick.is_none() {
            self.fast_raise_round_trip = None;
            self.failed_fast_raise_round_trip = Duration::MAX;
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

    /// Runs 30 ticks. Each sends 100 bytes, measures a round trip of `sample_ms`, and loses a
    /// packet if `loses` is set.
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
        assert!(caps.is_sorted_by(|earlier, later| earlier > later) && caps[2] < 30, "{caps:?}");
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
