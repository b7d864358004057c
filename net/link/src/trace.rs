//! A recording of a real link's capacity, in mahimahi's format. Each line is a *delivery
//! opportunity*: a time in milliseconds at which 1,500 bytes may leave the queue.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// The size of the largest trace that is accepted. An hour of a 12 Mbit/s link takes 28 MB.
pub const MAX_TRACE_BYTES: u64 = 64 * 1024 * 1024;
const BYTES_PER_OPPORTUNITY: usize = 1500;

/// Why a trace's text cannot be parsed. Lines are numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TraceError {
    /// The line holds something other than a time.
    #[error("line {0} is not a whole number of milliseconds")]
    NotATime(usize),
    /// The time on the line is earlier than the time before it.
    #[error("line {0} goes back in time")]
    OutOfOrder(usize),
    /// The trace covers no time, and so cannot be repeated.
    #[error("it has no time above 0")]
    Empty,
    /// The text is longer than [`MAX_TRACE_BYTES`].
    #[error("it is larger than {} MiB", MAX_TRACE_BYTES >> 20)]
    TooLarge,
}

/// The times at which one direction of a recorded link could deliver 1,500 bytes. The trace repeats
/// after the last of these times.
#[derive(Clone, PartialEq, Eq)]
pub struct Trace {
    file: Arc<str>,
    /// The times in order. There is at least one, and the last is above zero.
    times_ms: Arc<[u32]>,
}

impl Trace {
    /// Parses one time on each line. `file` is the name that a spec prints for the trace.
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

    /// Returns the name of the file that the trace came from.
    pub fn file(&self) -> &str {
        &self.file
    }

    pub(crate) fn length_ms(&self) -> u64 {
        self.times_ms[self.times_ms.len() - 1].into()
    }

    /// Returns the time of an opportunity. The numbers keep rising when the trace repeats.
    fn time_ms(&self, opportunity: u64) -> u64 {
        let count = self.times_ms.len() as u64;
        let in_loop_ms = u64::from(self.times_ms[(opportunity % count) as usize]);
        opportunity / count * self.length_ms() + in_loop_ms
    }

    /// Returns the number of the first opportunity at or after `time_ms`.
    fn first_opportunity_from(&self, time_ms: u64) -> u64 {
        // The last opportunities of one loop fall on the first millisecond of the next loop.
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

/// Returns the name of one direction's file in a pair of traces, `STEM.up` and `STEM.down`. `typed`
/// may be the stem, or whatever a shell's completion has made of it.
pub(crate) fn file_of_pair(typed: &str, direction: &str) -> String {
    let stem = [".up", ".down", "."].into_iter().find_map(|ending| typed.strip_suffix(ending));
    format!("{}.{direction}", stem.unwrap_or(typed))
}

/// How much of a trace's capacity the packets so far have used.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TraceCursor {
    /// The time in the trace that corresponds to the link's time zero.
    start_ms: u64,
    /// The opportunity in which the last packet ended.
    opportunity: u64,
    /// How many bytes of that opportunity are taken.
    used_bytes: usize,
}

impl TraceCursor {
    pub fn starting_at(start_ms: u64) -> Self {
        Self { start_ms, ..Self::default() }
    }

    /// Queues a packet, and returns the time at which its last byte leaves the queue.
    pub fn enqueue(&mut self, trace: &Trace, now: Duration, bytes: usize) -> Duration {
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
