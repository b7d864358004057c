//! A position in a replay's records, with the state that the records up to there have built.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use gloam_client::{ClientFrame, ClientState, ReceivedLine, Stage, Welcome, frame_time};
use gloam_netcode::{SnapshotStats, push_bounded};
use gloam_protocol::{ChatLine, Roster, Utterance, plain_line};
use gloam_rules::MAX_SEATS;

use crate::format::common_note::CommonNote;
use crate::format::frame_row::{FrameRow, visit_snapshot_stats};
use crate::format::modes::{ModeReader, StoredScene};
use crate::format::record::{ByteReader, RecordKind};
use crate::format::row::Row;
use crate::format::stored::Stored;
use crate::format::tracks::Tracks;
use crate::format::{MarkKind, ReplayError};

const MAX_CHAT_LINES: usize = 32;
const MAX_SNAPSHOTS_PER_FRAME: usize = 1024;

/// Something that a cursor finds between frames, and that is no part of any frame.
pub(super) enum Found<'a> {
    Mark(MarkKind),
    Record(RecordKind, ByteReader<'a>),
}

#[derive(Clone)]
pub(super) struct Cursor {
    /// How many frames have been read. The cursor is at the last of them, the *current* frame.
    pub frames: u32,
    pub row: FrameRow,
    pub tracks: Tracks,
    /// The snapshots that arrived between the previous frame and the current one.
    pub snapshots: Vec<SnapshotStats>,
    /// Where the next record begins.
    offset: usize,
    /// The number of the replay's first frame on the client's clock.
    first_frame: u32,
    frame_row: Row,
    scene_row: Row,
    stats_row: Row,
    mode: Box<dyn ModeReader>,
    welcome: Arc<Welcome>,
    roster: Arc<Roster>,
    lines: Arc<VecDeque<ReceivedLine>>,
}

impl Cursor {
    /// A cursor before the first frame, whose records begin at `offset`.
    pub fn new(
        mode: Box<dyn ModeReader>,
        welcome: Welcome,
        first_frame: u32,
        offset: usize,
    ) -> Self {
        Self {
            frames: 0,
            row: FrameRow::default(),
            tracks: Tracks::default(),
            snapshots: Vec::new(),
            offset,
            first_frame,
            frame_row: Row::default(),
            scene_row: Row::default(),
            stats_row: Row::default(),
            mode,
            welcome: Arc::new(welcome),
            roster: Arc::new(vec![None; MAX_SEATS]),
            lines: Arc::default(),
        }
    }

    /// Reads up to the end of the next frame. An error means that there is no next frame.
    pub fn advance<'a>(
        &mut self,
        records: &'a [u8],
        mut on_found: impl FnMut(Found<'a>) -> Result<(), ReplayError>,
    ) -> Result<(), ReplayError> {
        let mut bytes = ByteReader::new(&records[self.offset..]);
        self.mode.begin_frame();
        self.snapshots.clear();
        loop {
            let (kind, record) = bytes.record()?;
            self.offset = records.len() - bytes.unread.len();
            match kind {
                RecordKind::Frame => return self.read_frame(record),
                RecordKind::SnapshotStats => self.read_snapshot_stats(record)?,
                RecordKind::CommonNote => self.apply_note(record.json()?),
                RecordKind::ModeNote => {
                    if let Some(mark) = self.mode.read_note(record)? {
                        on_found(Found::Mark(mark))?;
                    }
                }
                _ => on_found(Found::Record(kind, record))?,
            }
        }
    }

    /// The current frame, with everything `share` of the way from where the previous frame had it.
    pub fn frame(&self, share: f32) -> ClientFrame {
        let index = self.frames.saturating_sub(1);
        let stage = if self.row.has_scene { Stage::Round } else { Stage::Loading };
        let mut frame = self.frame_without_round(index, stage);
        self.row.fill(&mut frame, index);
        frame.snapshot_stats.clone_from(&self.snapshots);
        let mut poses = self.tracks.poses(share);
        let scene = frame.status.zip(poses.next()).map(|(status, player)| {
            let (_, own_progress) = status.own_tick;
            StoredScene {
                columns: self.scene_row.columns(),
                newest_tick: status.newest_tick,
                own_progress,
                player,
                things: poses.collect(),
            }
        });
        self.mode.fill(&mut frame, scene);
        frame
    }

    pub fn frame_without_round(&self, index: u32, stage: Stage) -> ClientFrame {
        let state = ClientState::replayed(
            stage,
            self.welcome.clone(),
            self.roster.clone(),
            self.lines.clone(),
        );
        ClientFrame::new(self.time_of_frame(index), state)
    }

    fn time_of_frame(&self, index: u32) -> Duration {
        frame_time(u64::from(self.first_frame) + u64::from(index))
    }

    fn read_frame(&mut self, mut record: ByteReader) -> Result<(), ReplayError> {
        self.frame_row.read(&mut record)?;
        self.row.visit(&mut self.frame_row.columns());
        if self.row.has_scene {
            self.scene_row.read(&mut record)?;
            self.tracks.read(&mut record, self.row.clocks(self.frames))?;
        }
        self.frames += 1;
        Ok(())
    }

    fn read_snapshot_stats(&mut self, mut record: ByteReader) -> Result<(), ReplayError> {
        self.stats_row.read(&mut record)?;
        if self.snapshots.len() < MAX_SNAPSHOTS_PER_FRAME {
            let mut stats = SnapshotStats::default();
            visit_snapshot_stats(&mut stats, &mut self.stats_row.columns());
            self.snapshots.push(stats);
        }
        Ok(())
    }

    fn apply_note(&mut self, note: CommonNote) {
        let make_safe_to_show = |text: &mut String| *text = plain_line(text).unwrap_or_default();
        match note {
            CommonNote::Roster(roster) => {
                let mut roster = roster.restore();
                roster.resize(MAX_SEATS, None);
                for entry in roster.iter_mut().flatten() {
                    make_safe_to_show(&mut entry.name);
                }
                self.roster = Arc::new(roster);
            }
            CommonNote::Line { name, channel, said } => {
                let mut line = ChatLine {
                    speaker: None,
                    name,
                    channel: channel.restore(),
                    said: said.restore(),
                };
                make_safe_to_show(&mut line.name);
                if let Utterance::Text(text) = &mut line.said {
                    make_safe_to_show(text);
                }
                let number = self.lines.back().map_or(1, |last| last.number + 1);
                let received = ReceivedLine { number, at: self.time_of_frame(self.frames), line };
                push_bounded(Arc::make_mut(&mut self.lines), MAX_CHAT_LINES, received);
            }
        }
    }
}
