//! Sends less often while our own packets are queueing.
//!
//! The transport's congestion window has a floor, so that random loss cannot stall the game. In
//! exchange we back off by ourselves, on two signs together: the round trip has grown, and fewer
//! packets get through than we send. Loss alone is a poor link, and delay alone a longer route.

use std::time::Duration;

const REVIEW_EVERY_TICKS: u32 = 8;
/// Above this much queueing the rate falls, and below half of it the rate recovers.
const MAX_QUEUEING: Duration = Duration::from_millis(120);
const MAX_INTERVAL_TICKS: u32 = 6;
/// A delay that this many reviews at the lowest rate did not shorten is the path's own.
const PATIENCE_REVIEWS: u32 = 4;

pub(crate) struct Pacer {
    round_trip: Duration,
    /// The round trip with nothing queued.
    floor: Duration,
    at_last_review: Duration,
    futile_reviews: u32,
    /// Sends less deliveries, since the last review.
    shortfall: i32,
    was_congested: bool,
    interval_ticks: u32,
    ticks_since_send: u32,
    ticks_since_review: u32,
}

impl Pacer {
    pub fn new(round_trip: Duration) -> Self {
        Self {
            round_trip,
            floor: round_trip,
            at_last_review: round_trip,
            futile_reviews: 0,
            shortfall: 0,
            was_congested: false,
            interval_ticks: 1,
            ticks_since_send: 0,
            ticks_since_review: 0,
        }
    }

    pub fn round_trip(&self) -> Duration {
        self.round_trip
    }

    pub fn set_round_trip(&mut self, round_trip: Duration) {
        self.round_trip = round_trip;
        self.floor = self.floor.min(round_trip);
    }

    /// The other end has confirmed something new.
    pub fn note_delivery(&mut self) {
        self.shortfall -= 1;
    }

    /// Counts a tick, and says whether to send on it.
    pub fn tick(&mut self) -> bool {
        self.ticks_since_review = (self.ticks_since_review + 1) % REVIEW_EVERY_TICKS;
        if self.ticks_since_review == 0 {
            self.review();
        }
        self.ticks_since_send += 1;
        let due = self.ticks_since_send >= self.interval_ticks;
        if due {
            self.ticks_since_send = 0;
            self.shortfall += 1;
        }
        due
    }

    fn review(&mut self) {
        let queueing = self.round_trip - self.floor;
        let draining = self.round_trip < self.at_last_review;
        self.at_last_review = self.round_trip;
        // A change of route leaves one gap in the deliveries, so one review proves nothing.
        let congested = std::mem::take(&mut self.shortfall) > 0 && queueing > MAX_QUEUEING;
        let was_congested = std::mem::replace(&mut self.was_congested, congested);
        let is_ours = self.interval_ticks > 1 || (congested && was_congested);
        if queueing < MAX_QUEUEING / 2 {
            self.interval_ticks = (self.interval_ticks * 2 / 3).max(1);
            self.futile_reviews = 0;
        } else if self.interval_ticks == MAX_INTERVAL_TICKS || queueing <= MAX_QUEUEING || !is_ours
        {
            self.futile_reviews += u32::from(!draining);
        } else if !draining {
            self.interval_ticks += 1;
        }
        if self.futile_reviews >= PATIENCE_REVIEWS {
            self.floor = self.round_trip;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sends_in_a_second(pacer: &mut Pacer, round_trip_ms: u64) -> usize {
        pacer.set_round_trip(Duration::from_millis(round_trip_ms));
        (0..30).filter(|_| pacer.tick()).count()
    }

    #[test]
    fn queueing_thins_the_sends_until_it_ends() {
        let mut pacer = Pacer::new(Duration::from_millis(50));
        assert_eq!(sends_in_a_second(&mut pacer, 100), 30);
        let rates = [300, 400, 500, 600].map(|ms| sends_in_a_second(&mut pacer, ms));
        assert!(rates.iter().any(|&rate| rate <= 8), "{rates:?}");
        sends_in_a_second(&mut pacer, 50);
        assert_eq!(sends_in_a_second(&mut pacer, 50), 30);
    }

    #[test]
    fn a_longer_path_that_delivers_everything_is_not_thinned() {
        let mut pacer = Pacer::new(Duration::from_millis(30));
        pacer.set_round_trip(Duration::from_millis(400));
        for _ in 0..150 {
            assert!(pacer.tick());
            pacer.note_delivery();
        }
    }

    #[test]
    fn a_longer_lossy_path_is_not_thinned_for_ever() {
        let mut pacer = Pacer::new(Duration::from_millis(30));
        let rates: Vec<_> = (0..6).map(|_| sends_in_a_second(&mut pacer, 400)).collect();
        assert_eq!(rates.last(), Some(&30), "{rates:?}");
    }
}
