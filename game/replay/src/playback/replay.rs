//! A replay that has been read through once, and can be entered anywhere.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use gloam_client::{FRAMES_PER_S, Stage, Welcome};
use gloam_netcode::Stamps;
use gloam_protocol::PackedContent;
use gloam_rules::Tile;
use gloam_rules::taming::RunEnd;

use super::cursor::{Aside, Cursor};
use super::file::{ReplaySummary, inflate};
use super::link::RecordedLink;
use super::marks::{Landmarks, Mark};
use crate::format::modes::format_of;
use crate::format::record::{ByteReader, RecordKind};
use crate::format::stamps::StampCoder;
use crate::format::{Ending, MAX_FRAMES, MarkKind, RecordedRules, ReplayError};

const FRAMES_BETWEEN_CHECKPOINTS: u32 = 10 * FRAMES_PER_S;
/// The results are shown for this long after the round.
const CLOSING_FRAMES: u32 = 2 * FRAMES_PER_S;
/// Things, summed over frames: 150 in each, for two hours. A thing that stands still takes no
/// bytes, so only this bounds the time that opening takes.
const MAX_POSES: usize = 64 * 1024 * 1024;

pub struct Replay {
    pub summary: ReplaySummary,
    pub link: RecordedLink,
    pub(super) records: Vec<u8>,
    /// At the first frame, and at every [`FRAMES_BETWEEN_CHECKPOINTS`] after it.
    checkpoints: Vec<Cursor>,
    landmarks: Landmarks,
}

impl Replay {
    pub fn open(path: &Path) -> Result<Self, ReplayError> {
        Self::read(File::open(path)?)
    }

    /// A file that is cut short or damaged after its first frame gives the frames before that.
    pub fn read(file: impl Read) -> Result<Self, ReplayError> {
        let (records, is_whole) = inflate(file)?;
        let mut replay = Self::from_records(records)?;
        replay.summary.ending.take_if(|_| !is_whole);
        Ok(replay)
    }

    /// From a file's records, once inflated.
    pub fn from_records(records: Vec<u8>) -> Result<Self, ReplayError> {
        let (mut summary, mut cursor) = read_opening(&records)?;
        let mut checkpoints = Vec::new();
        let mut landmarks = Landmarks::default();
        let mut ends = <[(StampCoder, Stamps); 2]>::default();
        let mut poses = 0;
        let cause = loop {
            let frame = cursor.common.frames;
            let advanced = cursor.advance(&records, |aside| {
                let (end, record) = match aside {
                    Aside::Record(RecordKind::ClientStamps, record) => (0, record),
                    Aside::Record(RecordKind::ServerStamps, record) => (1, record),
                    Aside::Record(RecordKind::Ending, record) => {
                        summary.ending = Some(record.json()?);
                        return Err(ReplayError::Empty);
                    }
                    Aside::Record(..) => return Err(ReplayError::damaged("it begins twice")),
                    Aside::Mark(kind) => {
                        landmarks.mark(frame, kind);
                        return Ok(());
                    }
                };
                let (coder, stamps) = &mut ends[end];
                coder.read(record, stamps)?;
                // Each end makes at most one of either kind for a tick.
                let is_possible =
                    stamps.sent.len().max(stamps.arrived.len()) <= MAX_FRAMES as usize;
                is_possible.then_some(()).ok_or(ReplayError::TooLarge)
            });
            poses += cursor.common.tracks.len();
            match advanced {
                _ if cursor.common.frames > MAX_FRAMES || poses > MAX_POSES => {
                    return Err(ReplayError::TooLarge);
                }
                Err(ReplayError::TooLarge) => return Err(ReplayError::TooLarge),
                Err(cause) => break cause,
                Ok(()) => landmarks.note(&cursor.common),
            }
            if frame.is_multiple_of(FRAMES_BETWEEN_CHECKPOINTS) {
                checkpoints.push(cursor.clone());
            }
        };
        summary.recorded_frames = cursor.common.frames;
        let last_frame = summary.recorded_frames.checked_sub(1).ok_or(cause)?;
        if matches!(&summary.ending, Some(Ending::Run(it)) if !matches!(it.end, RunEnd::Extracted | RunEnd::Disconnect))
        {
            landmarks.mark(last_frame, MarkKind::Death);
        }
        let [(_, client), (_, server)] = ends;
        let link = RecordedLink::between(&client, &server);
        Ok(Self { summary, link, records, checkpoints, landmarks })
    }

    /// Those that were recorded, and those that show the results. There is at least one.
    pub fn frames(&self) -> u32 {
        self.summary.recorded_frames + self.closing_stage().map_or(0, |_| CLOSING_FRAMES)
    }

    /// In order.
    pub fn marks(&self) -> &[Mark] {
        &self.landmarks.marks
    }

    /// How far each return on a new connection shifted the player, by frame.
    pub fn rejoin_jumps_px(&self) -> &[(u32, f32)] {
        &self.landmarks.rejoin_jumps_px
    }

    /// The tiles that the player had been on by a frame, on that connection.
    pub fn trail(&self, frame: u32) -> Vec<Tile> {
        let trail = &self.landmarks.trail;
        let past = &trail[..trail.partition_point(|(at, _)| *at <= frame)];
        past.iter().rev().map_while(|(_, tile)| *tile).collect()
    }

    pub(super) fn closing_stage(&self) -> Option<Stage> {
        self.summary.ending.as_ref()?.stage()
    }

    /// The last that is not after a frame.
    pub(super) fn checkpoint(&self, frame: u32) -> &Cursor {
        let index = (frame / FRAMES_BETWEEN_CHECKPOINTS) as usize;
        &self.checkpoints[index.min(self.checkpoints.len() - 1)]
    }
}

fn read_opening(records: &[u8]) -> Result<(ReplaySummary, Cursor), ReplayError> {
    let mut bytes = ByteReader(records);
    let summary = ReplaySummary::begin(&mut bytes)?;
    let RecordedRules { tuning, content } = bytes.expect(RecordKind::Rules)?.json()?;
    tuning.validate().map_err(ReplayError::damaged)?;
    content.validate().map_err(ReplayError::damaged)?;
    let packed_content = PackedContent::from_bytes([].into());
    let welcome = Welcome {
        tuning,
        content,
        packed_content,
        modes: vec![summary.mode],
        maps: Default::default(),
    };
    let mode = (format_of(summary.mode).open)(bytes.expect(RecordKind::Ground)?, &welcome)?;
    let cursor =
        Cursor::new(mode, welcome, summary.heading.first_frame, records.len() - bytes.0.len());
    Ok((summary, cursor))
}
