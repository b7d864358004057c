//! Says when each tick is due.

use std::time::Duration;

use gloam_netcode::Tick;
use gloam_rules::TICK_HZ;

/// After a stall the missed ticks are run, so that clients' clocks stay right. Time lost beyond
/// this many is given up: by then every connection has timed out.
const MAX_CATCH_UP_TICKS: u64 = 10 * TICK_HZ as u64;

pub(crate) struct Metronome {
    /// The tick that was run last.
    tick: Tick,
    /// Its number among all beats since time zero. Counting beats keeps rounding from adding up.
    beat: u64,
}

impl Metronome {
    pub fn new(tick: Tick) -> Self {
        Self { tick, beat: 0 }
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn next_due(&self) -> Duration {
        time_of(self.beat + 1)
    }

    pub fn ticks_since_last(&self, now: Duration) -> f32 {
        now.saturating_sub(time_of(self.beat)).as_secs_f32() * TICK_HZ as f32
    }

    /// Moves on one tick, if one is due.
    pub fn advance(&mut self, now: Duration) -> bool {
        let due_beat = (now * TICK_HZ).as_secs();
        let is_due = due_beat > self.beat;
        if is_due {
            self.beat = (self.beat + 1).max(due_beat.saturating_sub(MAX_CATCH_UP_TICKS));
            self.tick = self.tick + 1;
        }
        is_due
    }
}

fn time_of(beat: u64) -> Duration {
    // Rounds up, so that a beat is due at its own time.
    Duration::from_secs(beat) / TICK_HZ + Duration::from_nanos(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks_run(metronome: &mut Metronome, now: Duration) -> usize {
        std::iter::repeat_with(|| metronome.advance(now)).take_while(|&ran| ran).count()
    }

    #[test]
    fn thirty_ticks_take_a_second() {
        let mut metronome = Metronome::new(Tick(u32::MAX));
        for _ in 0..30 {
            let due = metronome.next_due();
            assert_eq!(ticks_run(&mut metronome, due - Duration::from_micros(1)), 0);
            assert_eq!(ticks_run(&mut metronome, due), 1);
        }
        assert_eq!(metronome.tick(), Tick(29));
        assert_eq!(metronome.next_due().as_millis(), 1033);
    }

    #[test]
    fn a_stall_is_made_up_for_within_a_limit() {
        let mut metronome = Metronome::new(Tick(0));
        assert_eq!(ticks_run(&mut metronome, Duration::from_secs(3)), 90);
        assert_eq!(ticks_run(&mut metronome, Duration::from_secs(3600)), 301);
    }
}
