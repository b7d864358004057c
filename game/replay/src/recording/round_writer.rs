//! Compresses one player's rounds, and writes each to a file of its own.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use gloam_client::{ClientFrame, FRAMES_PER_S, RecordingEvent};

use super::frame_encoder::FrameEncoder;
use super::recorder_error::RecorderError;
use super::replay_file::ReplayFile;
use super::replay_folder::ReplayFolder;
use crate::format::{Ending, FRAMES_FORMAT, MAGIC, MAX_FRAMES, MAX_RECORDED_BYTES};

/// A crash loses at most these frames, and those that are still queued for the recorder's thread.
const FRAMES_PER_FLUSH: u32 = FRAMES_PER_S;

#[derive(Default)]
enum State {
    #[default]
    BetweenRounds,
    Writing(Box<OpenRound>),
    /// The file is full or could not be written, so the rest of this round is not recorded.
    Skipping,
}

#[derive(Default)]
pub(super) struct RoundWriter {
    pub keeps_chat: bool,
    state: State,
}

impl RoundWriter {
    /// After an error, the round's file holds what was written before the error.
    pub fn write(
        &mut self,
        event: RecordingEvent,
        folder: &mut ReplayFolder,
    ) -> Result<(), RecorderError> {
        match event {
            RecordingEvent::Frame(frame) => self.write_frame(frame, folder),
            RecordingEvent::Stamps(end, stamps) => {
                if let State::Writing(round) = &mut self.state {
                    round.encoder.write_stamps(end, &stamps);
                }
                Ok(())
            }
            RecordingEvent::End(next_stage) => match std::mem::take(&mut self.state) {
                State::Writing(round) => round.end(&Ending::from_next_stage(next_stage), folder),
                State::BetweenRounds | State::Skipping => Ok(()),
            },
        }
    }

    fn write_frame(
        &mut self,
        frame: Box<ClientFrame>,
        folder: &mut ReplayFolder,
    ) -> Result<(), RecorderError> {
        // Every early return leaves the state at `Skipping`.
        let mut round = match std::mem::replace(&mut self.state, State::Skipping) {
            State::Writing(round) => round,
            State::Skipping => return Ok(()),
            State::BetweenRounds => match FrameEncoder::begin(&frame) {
                Some(encoder) => Box::new(OpenRound::new(encoder)),
                None => return Ok(()),
            },
        };
        if round.is_full() {
            return round.end(&Ending::Stopped, folder);
        }
        let is_flush_due = round.encoder.frames().is_multiple_of(FRAMES_PER_FLUSH);
        round.encoder.write_frame(frame, self.keeps_chat);
        if is_flush_due {
            round.flush(folder)?;
        }
        self.state = State::Writing(round);
        Ok(())
    }
}

struct OpenRound {
    encoder: FrameEncoder,
    /// Its inner buffer holds the compressed bytes that have yet to reach the file.
    zlib: ZlibEncoder<Vec<u8>>,
    file: ReplayFile,
}

impl OpenRound {
    fn new(encoder: FrameEncoder) -> Self {
        let header = [MAGIC, &FRAMES_FORMAT.to_be_bytes()].concat();
        let file = ReplayFile::named_after(&encoder.heading);
        Self { encoder, zlib: ZlibEncoder::new(header, Compression::default()), file }
    }

    fn is_full(&self) -> bool {
        let record_bytes = self.zlib.total_in() + self.encoder.out.bytes.len() as u64;
        self.encoder.frames() == MAX_FRAMES || record_bytes > MAX_RECORDED_BYTES
    }

    fn flush(&mut self, folder: &mut ReplayFolder) -> Result<(), RecorderError> {
        let records = std::mem::take(&mut self.encoder.out.bytes);
        let compressed = self.zlib.write_all(&records).and_then(|()| self.zlib.flush());
        compressed.map_err(|cause| folder.unwritable(cause))?;
        folder.append(&mut self.file, &std::mem::take(self.zlib.get_mut()))
    }

    fn end(mut self, ending: &Ending, folder: &mut ReplayFolder) -> Result<(), RecorderError> {
        ending.write(&mut self.encoder.out);
        let rest = self.zlib.write_all(&self.encoder.out.bytes).and_then(|()| self.zlib.finish());
        let rest = rest.map_err(|cause| folder.unwritable(cause))?;
        folder.append(&mut self.file, &rest)
    }
}
