//! What a list of replays shows of each.

use std::fs::File;
use std::path::Path;

use gloam_client::FRAMES_PER_S;
use gloam_protocol::{Mode, plain_line};

use super::inflate::inflate;
use crate::format::record::{ByteReader, RecordKind};
use crate::format::{Ending, Heading, ReplayError, frames_in};

/// The text in a summary is safe to print.
#[derive(Clone, Debug, PartialEq)]
pub struct ReplaySummary {
    pub heading: Heading,
    pub mode: Mode,
    pub recorded_frames: u32,
    /// `None` if the file was cut short.
    pub ending: Option<Ending>,
}

impl ReplaySummary {
    /// This is quicker than opening the replay, because it decodes no frames.
    pub fn read(path: &Path) -> Result<Self, ReplayError> {
        let records = inflate(File::open(path)?)?.records;
        let mut bytes = ByteReader::new(&records);
        let mut summary = Self::read_heading(&mut bytes)?;
        let mut length_ticks = None::<u32>;
        while let Ok((kind, mut record)) = bytes.record() {
            match kind {
                RecordKind::Frame => summary.recorded_frames += 1,
                RecordKind::Tick => {
                    // The first record's number is the server's tick, and adds no length.
                    let added_ticks = record.unsigned().unwrap_or(0) as u32;
                    let ticks = length_ticks.map_or(0, |ticks| ticks.saturating_add(added_ticks));
                    length_ticks = Some(ticks);
                    summary.recorded_frames = frames_in(ticks);
                }
                RecordKind::Ending => summary.ending = Ending::read(record).ok(),
                _ => {}
            }
        }
        Ok(summary)
    }

    /// Reads the first record. The summary has no frames and no ending yet.
    pub(super) fn read_heading(bytes: &mut ByteReader) -> Result<Self, ReplayError> {
        let mut heading: Heading = bytes.expect_record(RecordKind::Heading)?.json()?;
        heading.player = plain_line(&heading.player).unwrap_or_default();
        heading.release = plain_line(&heading.release).unwrap_or_default();
        let mode = heading.mode.parse().map_err(ReplayError::damaged)?;
        Ok(Self { heading, mode, recorded_frames: 0, ending: None })
    }

    pub fn seconds(&self) -> f64 {
        f64::from(self.recorded_frames) / f64::from(FRAMES_PER_S)
    }
}
