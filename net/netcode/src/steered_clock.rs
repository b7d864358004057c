//! A clock that keeps a chosen offset from local time, and changes that offset without a jump by
//! running a little fast or slow, which is called slewing.

/// An error above this would take seconds to slew away at the gentle rate. The clock then slews
/// faster, and its owner may make it jump.
pub(crate) const RESYNC_TICKS: f64 = 3.0;
/// The fraction by which the clock runs fast or slow to close a small error.
const GENTLE_SLEW: f64 = 0.05;
/// The fraction by which the clock runs fast or slow to close an error above [`RESYNC_TICKS`].
const URGENT_SLEW: f64 = 0.2;

/// Maps local time to the round's time. All times and offsets are in ticks.
///
/// Between the calls that change the clock, its reading depends on local time alone, so the frame
/// rate has no effect on it.
#[derive(Clone, Copy)]
pub(crate) struct SteeredClock {
    /// The local time of the last call to `steer`.
    steered_at: f64,
    offset_when_steered: f64,
    target_offset: f64,
}

impl SteeredClock {
    pub fn new(now: f64, offset: f64) -> Self {
        Self { steered_at: now, offset_when_steered: offset, target_offset: offset }
    }

    /// Returns the round's time at the local time `now`.
    pub fn reading(&self, now: f64) -> f64 {
        let max_correction = self.slew() * (now - self.steered_at).max(0.0);
        now + self.offset_when_steered + self.error().clamp(-max_correction, max_correction)
    }

    /// Returns the local time at which the clock reaches `reading`.
    pub fn time_of(&self, reading: f64) -> f64 {
        let ticks_to_go = reading - (self.steered_at + self.offset_when_steered);
        let slewing_ticks = ticks_to_go / (1.0 + self.slew().copysign(self.error()));
        if slewing_ticks * self.slew() < self.error().abs() {
            self.steered_at + slewing_ticks
        } else {
            reading - self.target_offset
        }
    }

    /// Starts to slew from the current offset toward `target_offset`.
    pub fn steer(&mut self, now: f64, target_offset: f64) {
        *self =
            Self { steered_at: now, offset_when_steered: self.reading(now) - now, target_offset };
    }

    pub fn target_offset(&self) -> f64 {
        self.target_offset
    }

    /// Returns how far the clock was behind its target when it was last steered.
    pub fn error(&self) -> f64 {
        self.target_offset - self.offset_when_steered
    }

    /// Moves the clock forward by `ticks` at once, and leaves its target as it is.
    pub fn jump(&mut self, ticks: f64) {
        self.offset_when_steered += ticks;
    }

    fn slew(&self) -> f64 {
        if self.error().abs() > RESYNC_TICKS { URGENT_SLEW } else { GENTLE_SLEW }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_ticks_are_steered_out_gently_and_more_urgently() {
        let mut clock = SteeredClock::new(0.0, 0.0);
        clock.steer(0.0, 3.0);
        assert_eq!([0.0, 20.0, 100.0].map(|now| clock.reading(now)), [0.0, 21.0, 103.0]);
        clock.steer(100.0, -1.0);
        assert_eq!([100.0, 110.0, 200.0].map(|now| clock.reading(now)), [103.0, 111.0, 199.0]);
    }

    #[test]
    fn time_of_undoes_reading() {
        for target_offset in [-9.0, 3.0, 5.0, 7.0] {
            let mut clock = SteeredClock::new(0.0, 5.0);
            clock.steer(10.0, target_offset);
            for now in [10.0, 11.5, 49.0, 51.0, 400.0] {
                assert!((clock.time_of(clock.reading(now)) - now).abs() < 1e-9);
            }
        }
    }
}
