//! What a client hands to a recorder: its frames at a steady rate, and its packets' stamps.

use std::time::Duration;

use gloam_netcode::{SnapshotStats, Stamps};

use crate::frame::ClientFrame;
use crate::state::Stage;

pub const FRAMES_PER_S: u32 = 60;
/// A game that was frozen for longer has the rest of that time left out.
const MAX_CATCH_UP_FRAMES: u64 = 10 * FRAMES_PER_S as u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkEnd {
    Client,
    Server,
}

/// A round is frames, with stamps among them, and then its end.
pub enum Taped {
    Frame(Box<ClientFrame>),
    Stamps(LinkEnd, Stamps),
    /// The stage that followed, or `None` if the client stopped in the round.
    End(Option<Stage>),
}

/// Its calls are made between packets, so they must not wait.
pub trait TapeSink: Send {
    /// Asked as each round begins.
    fn is_recording(&self) -> bool {
        true
    }

    fn take(&mut self, taped: Taped);
}

/// The time of a frame, on the client's clock.
pub fn frame_time(frame: u64) -> Duration {
    Duration::from_secs(frame) / FRAMES_PER_S
}

/// The first frame that is not before `time`.
pub fn frame_from(time: Duration) -> u64 {
    let frame = (time * FRAMES_PER_S).as_secs();
    frame + u64::from(frame_time(frame) < time)
}

/// A round that is being recorded.
#[derive(Default)]
pub(crate) struct Take {
    /// From its first snapshot on.
    pub next_frame: Option<u64>,
    /// Since the last frame.
    pub snapshot_stats: Vec<SnapshotStats>,
}

pub(crate) struct Tape {
    pub sink: Box<dyn TapeSink>,
    pub take: Option<Take>,
}

impl Tape {
    /// The frames before `now` that have not been taken yet.
    pub fn due_frames(&mut self, now: Duration) -> std::ops::Range<u64> {
        let Some(next) = self.take.as_mut().and_then(|take| take.next_frame.as_mut()) else {
            return 0..0;
        };
        let end = frame_from(now).max(*next);
        std::mem::replace(next, end).max(end.saturating_sub(MAX_CATCH_UP_FRAMES))..end
    }

    pub fn end(&mut self, stage: Option<Stage>) {
        if self.take.take().is_some() {
            self.sink.take(Taped::End(stage));
        }
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        self.end(None);
    }
}
