//! A position in a replay, which can be moved on or set to any frame.

use std::sync::Arc;

use gloam_client::ClientFrame;

use super::cursor::Cursor;
use super::replay::Replay;

pub struct Playhead {
    replay: Arc<Replay>,
    /// It stays at the last recorded frame while the results are shown.
    cursor: Cursor,
    index: u32,
}

impl Playhead {
    /// A playhead at the first frame.
    pub fn new(replay: Arc<Replay>) -> Self {
        Self { cursor: replay.checkpoint_for(0).clone(), replay, index: 0 }
    }

    pub fn replay(&self) -> &Arc<Replay> {
        &self.replay
    }

    /// The index of the current frame, from 0.
    pub fn index(&self) -> u32 {
        self.index
    }

    /// Moves to the next frame. Returns false, and stays, if there is none.
    pub fn advance(&mut self) -> bool {
        if self.index + 1 == self.replay.frames() {
            return false;
        }
        self.index += 1;
        if self.index < self.replay.summary.recorded_frames {
            let read = self.cursor.advance(&self.replay.records, |_| Ok(()));
            read.expect("these frames were read as the replay was opened");
        }
        true
    }

    /// Moves to the frame at `index`, or to the last frame if there are fewer.
    pub fn seek(&mut self, index: u32) {
        self.cursor = self.replay.checkpoint_for(index).clone();
        self.index = self.cursor.frames - 1;
        while self.index < index && self.advance() {}
    }

    pub fn frame(&self) -> ClientFrame {
        self.frame_between(1.0)
    }

    /// The current frame, with everything only `share` of the way from where the previous frame had
    /// it. Slow motion uses this to stay smooth.
    pub fn frame_between(&self, share: f32) -> ClientFrame {
        if self.index >= self.cursor.frames
            && let Some(stage) = self.replay.results_stage()
        {
            return self.cursor.frame_without_round(self.index, stage);
        }
        self.cursor.frame(share)
    }
}
