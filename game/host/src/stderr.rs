//! The process's stderr, written by a thread of its own so that a stalled reader holds up nobody.

use std::io::{self, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

const MAX_QUEUED_LINES: usize = 1024;
/// How long [`finish`] waits for a reader that takes nothing.
const READER_TIMEOUT: Duration = Duration::from_secs(1);

static QUEUED: AtomicU64 = AtomicU64::new(0);
static HANDLED: AtomicU64 = AtomicU64::new(0);
static DROPPED: AtomicU64 = AtomicU64::new(0);
static LINES: LazyLock<SyncSender<Vec<u8>>> = LazyLock::new(|| {
    let (lines, queue) = mpsc::sync_channel(MAX_QUEUED_LINES);
    // With no thread the queue is closed, and every line counts as dropped.
    let _ = thread::Builder::new().name("log".into()).spawn(move || write_lines(&queue));
    lines
});

/// Never waits or fails. Each write is one line, which is queued whole or dropped.
pub struct Queued;

impl Write for Queued {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let count = if LINES.try_send(line.to_owned()).is_ok() { &QUEUED } else { &DROPPED };
        count.fetch_add(1, Ordering::Relaxed);
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Lines that found the queue full, or that stderr would not take.
pub fn dropped_lines() -> u64 {
    DROPPED.load(Ordering::Relaxed)
}

/// Waits until the queue is written, for as long as the reader goes on taking lines.
pub fn finish() {
    let mut handled = 0;
    let mut since = Instant::now();
    while handled < QUEUED.load(Ordering::Relaxed) && since.elapsed() < READER_TIMEOUT {
        match HANDLED.load(Ordering::Relaxed) {
            more if more > handled => (handled, since) = (more, Instant::now()),
            _ => thread::sleep(Duration::from_millis(1)),
        }
    }
}

fn write_lines(queue: &Receiver<Vec<u8>>) {
    let mut reported = 0;
    for line in queue {
        let is_last = || HANDLED.load(Ordering::Relaxed) + 1 >= QUEUED.load(Ordering::Relaxed);
        if io::stderr().write_all(&line).is_err() {
            DROPPED.fetch_add(1, Ordering::Relaxed);
        } else if dropped_lines() > reported && is_last() {
            let lines = dropped_lines() - reported;
            reported += lines;
            tracing::warn!(lines, "dropped lines of the log that stderr did not take in time");
        }
        HANDLED.fetch_add(1, Ordering::Relaxed);
    }
}
