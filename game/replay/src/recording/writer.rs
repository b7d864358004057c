//! Writes one player's rounds, each to a file of its own.

use std::io::Write;
use std::time::UNIX_EPOCH;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use gloam_client::{FRAMES_PER_S, Taped};

use super::encoder::Encoder;
use super::folder::{RecorderError, ReplayFile, ReplayFolder};
use crate::format::record::RecordKind;
use crate::format::{Ending, FORMAT, MAGIC, MAX_FILE_BYTES, MAX_FRAMES};

/// A crash loses no more than these, and those that are still on their way here.
const FRAMES_A_FLUSH: u32 = FRAMES_PER_S;
/// Leaves room for one more flush, and the ending.
const MAX_BYTES: u64 = MAX_FILE_BYTES - 8 * 1024 * 1024;

struct OpenFile {
    encoder: Encoder,
    /// Holds the compressed bytes that have not reached the file.
    zlib: ZlibEncoder<Vec<u8>>,
    file: ReplayFile,
}

#[derive(Default)]
enum State {
    #[default]
    BetweenRounds,
    Writing(Box<OpenFile>),
    /// The rest of this round is not recorded.
    Skipping,
}

#[derive(Default)]
pub(super) struct RoundWriter {
    pub is_from_host: bool,
    pub keeps_chat: bool,
    state: State,
}

impl RoundWriter {
    pub fn for_host() -> Self {
        Self { is_from_host: true, ..Self::default() }
    }

    /// After an error, the round's file holds what was written before it.
    pub fn take(&mut self, taped: Taped, folder: &mut ReplayFolder) -> Result<(), RecorderError> {
        match (std::mem::replace(&mut self.state, State::Skipping), taped) {
            (state, Taped::End(next)) => {
                self.state = State::BetweenRounds;
                let State::Writing(open) = state else { return Ok(()) };
                open.end(&Ending::before(next), folder)
            }
            (State::BetweenRounds, Taped::Frame(frame)) => {
                let now_s = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
                let Some(encoder) = Encoder::begin(&frame, self.is_from_host, now_s) else {
                    return Ok(());
                };
                self.state = State::Writing(OpenFile::begin(encoder).into());
                self.take(Taped::Frame(frame), folder)
            }
            (State::Writing(open), Taped::Frame(_)) if open.is_full() => {
                open.end(&Ending::Stopped, folder)
            }
            (State::Writing(mut open), Taped::Frame(frame)) => {
                open.encoder.frame(frame, self.keeps_chat);
                let is_due = open.encoder.frames % FRAMES_A_FLUSH == 1;
                let flushed = if is_due { open.flush(folder) } else { Ok(()) };
                flushed.map(|()| self.state = State::Writing(open))
            }
            (mut state, Taped::Stamps(end, stamps)) => {
                if let State::Writing(open) = &mut state {
                    open.encoder.stamps(end, &stamps);
                }
                self.state = state;
                Ok(())
            }
            (State::Skipping, Taped::Frame(_)) => Ok(()),
        }
    }
}

impl OpenFile {
    fn begin(encoder: Encoder) -> Self {
        let header = [MAGIC, &FORMAT.to_be_bytes()].concat();
        let file = ReplayFile::named_for(&encoder.heading);
        Self { encoder, zlib: ZlibEncoder::new(header, Compression::default()), file }
    }

    fn is_full(&self) -> bool {
        self.encoder.frames == MAX_FRAMES
            || self.zlib.total_in() + self.encoder.out.0.len() as u64 > MAX_BYTES
    }

    fn flush(&mut self, folder: &mut ReplayFolder) -> Result<(), RecorderError> {
        let records = std::mem::take(&mut self.encoder.out.0);
        let compressed = self.zlib.write_all(&records).and_then(|()| self.zlib.flush());
        compressed.map_err(|cause| folder.unwritable(cause))?;
        folder.append(&mut self.file, &std::mem::take(self.zlib.get_mut()))
    }

    fn end(mut self, ending: &Ending, folder: &mut ReplayFolder) -> Result<(), RecorderError> {
        self.encoder.out.json(RecordKind::Ending, ending);
        let rest = self.zlib.write_all(&self.encoder.out.0).and_then(|()| self.zlib.finish());
        let rest = rest.map_err(|cause| folder.unwritable(cause))?;
        folder.append(&mut self.file, &rest)
    }
}
