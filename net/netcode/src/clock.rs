//! A clock that follows the server's at a chosen distance, without visible jumps.

/// Steering out an error above this at the gentle rate would take seconds.
pub(crate) const RESYNC_TICKS: f64 = 3.0;
/// How much faster or slower than real time the clock runs, for a small error and for a large one.
const GENTLE_SLEW: f64 = 0.05;
const URGENT_SLEW: f64 = 0.2;

/// Maps local time to the round's time, both in ticks. It is a function of time alone between
/// calls that change it, so the frame rate has no effect on it.
#[derive(Clone, Copy)]
pub(crate) struct SteeredClock {
    steered_at: f64,
    offset_then: f64,
    target_offset: f64,
}

impl SteeredClock {
    pub fn new(now: f64, offset: f64) -> Self {
        Self { steered_at: now, offset_then: offset, target_offset: offset }
    }

    pub fn reading(&self, now: f64) -> f64 {
        let reach = self.slew() * (now - self.steered_at).max(0.0);
        now + self.offset_then + self.error().clamp(-reach, reach)
    }

    /// The local time at which the clock reaches `reading`.
    pub fn time_of(&self, reading: f64) -> f64 {
        let ahead = reading - (self.steered_at + self.offset_then);
        let slewing_ticks = ahead / (1.0 + self.slew().copysign(self.error()));
        if slewing_ticks * self.slew() < self.error().abs() {
            self.steered_at + slewing_ticks
        } else {
            reading - self.target_offset
        }
    }

    pub fn steer(&mut self, now: f64, target_offset: f64) {
        *self = Self { steered_at: now, offset_then: self.reading(now) - now, target_offset };
    }

    pub fn target_offset(&self) -> f64 {
        self.target_offset
    }

    /// How far it had yet to gain when it was last steered.
    pub fn error(&self) -> f64 {
        self.target_offset - self.offset_then
    }

    /// Closes this much of the error at once.
    pub fn jump(&mut self, ticks: f64) {
        self.offset_then += ticks;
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
