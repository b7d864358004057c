//! A recording of a real link, in mahimahi's format: each line is a time in milliseconds at which
//! 1,500 bytes may leave the queue.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// The largest recording. An hour of a 12 Mbit/s link takes 28 MB.
pub const MAX_TRACE_BYTES: u64 = 64 * 1024 * 1024;
const BYTES_PER_OPPORTUNITY: usize = 1500;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TraceError {
    #[error("line {0} is not a whole number of milliseconds")]
    NotATime(usize),
    #[error("line {0} goes back in time")]
    OutOfOrder(usize),
    #[error("it has no time above 0")]
    Empty,
    #[error("it is larger than {} MiB", MAX_TRACE_BYTES >> 20)]
    TooLarge,
}

/// One direction's delivery opportunities. It loops at its last time.
#[derive(Clone, PartialEq, Eq)]
pub struct Trace {
    file: Arc<str>,
    times_ms: Arc<[u32]>,
}

impl Trace {
    pub fn parse(file: &str, text: &str) -> Result<Self, TraceError> {
        if text.len() as u64 > MAX_TRACE_BYTES {
            return Err(TraceError::TooLarge);
        }
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
        let mut times_ms: Vec<u32> = Vec::new();
        for (number, line) in lines.filter(|(_, line)| !line.is_empty()) {
            let time_ms = line.parse().map_err(|_| TraceError::NotATime(number))?;
            if times_ms.last().is_some_and(|&last_ms| time_ms < last_ms) {
                return Err(TraceError::OutOfOrder(number));
            }
            times_ms.push(time_ms);
        }
        match times_ms.last() {
            None | Some(0) => Err(TraceError::Empty),
            Some(_) => Ok(Self { file: file.into(), times_ms: times_ms.into() }),
        }
    }

    pub fn file(&self) -> &str {
        &self.file
    }

    pub(super) fn length_ms(&self) -> u64 {
        self.times_ms[self.times_ms.len() - 1].into()
    }

    /// Opportunities are numbered on through every loop.
    fn time_ms(&self, opportunity: u64) -> u64 {
        let count = self.times_ms.len() as u64;
        let in_loop_ms = u64::from(self.times_ms[(opportunity % count) as usize]);
        opportunity / count * self.length_ms() + in_loop_ms
    }

    fn first_opportunity_from(&self, time_ms: u64) -> u64 {
        // A loop's last opportunities fall on the first moment of the next.
        let loops = time_ms.saturating_sub(1) / self.length_ms();
        let in_loop_ms = time_ms - loops * self.length_ms();
        let index = self.times_ms.partition_point(|&at_ms| u64::from(at_ms) < in_loop_ms);
        loops * self.times_ms.len() as u64 + index as u64
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Trace({:?})", self.file)
    }
}

/// How much of a trace the packets so far have used up.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Playback {
    /// Where in the recording time zero falls.
    start_ms: u64,
    opportunity: u64,
    used_bytes: usize,
}

impl Playback {
    pub fn starting_at(start_ms: u64) -> Self {
        Self { start_ms, ..Self::default() }
    }

    /// Queues a packet, and gives the time at which its last byte leaves.
    pub fn pass(&mut self, trace: &Trace, now: Duration, bytes: usize) -> Duration {
        let now_ms = self.start_ms + now.as_micros().div_ceil(1000) as u64;
        if trace.time_ms(self.opportunity) < now_ms {
            self.opportunity = trace.first_opportunity_from(now_ms);
            self.used_bytes = 0;
        }
        let last_byte = self.used_bytes + bytes - 1;
        self.opportunity += (last_byte / BYTES_PER_OPPORTUNITY) as u64;
        self.used_bytes = last_byte % BYTES_PER_OPPORTUNITY + 1;
        Duration::from_millis(trace.time_ms(self.opportunity) - self.start_ms)
    }
}
