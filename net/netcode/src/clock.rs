//! A clock that follows the server's at a chosen distance, without visible jumps.

/// An error above this is closed at once, since steering it out would take seconds.
pub(crate) const RESYNC_TICKS: f64 = 3.0;
/// How much faster or slower than real time the clock may run.
const MAX_SLEW: f64 = 0.05;

/// Maps local time to the round's time, both in ticks. It is a function of time alone between
/// calls to `steer`, so the frame rate has no effect on it.
#[derive(Clone, Copy)]
pub(crate) struct SteeredClock {
    steered_at: f64,
    offset_then: f64,
    target_offset: f64,
    jumped_at: f64,
}

impl SteeredClock {
    pub fn new(now: f64, offset: f64) -> Self {
        Self { steered_at: now, offset_then: offset, target_offset: offset, jumped_at: now }
    }

    pub fn reading(&self, now: f64) -> f64 {
        let reach = MAX_SLEW * (now - self.steered_at).max(0.0);
        now + self.offset_then + (self.target_offset - self.offset_then).clamp(-reach, reach)
    }

    /// The local time at which the clock reaches `reading`.
    pub fn time_of(&self, reading: f64) -> f64 {
        let error = self.target_offset - self.offset_then;
        let ahead = reading - (self.steered_at + self.offset_then);
        let slewing_ticks = ahead / (1.0 + MAX_SLEW.copysign(error));
        let time = if slewing_ticks * MAX_SLEW < error.abs() {
            self.steered_at + slewing_ticks
        } else {
            reading - self.target_offset
        };
        time.max(self.jumped_at)
    }

    pub fn steer(&mut self, now: f64, target_offset: f64) {
        let offset_then = self.reading(now) - now;
        *self = if (target_offset - offset_then).abs() > RESYNC_TICKS {
            Self::new(now, target_offset)
        } else {
            Self { steered_at: now, offset_then, target_offset, ..*self }
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_ticks_are_steered_out_and_more_are_jumped() {
        let mut clock = SteeredClock::new(0.0, 0.0);
        clock.steer(0.0, 3.0);
        assert_eq!([0.0, 20.0, 100.0].map(|now| clock.reading(now)), [0.0, 21.0, 103.0]);
        clock.steer(100.0, -0.5);
        assert_eq!(clock.reading(100.0), 99.5);
    }

    #[test]
    fn time_of_undoes_reading() {
        for target_offset in [3.0, 5.0, 7.0] {
            let mut clock = SteeredClock::new(0.0, 5.0);
            clock.steer(10.0, target_offset);
            for now in [10.0, 11.5, 49.0, 51.0, 400.0] {
                assert!((clock.time_of(clock.reading(now)) - now).abs() < 1e-9);
            }
        }
    }
}
