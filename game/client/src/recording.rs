//! What a client passes to a recorder: its frames at a fixed rate, and its datagrams' timestamps.

use std::ops::Range;
use std::time::Duration;

use gloam_netcode::{SnapshotStats, Stamps};

use crate::client_frame::ClientFrame;
use crate::frame_clock::{FRAMES_PER_S, frame_from};
use crate::stage::Stage;

/// If the game was frozen for longer than this, the rest of that time is left out of the recording.
const MAX_CATCH_UP_FRAMES: u64 = 10 * FRAMES_PER_S as u64;

/// Frames are recorded for this long after a pause is asked for, since the server runs on briefly.
const PAUSE_LEAD_FRAMES: u64 = FRAMES_PER_S as u64 / 3;

/// The end of the link whose clock made some timestamps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkEnd {
    Client,
    Server,
}

/// A recorded round is a series of frames with timestamps among them, and then one `End`.
pub enum RecordingEvent {
    Frame(Box<ClientFrame>),
    Stamps(LinkEnd, Stamps),
    /// Holds the stage that followed the round, or `None` if the client was dropped during it.
    End(Option<Stage>),
}

/// Receives a client's recording. It is called on the network's thread, so it should not block.
pub trait RecordingSink: Send {
    /// Whether to record the round that is beginning.
    fn is_recording(&self) -> bool;

    fn push(&mut self, event: RecordingEvent);
}

#[derive(Default)]
struct RecordedRound {
    /// The number of the next frame to record. It is `None` until the round's first snapshot.
    next_frame: Option<u64>,
    /// One entry for each snapshot since the last recorded frame.
    snapshot_stats: Vec<SnapshotStats>,
    /// While a solo game is paused, the number of the first frame that is left out.
    paused_from_frame: Option<u64>,
}

/// A sink, and how far the recording of the current round has come.
pub(crate) struct Recording {
    sink: Box<dyn RecordingSink>,
    round: Option<RecordedRound>,
}

impl Recording {
    pub fn new(sink: Box<dyn RecordingSink>) -> Self {
        Self { sink, round: None }
    }

    /// Whether a round is being recorded.
    pub fn is_active(&self) -> bool {
        self.round.is_some()
    }

    /// Starts to record a round, if the sink wants that. A round that is being recorded goes on, so
    /// that a reconnect does not split it.
    pub fn begin_round(&mut self) {
        if self.sink.is_recording() {
            self.round.get_or_insert_default();
        }
        // A new connection resumes the game.
        self.set_paused(false);
    }

    /// Leaves the frames of a pause out of the recording.
    pub fn set_paused(&mut self, is_paused: bool) {
        if let Some(round) = &mut self.round {
            let first_left_out = round.next_frame.map(|frame| frame + PAUSE_LEAD_FRAMES);
            round.paused_from_frame =
                round.paused_from_frame.or(first_left_out).filter(|_| is_paused);
        }
    }

    /// The first snapshot starts the frames. `stats` is `None` for that one, and for a stale one.
    pub fn on_snapshot(&mut self, now: Duration, stats: Option<SnapshotStats>) {
        if let Some(round) = &mut self.round {
            round.next_frame.get_or_insert(frame_from(now));
            round.snapshot_stats.extend(stats);
        }
    }

    /// Returns the numbers of the frames before `now` that have yet to be recorded. The caller must
    /// record them.
    pub fn take_due_frames(&mut self, now: Duration) -> Range<u64> {
        let Some(round) = &mut self.round else { return 0..0 };
        let Some(next_frame) = &mut round.next_frame else { return 0..0 };
        let end = frame_from(now).max(*next_frame);
        let start = end.saturating_sub(MAX_CATCH_UP_FRAMES).max(*next_frame);
        *next_frame = end;
        let paused_from_frame = round.paused_from_frame.unwrap_or(u64::MAX);
        if start >= paused_from_frame {
            round.snapshot_stats.clear();
        }
        start..end.min(paused_from_frame)
    }

    pub fn add_frame(&mut self, mut frame: ClientFrame) {
        if let Some(round) = &mut self.round {
            frame.snapshot_stats = std::mem::take(&mut round.snapshot_stats);
            self.sink.push(RecordingEvent::Frame(Box::new(frame)));
        }
    }

    pub fn add_stamps(&mut self, end: LinkEnd, stamps: Stamps) {
        if self.is_active() {
            self.sink.push(RecordingEvent::Stamps(end, stamps));
        }
    }

    pub fn end_round(&mut self, next_stage: Option<Stage>) {
        if self.round.take().is_some() {
            self.sink.push(RecordingEvent::End(next_stage));
        }
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        self.end_round(None);
    }
}
