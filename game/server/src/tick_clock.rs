//! The clock that says when each tick is due.

use std::time::Duration;

use gloam_netcode::Tick;
use gloam_rules::TICK_HZ;

/// After a stall, the server runs the ticks that it missed, so that clients' clocks stay right. It
/// runs at most this many, because after a longer stall the clients have given up on it.
const MAX_CATCH_UP_TICKS: u64 = 10 * TICK_HZ as u64;

pub(crate) struct TickClock {
    /// The tick that was run last.
    tick: Tick,
    /// How many ticks were due between time zero and `tick`. Due times are computed from this
    /// count, so that rounding errors do not add up.
    index: u64,
}

impl TickClock {
    pub fn new(tick: Tick) -> Self {
        Self { tick, index: 0 }
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn next_due(&self) -> Duration {
        time_of(self.index + 1)
    }

    /// Returns the time since the last tick was due, in ticks.
    pub fn ticks_since_last(&self, now: Duration) -> f32 {
        now.saturating_sub(time_of(self.index)).as_secs_f32() * TICK_HZ as f32
    }

    /// Whether more ticks are due than the server will catch up on.
    pub fn has_lost_time(&self, now: Duration) -> bool {
        now >= time_of(self.index + MAX_CATCH_UP_TICKS)
    }

    /// Advances by one tick if a tick is due, and returns whether it did.
    pub fn advance(&mut self, now: Duration) -> bool {
        let due_index = (now * TICK_HZ).as_secs();
        let is_due = due_index > self.index;
        if is_due {
            self.index = (self.index + 1).max(due_index.saturating_sub(MAX_CATCH_UP_TICKS));
            self.tick = self.tick + 1;
        }
        is_due
    }
}

fn time_of(index: u64) -> Duration {
    // The division rounds down. One more nanosecond makes sure that the tick is due at this time.
    Duration::from_secs(index) / TICK_HZ + Duration::from_nanos(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks_run(clock: &mut TickClock, now: Duration) -> usize {
        std::iter::repeat_with(|| clock.advance(now)).take_while(|&ran| ran).count()
    }

    #[test]
    fn thirty_ticks_take_a_second() {
        let mut clock = TickClock::new(Tick(u32::MAX));
        for _ in 0..30 {
            let due = clock.next_due();
            assert_eq!(ticks_run(&mut clock, due - Duration::from_micros(1)), 0);
            assert_eq!(ticks_run(&mut clock, due), 1);
        }
        assert_eq!(clock.tick(), Tick(29));
        assert_eq!(clock.next_due().as_millis(), 1033);
    }

    #[test]
    fn a_stall_is_made_up_for_within_a_limit() {
        let mut clock = TickClock::new(Tick(0));
        assert_eq!(ticks_run(&mut clock, Duration::from_secs(3)), 90);
        assert_eq!(ticks_run(&mut clock, Duration::from_secs(3600)), 301);
    }
}
