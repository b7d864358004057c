//! Writes the process's stderr on a thread of its own, so that a stalled reader blocks no other thread.

use std::io::{self, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

const MAX_QUEUED_LINES: usize = 1024;
/// How long [`finish`] waits for a reader that has stopped taking lines.
const READER_TIMEOUT: Duration = Duration::from_secs(1);

/// How many lines have entered the queue.
static QUEUED: AtomicU64 = AtomicU64::new(0);
/// How many of the queued lines the thread has written, or failed to write.
static HANDLED: AtomicU64 = AtomicU64::new(0);
static DROPPED: AtomicU64 = AtomicU64::new(0);
static QUEUE: LazyLock<SyncSender<Vec<u8>>> = LazyLock::new(|| {
    let (sender, receiver) = mpsc::sync_channel(MAX_QUEUED_LINES);
    // If the thread cannot start, the queue closes, and every line counts as dropped.
    let _ = thread::Builder::new().name("log".into()).spawn(move || write_lines(&receiver));
    sender
});

/// A writer that never waits or fails. Each write is one line, which is queued whole or dropped.
pub struct QueuedStderr;

impl Write for QueuedStderr {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let counter = if QUEUE.try_send(line.to_owned()).is_ok() { &QUEUED } else { &DROPPED };
        counter.fetch_add(1, Ordering::Relaxed);
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Returns how many lines found the queue full, or could not be written.
pub fn dropped_lines() -> u64 {
    DROPPED.load(Ordering::Relaxed)
}

/// Waits until the queued lines are written, for as long as the reader goes on taking them.
pub fn finish() {
    let mut handled = 0;
    let mut last_progress = Instant::now();
    while handled < QUEUED.load(Ordering::Relaxed) && last_progress.elapsed() < READER_TIMEOUT {
        let handled_now = HANDLED.load(Ordering::Relaxed);
        if handled_now > handled {
            handled = handled_now;
            last_progress = Instant::now();
        } else {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Writes each line. Once the reader has caught up, also logs how many lines it has missed.
fn write_lines(queue: &Receiver<Vec<u8>>) {
    let mut reported_drops = 0;
    for line in queue {
        let has_caught_up =
            || HANDLED.load(Ordering::Relaxed) + 1 >= QUEUED.load(Ordering::Relaxed);
        if io::stderr().write_all(&line).is_err() {
            DROPPED.fetch_add(1, Ordering::Relaxed);
        } else if dropped_lines() > reported_drops && has_caught_up() {
            let lines = dropped_lines() - reported_drops;
            reported_drops += lines;
            tracing::warn!(lines, "dropped lines of the log that stderr did not take in time");
        }
        HANDLED.fetch_add(1, Ordering::Relaxed);
    }
}
