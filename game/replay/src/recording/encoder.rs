//! Turns one round's frames into records.

use gloam_client::{ClientFrame, LinkEnd, frame_from};
use gloam_netcode::{BitCounts, Stamps, Tick};
use gloam_protocol::{ChatLine, Utterance};

use crate::format::frame_row::{FrameRow, visit_snapshot};
use crate::format::modes::{ModeFormat, format_of};
use crate::format::record::{ByteWriter, RecordKind};
use crate::format::row::Row;
use crate::format::stamps::StampCoder;
use crate::format::tracks::Tracks;
use crate::format::{CommonNote, Heading, RecordedRules};

/// Only sums of bits are ever shown, so one snapshot in this many carries them all.
const SNAPSHOTS_A_BIT_COUNT: u32 = 30;

pub(super) struct Encoder {
    /// Records that are yet to be stored.
    pub out: ByteWriter,
    pub heading: Heading,
    pub frames: u32,
    format: ModeFormat,
    first_tick: Tick,
    before: Option<Box<ClientFrame>>,
    /// Of the last frame, its scene and the last snapshot.
    rows: [Row; 3],
    tracks: Tracks,
    stamps: [StampCoder; 2],
    snapshots: u32,
    bits: BitCounts,
}

impl Encoder {
    /// Writes all that comes before `first`. `None` unless it is a frame of a round.
    pub fn begin(first: &ClientFrame, is_from_host: bool, recorded_at_unix_s: u64) -> Option<Self> {
        let mode = first.mode()?;
        let mut out = ByteWriter::default();
        let format = format_of(mode);
        let player = first.roster().get((format.seat)(first)?.index()).and_then(Option::as_ref);
        let heading = Heading {
            mode: mode.key().to_owned(),
            player: player.map(|player| player.name.clone()).unwrap_or_default(),
            release: env!("CARGO_PKG_VERSION").to_owned(),
            recorded_at_unix_s,
            is_from_host,
            first_frame: frame_from(first.now) as u32,
        };
        out.json(RecordKind::Heading, &heading);
        let rules =
            RecordedRules { tuning: first.tuning()?.clone(), content: first.content()?.clone() };
        out.json(RecordKind::Rules, &rules);
        (format.write_ground)(first, &mut out);
        let (frames, before, rows, tracks, stamps, snapshots, bits) = Default::default();
        let first_tick = first.status?.newest_tick;
        Some(Self {
            out,
            heading,
            frames,
            format,
            first_tick,
            before,
            rows,
            tracks,
            stamps,
            snapshots,
            bits,
        })
    }

    pub fn frame(&mut self, frame: Box<ClientFrame>, keeps_chat: bool) {
        self.notes(&frame, keeps_chat);
        let [frame_row, scene_row, snapshot_row] = &mut self.rows;
        for mut stats in frame.snapshot_stats.iter().copied() {
            self.snapshots += 1;
            add_bits(&mut self.bits, &std::mem::take(&mut stats.bits));
            if self.snapshots.is_multiple_of(SNAPSHOTS_A_BIT_COUNT) {
                stats.bits = std::mem::take(&mut self.bits);
            }
            self.out.rows(RecordKind::Snapshot, |out| {
                snapshot_row.write(out, |columns| visit_snapshot(&mut stats, columns));
            });
        }
        let mut row = FrameRow::of(&frame, self.frames, self.first_tick);
        self.out.rows(RecordKind::Frame, |out| {
            frame_row.write(out, |columns| row.visit(columns));
            if row.has_scene {
                let clocks = row.clocks(self.frames);
                let poses = (self.format.write_scene)(
                    &frame,
                    Tick(clocks.told_ticks as u32),
                    scene_row,
                    out,
                );
                self.tracks.write(poses, clocks, out);
            }
        });
        self.frames += 1;
        self.before = Some(frame);
    }

    pub fn stamps(&mut self, end: LinkEnd, stamps: &Stamps) {
        let (kind, coder) = match end {
            LinkEnd::Client => (RecordKind::ClientStamps, &mut self.stamps[0]),
            LinkEnd::Server => (RecordKind::ServerStamps, &mut self.stamps[1]),
        };
        self.out.rows(kind, |out| coder.write(stamps, out));
    }

    fn notes(&mut self, frame: &ClientFrame, keeps_chat: bool) {
        let before = self.before.as_deref();
        if before.is_none_or(|before| before.roster() != frame.roster()) {
            self.out.json(RecordKind::Note, &CommonNote::Roster(frame.roster().clone()));
        }
        // What was said before the round is no part of it.
        let known = before.unwrap_or(frame).social().lines.back().map_or(0, |heard| heard.number);
        for heard in frame.social().lines.iter().filter(|heard| heard.number > known) {
            let ChatLine { name, channel, said, .. } = heard.line.clone();
            if keeps_chat || matches!(said, Utterance::Ping(_)) {
                self.out.json(RecordKind::Note, &CommonNote::Line { name, channel, said });
            }
        }
        (self.format.write_notes)(frame, before, &mut self.out);
    }
}

fn add_bits(total: &mut BitCounts, bits: &BitCounts) {
    total.header += bits.header;
    total.own_motion += bits.own_motion;
    total.values += bits.values;
    total.changed_things += bits.changed_things;
    total.new_things += bits.new_things;
}
