//! From a file's bytes to its records.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use flate2::read::ZlibDecoder;
use gloam_protocol::{Mode, plain_line};

use crate::format::record::{ByteReader, RecordKind};
use crate::format::{Ending, FORMAT, Heading, MAGIC, MAX_FILE_BYTES, ReplayError};

/// As much as can be inflated, and whether that was all, with its checksum right.
pub(super) fn inflate(file: impl Read) -> Result<(Vec<u8>, bool), ReplayError> {
    let mut file = file.take(MAX_FILE_BYTES);
    let mut start = Vec::new();
    file.by_ref().take(MAGIC.len() as u64 + 2).read_to_end(&mut start)?;
    match start.strip_prefix(MAGIC) {
        Some(&[high, low]) if u16::from_be_bytes([high, low]) == FORMAT => {}
        Some(&[high, low]) => return Err(ReplayError::Newer(u16::from_be_bytes([high, low]))),
        _ if start.starts_with(MAGIC) || MAGIC.starts_with(&start) => {
            return Err(ReplayError::Empty);
        }
        _ => return Err(ReplayError::NotAReplay),
    }
    let mut records = Vec::new();
    match ZlibDecoder::new(file).take(MAX_FILE_BYTES + 1).read_to_end(&mut records) {
        _ if records.len() as u64 > MAX_FILE_BYTES => Err(ReplayError::TooLarge),
        Ok(_) => Ok((records, true)),
        Err(error)
            if matches!(error.kind(), ErrorKind::UnexpectedEof | ErrorKind::InvalidInput) =>
        {
            Ok((records, false))
        }
        Err(error) => Err(error.into()),
    }
}

/// What a list of replays shows. Its text is safe to print.
#[derive(Clone, Debug, PartialEq)]
pub struct ReplaySummary {
    pub heading: Heading,
    pub mode: Mode,
    pub recorded_frames: u32,
    /// `None` if the file was cut short.
    pub ending: Option<Ending>,
}

impl ReplaySummary {
    /// Quicker than opening the replay, and checks less.
    pub fn read(path: &Path) -> Result<Self, ReplayError> {
        let (records, _) = inflate(File::open(path)?)?;
        let mut bytes = ByteReader(&records);
        let mut summary = Self::begin(&mut bytes)?;
        while let Ok((kind, record)) = bytes.record() {
            summary.recorded_frames += u32::from(kind == RecordKind::Frame);
            if kind == RecordKind::Ending {
                summary.ending = record.json().ok();
            }
        }
        Ok(summary)
    }

    /// With no frames yet.
    pub(super) fn begin(bytes: &mut ByteReader) -> Result<Self, ReplayError> {
        let mut heading: Heading = bytes.expect(RecordKind::Heading)?.json()?;
        for text in [&mut heading.player, &mut heading.release] {
            *text = plain_line(text).unwrap_or_default();
        }
        let mode = heading.mode.parse().map_err(ReplayError::damaged)?;
        Ok(Self { heading, mode, recorded_frames: 0, ending: None })
    }

    pub fn seconds(&self) -> f64 {
        f64::from(self.recorded_frames) / f64::from(gloam_client::FRAMES_PER_S)
    }
}
