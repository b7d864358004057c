//! An opened replay. Opening reads every frame once, so that playing can start anywhere.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use gloam_client::{FRAMES_PER_S, LinkEnd, SharedMaps, Stage, Welcome};
use gloam_protocol::PackedContent;
use gloam_rules::Tile;
use gloam_rules::taming::RunEnd;

use super::cursor::{Cursor, Found};
use super::frame_index::{FrameIndex, Mark};
use super::inflate::inflate;
use super::link_stamps::LinkStamps;
use super::recorded_link::RecordedLink;
use super::replay_summary::ReplaySummary;
use super::ticks::ticks_to_frames;
use crate::format::modes::format_of;
use crate::format::record::{ByteReader, RecordKind};
use crate::format::{Ending, MAX_FRAMES, MAX_POSES, MarkKind, RecordedRules, ReplayError};

const FRAMES_BETWEEN_CHECKPOINTS: u32 = 10 * FRAMES_PER_S;
/// The results are shown for this long after the round.
const RESULTS_FRAMES: u32 = 2 * FRAMES_PER_S;

pub struct Replay {
    pub summary: ReplaySummary,
    pub link: RecordedLink,
    /// The records in format 1, to which a host's ticks have been converted.
    pub(crate) records: Vec<u8>,
    /// A cursor at the first frame, and at every [`FRAMES_BETWEEN_CHECKPOINTS`] after it.
    checkpoints: Vec<Cursor>,
    index: FrameIndex,
}

impl Replay {
    pub fn open(path: &Path) -> Result<Self, ReplayError> {
        Self::read(File::open(path)?)
    }

    /// If the file is cut short or damaged after its first frame, the replay has the frames before
    /// that place, and no ending.
    pub fn read(file: impl Read) -> Result<Self, ReplayError> {
        let inflated = inflate(file)?;
        let mut replay = Self::from_records(inflated.records)?;
        if !inflated.is_whole {
            replay.summary.ending = None;
        }
        Ok(replay)
    }

    /// Opens a replay from its file's decompressed records.
    pub fn from_records(records: Vec<u8>) -> Result<Self, ReplayError> {
        let records = ticks_to_frames(records)?;
        let (mut summary, mut cursor) = read_opening(&records)?;
        let mut checkpoints = Vec::new();
        let mut index = FrameIndex::default();
        let mut stamps = LinkStamps::default();
        let mut poses = 0;
        let reason_for_stop = loop {
            let frame = cursor.frames;
            let advanced = cursor.advance(&records, |found| match found {
                Found::Mark(kind) => {
                    index.mark(frame, kind);
                    Ok(())
                }
                Found::Record(RecordKind::ClientStamps, body) => stamps.read(LinkEnd::Client, body),
                Found::Record(RecordKind::ServerStamps, body) => stamps.read(LinkEnd::Server, body),
                Found::Record(RecordKind::Ending, body) => {
                    summary.ending = Some(Ending::read(body)?);
                    // No frame follows the ending.
                    Err(ReplayError::Empty)
                }
                Found::Record(..) => Err(ReplayError::damaged("it begins twice")),
            });
            poses += cursor.tracks.len();
            if cursor.frames > MAX_FRAMES || poses > MAX_POSES {
                return Err(ReplayError::TooLarge);
            }
            match advanced {
                Ok(()) => index.add_frame(&cursor),
                Err(ReplayError::TooLarge) => return Err(ReplayError::TooLarge),
                Err(reason) => break reason,
            }
            if frame.is_multiple_of(FRAMES_BETWEEN_CHECKPOINTS) {
                checkpoints.push(cursor.clone());
            }
        };
        if cursor.frames == 0 {
            return Err(reason_for_stop);
        }
        summary.recorded_frames = cursor.frames;
        if let Some(Ending::Run(report)) = &summary.ending
            && !matches!(report.end, RunEnd::Extracted | RunEnd::Disconnect)
        {
            index.mark(cursor.frames - 1, MarkKind::Death);
        }
        let link = RecordedLink::between(&stamps.client, &stamps.server);
        Ok(Self { summary, link, records, checkpoints, index })
    }

    /// Counts the recorded frames, and those after them that show the results. It is at least 1.
    pub fn frames(&self) -> u32 {
        let results_frames = if self.results_stage().is_some() { RESULTS_FRAMES } else { 0 };
        self.summary.recorded_frames + results_frames
    }

    /// The marks of the timeline, in order of frame.
    pub fn marks(&self) -> &[Mark] {
        &self.index.marks
    }

    /// For each reconnect that moved the player, its frame and the distance.
    pub fn rejoin_jumps_px(&self) -> &[(u32, f32)] {
        &self.index.rejoin_jumps_px
    }

    /// The tiles that the player had visited by `frame` since they last connected, newest first.
    pub fn trail(&self, frame: u32) -> Vec<Tile> {
        self.index.trail(frame)
    }

    pub(super) fn results_stage(&self) -> Option<Stage> {
        self.summary.ending.as_ref()?.results_stage()
    }

    /// The last checkpoint that is not after `frame`.
    pub(super) fn checkpoint_for(&self, frame: u32) -> &Cursor {
        let index = (frame / FRAMES_BETWEEN_CHECKPOINTS) as usize;
        &self.checkpoints[index.min(self.checkpoints.len() - 1)]
    }
}

/// Reads the heading, the rules and the ground, and returns a cursor before the first frame.
fn read_opening(records: &[u8]) -> Result<(ReplaySummary, Cursor), ReplayError> {
    let mut bytes = ByteReader::new(records);
    let summary = ReplaySummary::read_heading(&mut bytes)?;
    let rules: RecordedRules = bytes.expect_record(RecordKind::Rules)?.json()?;
    let (tuning, content) = rules.restore()?;
    let welcome = Welcome {
        tuning: Arc::new(tuning),
        content: Arc::new(content),
        packed_content: PackedContent::from_bytes([].into()),
        modes: vec![summary.mode],
        maps: SharedMaps::default(),
    };
    let mode = format_of(summary.mode).open(bytes.expect_record(RecordKind::Ground)?, &welcome)?;
    let offset = records.len() - bytes.unread.len();
    let cursor = Cursor::new(mode, welcome, summary.heading.first_frame, offset);
    Ok((summary, cursor))
}
