//! Turns the frames of one round, as a client drew them, into records of format 1.

use gloam_client::{ClientFrame, LinkEnd, frame_from};
use gloam_netcode::{BitCounts, Stamps, Tick};
use gloam_protocol::Utterance;

use crate::format::common_note::CommonNote;
use crate::format::frame_row::FrameRow;
use crate::format::frame_writer::FrameWriter;
use crate::format::modes::{ModeFormat, format_of};
use crate::format::record::{ByteWriter, RecordKind};
use crate::format::stamp_coder::StampCoder;
use crate::format::{Heading, RecordedRules};

/// The net graph shows only sums of the bits that snapshots took. So one snapshot in this many is
/// stored with the sum for all of them, and the others with none.
const SNAPSHOTS_PER_BIT_COUNT: u32 = 30;

pub(super) struct FrameEncoder {
    /// The records that the caller has yet to take.
    pub out: ByteWriter,
    pub heading: Heading,
    format: &'static dyn ModeFormat,
    /// The tick of the first frame's snapshot, from which stored ticks count.
    first_tick: Tick,
    previous_frame: Option<Box<ClientFrame>>,
    writer: FrameWriter,
    client_stamps: StampCoder,
    server_stamps: StampCoder,
    snapshots: u32,
    unwritten_bits: BitCounts,
}

impl FrameEncoder {
    /// Writes the records that come before the `first` frame. Returns `None` if that frame is not of
    /// a round.
    pub fn begin(first: &ClientFrame) -> Option<Self> {
        let mode = first.mode()?;
        let format = format_of(mode);
        let heading = Heading {
            first_frame: frame_from(first.now) as u32,
            ..Heading::new(mode, first.roster(), format.seat(first)?)
        };
        let mut out = ByteWriter::default();
        out.json_record(RecordKind::Heading, &heading);
        out.json_record(
            RecordKind::Rules,
            &RecordedRules::store(first.tuning()?, first.content()?),
        );
        format.write_ground(first, &mut out);
        Some(Self {
            out,
            heading,
            format,
            first_tick: first.status?.newest_tick,
            previous_frame: None,
            writer: FrameWriter::default(),
            client_stamps: StampCoder::default(),
            server_stamps: StampCoder::default(),
            snapshots: 0,
            unwritten_bits: BitCounts::default(),
        })
    }

    pub fn frames(&self) -> u32 {
        self.writer.frames
    }

    pub fn write_frame(&mut self, frame: Box<ClientFrame>, keeps_chat: bool) {
        self.write_notes(&frame, keeps_chat);
        for mut stats in frame.snapshot_stats.iter().copied() {
            self.snapshots += 1;
            add_bits(&mut self.unwritten_bits, &std::mem::take(&mut stats.bits));
            if self.snapshots.is_multiple_of(SNAPSHOTS_PER_BIT_COUNT) {
                stats.bits = std::mem::take(&mut self.unwritten_bits);
            }
            self.writer.write_snapshot_stats(stats, &mut self.out);
        }
        let index = self.writer.frames;
        let row = FrameRow::of(&frame, index, self.first_tick);
        let newest_tick = Tick(row.clocks(index).newest_ticks as u32);
        self.writer.write_frame(row, &mut self.out, |columns| {
            self.format.write_scene(&frame, newest_tick, columns)
        });
        self.previous_frame = Some(frame);
    }

    pub fn write_stamps(&mut self, end: LinkEnd, stamps: &Stamps) {
        let (kind, coder) = match end {
            LinkEnd::Client => (RecordKind::ClientStamps, &mut self.client_stamps),
            LinkEnd::Server => (RecordKind::ServerStamps, &mut self.server_stamps),
        };
        self.out.record(kind, |out| coder.write(stamps, out));
    }

    fn write_notes(&mut self, frame: &ClientFrame, keeps_chat: bool) {
        let previous = self.previous_frame.as_deref();
        if previous.is_none_or(|previous| previous.roster() != frame.roster()) {
            self.out.json_record(RecordKind::CommonNote, &CommonNote::roster(frame.roster()));
        }
        // The first frame's chat lines were said before the round, so they count as already known.
        let known_lines = &previous.unwrap_or(frame).social().lines;
        let last_known = known_lines.back().map_or(0, |received| received.number);
        for received in frame.social().lines.iter().filter(|received| received.number > last_known)
        {
            if keeps_chat || matches!(received.line.said, Utterance::Ping(_)) {
                self.out.json_record(RecordKind::CommonNote, &CommonNote::line(&received.line));
            }
        }
        self.format.write_notes(frame, previous, &mut self.out);
    }
}

fn add_bits(total: &mut BitCounts, bits: &BitCounts) {
    total.header += bits.header;
    total.own_motion += bits.own_motion;
    total.values += bits.values;
    total.changed_things += bits.changed_things;
    total.new_things += bits.new_things;
}
