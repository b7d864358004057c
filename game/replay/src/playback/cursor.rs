//! All that the records have said up to some frame.

use std::collections::VecDeque;
use std::sync::Arc;

use gloam_client::{ClientFrame, ClientState, HeardLine, Stage, Welcome, frame_time};
use gloam_netcode::{SnapshotStats, push_bounded};
use gloam_protocol::{ChatLine, Roster, Utterance, plain_line};
use gloam_rules::MAX_SEATS;

use crate::format::frame_row::{FrameRow, visit_snapshot};
use crate::format::modes::{BoxedReader, StoredScene};
use crate::format::record::{ByteReader, RecordKind};
use crate::format::row::Row;
use crate::format::tracks::Tracks;
use crate::format::{CommonNote, MarkKind, ReplayError};

const MAX_LINES: usize = 32;
const MAX_SNAPSHOTS_A_FRAME: usize = 1024;

/// What a cursor passes on its way that no frame shows.
pub(super) enum Aside<'a> {
    Mark(MarkKind),
    Record(RecordKind, ByteReader<'a>),
}

pub(super) struct Cursor {
    pub mode: BoxedReader,
    pub common: Common,
}

/// The part that is the same in every mode.
#[derive(Clone)]
pub(super) struct Common {
    /// Where the next record begins.
    offset: usize,
    /// How many have been read. The cursor is at the last of them.
    pub frames: u32,
    first_frame: u32,
    pub row: FrameRow,
    pub tracks: Tracks,
    pub snapshots: Vec<SnapshotStats>,
    /// Of the last frame, its scene and the last snapshot.
    rows: [Row; 3],
    welcome: Arc<Welcome>,
    roster: Arc<Roster>,
    lines: Arc<VecDeque<HeardLine>>,
}

impl Clone for Cursor {
    fn clone(&self) -> Self {
        Self { mode: self.mode.boxed(), common: self.common.clone() }
    }
}

impl Cursor {
    /// Before the first frame, whose records begin at `offset`.
    pub fn new(mode: BoxedReader, welcome: Welcome, first_frame: u32, offset: usize) -> Self {
        let (frames, row, tracks, snapshots, rows, lines) = Default::default();
        let welcome = Arc::new(welcome);
        let roster = Arc::new(vec![None; MAX_SEATS]);
        let common = Common {
            offset,
            frames,
            first_frame,
            row,
            tracks,
            snapshots,
            rows,
            welcome,
            roster,
            lines,
        };
        Self { mode, common }
    }

    /// Reads on to the end of the next frame. An error means that there is none.
    pub fn advance<'a>(
        &mut self,
        records: &'a [u8],
        mut aside: impl FnMut(Aside<'a>) -> Result<(), ReplayError>,
    ) -> Result<(), ReplayError> {
        let mut bytes = ByteReader(&records[self.common.offset..]);
        self.mode.begin_frame();
        self.common.snapshots.clear();
        loop {
            let (kind, record) = bytes.record()?;
            self.common.offset = records.len() - bytes.0.len();
            match kind {
                RecordKind::Frame => return self.common.take_frame(record),
                RecordKind::Snapshot => self.common.take_snapshot(record)?,
                RecordKind::Note => self.common.take_note(record.json()?),
                RecordKind::ModeNote => {
                    self.mode.take_note(record)?.map_or(Ok(()), |mark| aside(Aside::Mark(mark)))?
                }
                _ => aside(Aside::Record(kind, record))?,
            }
        }
    }

    /// With things `share` of the way from where the frame before had them.
    pub fn frame(&self, share: f32) -> ClientFrame {
        let Common { row, tracks, snapshots, rows: [_, scene_row, _], .. } = &self.common;
        let index = self.common.frames.saturating_sub(1);
        let stage = if row.has_scene { Stage::Round } else { Stage::Loading };
        let mut frame = self.common.bare_frame(index, stage);
        row.fill(&mut frame, index);
        frame.snapshot_stats.clone_from(snapshots);
        let mut poses = tracks.poses(share);
        let scene = frame.status.zip(poses.next()).map(|(status, player)| StoredScene {
            columns: scene_row.columns(),
            told: status.newest_tick,
            own_progress: status.own_tick.1,
            player,
            things: poses.collect(),
        });
        self.mode.fill(&mut frame, scene);
        frame
    }
}

impl Common {
    /// With no round.
    pub fn bare_frame(&self, index: u32, stage: Stage) -> ClientFrame {
        let Self { welcome, roster, lines, .. } = self;
        let state = ClientState::replayed(stage, welcome.clone(), roster.clone(), lines.clone());
        ClientFrame::new(self.time_of(index), state)
    }

    fn time_of(&self, index: u32) -> std::time::Duration {
        frame_time(u64::from(self.first_frame) + u64::from(index))
    }

    fn take_frame(&mut self, mut record: ByteReader) -> Result<(), ReplayError> {
        let [frame_row, scene_row, _] = &mut self.rows;
        frame_row.read(&mut record)?;
        self.row.visit(&mut frame_row.columns());
        if self.row.has_scene {
            scene_row.read(&mut record)?;
            self.tracks.read(&mut record, self.row.clocks(self.frames))?;
        }
        self.frames += 1;
        Ok(())
    }

    fn take_snapshot(&mut self, mut record: ByteReader) -> Result<(), ReplayError> {
        let [.., row] = &mut self.rows;
        let mut stats = SnapshotStats::default();
        row.read(&mut record)?;
        visit_snapshot(&mut stats, &mut row.columns());
        self.snapshots.extend((self.snapshots.len() < MAX_SNAPSHOTS_A_FRAME).then_some(stats));
        Ok(())
    }

    fn take_note(&mut self, note: CommonNote) {
        let plain = |text: &mut String| *text = plain_line(text).unwrap_or_default();
        match note {
            CommonNote::Roster(roster) => {
                let mut roster = Arc::unwrap_or_clone(roster);
                roster.resize(MAX_SEATS, None);
                roster.iter_mut().flatten().for_each(|entry| plain(&mut entry.name));
                self.roster = roster.into();
            }
            CommonNote::Line { mut name, channel, mut said } => {
                plain(&mut name);
                if let Utterance::Text(text) = &mut said {
                    plain(text);
                }
                let number = self.lines.back().map_or(1, |last| last.number + 1);
                let line = ChatLine { speaker: None, name, channel, said };
                let heard = HeardLine { number, at: self.time_of(self.frames), line };
                push_bounded(Arc::make_mut(&mut self.lines), MAX_LINES, heard);
            }
        }
    }
}
