//! One seat's round while a host records it, on the server's thread.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex};

use gloam_netcode::{Stamp, Stamps};
use gloam_protocol::{ModeReply, ModeSetup, ModeSight, Roster, SentSnapshot};
use gloam_rules::TICK_HZ;
use gloam_rules::taming::Content;

use super::chunk_writer::{Chunk, Job, SharedFile};
use super::recorder_error::RecorderError;
use super::replay_file::ReplayFile;
use super::warnings::Warnings;
use crate::format::common_note::CommonNote;
use crate::format::modes::{DeferredRecord, SightWriter, sight_writer_for};
use crate::format::record::{ByteWriter, RecordKind};
use crate::format::stamp_coder::StampCoder;
use crate::format::tick_writer::TickWriter;
use crate::format::{Ending, Heading, MAX_RECORDED_BYTES, MAX_TICKS, RecordedRules};

/// Each recording keeps a file open. Further seats are not recorded.
const MAX_RECORDED_SEATS: usize = 256;
/// A chunk costs a wake-up, a new zlib stream and a system call, so it holds several seconds. A crash
/// loses at most that much.
const TICKS_PER_CHUNK: u32 = 5 * TICK_HZ;
/// A chunk that has grown this large is sent early.
const MAX_CHUNK_BYTES: usize = 32 * 1024;
/// An end stamps at most one datagram each way in a tick, and the client's clock is a little ahead.
/// Stamps that exceed the recorded ticks by more than this come from a flood, and are left out.
const MAX_EXTRA_STAMPS: usize = 512;
/// A recording stops this long before the format's limit, since a snapshot can skip many ticks.
const RESERVED_TICKS: u32 = 60 * TICK_HZ;

/// What all the recordings of one host share.
pub(super) struct ChunkQueue {
    jobs: SyncSender<Job>,
    warnings: Arc<Warnings>,
    recordings: AtomicUsize,
}

impl ChunkQueue {
    pub fn new(jobs: SyncSender<Job>, warnings: Arc<Warnings>) -> Self {
        Self { jobs, warnings, recordings: AtomicUsize::new(0) }
    }
}

pub(super) struct SeatRecording {
    queue: Arc<ChunkQueue>,
    file: SharedFile,
    mode: Box<dyn SightWriter>,
    ticks: TickWriter,
    /// The heading and the content, until the first snapshot supplies the rest of the *opening*,
    /// which is the records that come before the first tick.
    awaited_opening: Option<(Heading, Arc<Content>)>,
    /// The opening, from the first snapshot until the first chunk is sent.
    opening: Option<DeferredRecord>,
    /// The records of the next chunk.
    out: ByteWriter,
    /// How long the recording was when the last chunk was sent, and the size of all chunks so far.
    sent_ticks: u32,
    sent_bytes: u64,
    /// The server's stamps that have yet to make a batch.
    server_stamps: Stamps,
    server_coder: StampCoder,
    client_coder: StampCoder,
    /// How many stamps have been accepted for arriving inputs, and how many from the client. The
    /// client's are counted as the mean length of its two lists.
    input_stamp_count: usize,
    client_stamp_count: usize,
}

impl SeatRecording {
    /// Returns `None`, with a warning, if too many seats are being recorded.
    pub fn begin(
        queue: &Arc<ChunkQueue>,
        setup: &ModeSetup,
        roster: &Roster,
        content: &Arc<Content>,
    ) -> Option<Self> {
        if queue.recordings.load(Relaxed) >= MAX_RECORDED_SEATS {
            queue.warnings.warn(format!("only {MAX_RECORDED_SEATS} players are recorded at once"));
            return None;
        }
        queue.recordings.fetch_add(1, Relaxed);
        let mode = sight_writer_for(setup);
        let heading =
            Heading { is_from_host: true, ..Heading::new(mode.mode(), roster, mode.seat()) };
        let mut recording = Self {
            queue: queue.clone(),
            file: Arc::new(Mutex::new(Some(ReplayFile::named_after(&heading)))),
            mode,
            ticks: TickWriter::default(),
            awaited_opening: Some((heading, content.clone())),
            opening: None,
            out: ByteWriter::default(),
            sent_ticks: 0,
            sent_bytes: 0,
            server_stamps: Stamps::default(),
            server_coder: StampCoder::default(),
            client_coder: StampCoder::default(),
            input_stamp_count: 0,
            client_stamp_count: 0,
        };
        recording.write_note(&CommonNote::roster(roster));
        Some(recording)
    }

    pub fn is_full(&self) -> bool {
        self.ticks.length_ticks() >= MAX_TICKS - RESERVED_TICKS
            || self.sent_bytes > MAX_RECORDED_BYTES
    }

    pub fn write_note(&mut self, note: &CommonNote) {
        self.out.json_record(RecordKind::CommonNote, note);
    }

    /// Returns the ending, if the reply ends the round.
    pub fn write_reply(&mut self, reply: &ModeReply) -> Option<Ending> {
        self.mode.write_reply(reply, &mut self.out)
    }

    /// Returns false if the recording cannot go on, because a chunk did not fit in the queue.
    #[must_use]
    pub fn write_tick(&mut self, snapshot: &SentSnapshot) -> bool {
        if let Some((heading, content)) = self.awaited_opening.take() {
            self.opening = self.defer_opening(heading, content, snapshot.sight);
        }
        self.ticks.write(snapshot, &mut *self.mode, &mut self.out);
        if let Some(batch) = self.server_stamps.note_sent(snapshot.stamp) {
            self.write_server_stamps(&batch);
        }
        let is_chunk_due = self.ticks.length_ticks() - self.sent_ticks >= TICKS_PER_CHUNK
            || self.out.bytes.len() >= MAX_CHUNK_BYTES;
        !is_chunk_due || self.send_chunk()
    }

    pub fn note_input(&mut self, stamp: Stamp) {
        if self.input_stamp_count >= self.max_stamps() {
            return;
        }
        self.input_stamp_count += 1;
        if let Some(batch) = self.server_stamps.note_arrived(stamp) {
            self.write_server_stamps(&batch);
        }
    }

    pub fn write_client_stamps(&mut self, stamps: &Stamps) {
        // A batch's two lists differ in length when datagrams come in bursts, so both are counted.
        let count = (stamps.sent.len() + stamps.arrived.len()).div_ceil(2).max(1);
        if self.client_stamp_count + count <= self.max_stamps() {
            self.client_stamp_count += count;
            self.out.record(RecordKind::ClientStamps, |out| self.client_coder.write(stamps, out));
        }
    }

    /// A round that ends before its first snapshot leaves no file.
    pub fn end(mut self, ending: &Ending) {
        if self.awaited_opening.is_none() {
            let last_stamps = std::mem::take(&mut self.server_stamps);
            self.write_server_stamps(&last_stamps);
            ending.write(&mut self.out);
            self.send_chunk();
        }
    }

    fn max_stamps(&self) -> usize {
        self.ticks.length_ticks() as usize + MAX_EXTRA_STAMPS
    }

    fn write_server_stamps(&mut self, stamps: &Stamps) {
        self.out.record(RecordKind::ServerStamps, |out| self.server_coder.write(stamps, out));
    }

    fn defer_opening(
        &self,
        heading: Heading,
        welcomed_content: Arc<Content>,
        sight: ModeSight,
    ) -> Option<DeferredRecord> {
        let write_ground = self.mode.ground(sight)?;
        let (tuning, content) = match sight {
            ModeSight::Extraction { game, .. } => (game.tuning.clone(), game.content.clone()),
            ModeSight::Robots { game, .. } => (game.tuning.clone(), welcomed_content),
        };
        Some(Box::new(move |out| {
            out.json_record(RecordKind::Heading, &heading);
            out.json_record(RecordKind::Rules, &RecordedRules::store(&tuning, &content));
            write_ground(out);
        }))
    }

    /// Returns whether the chunk was queued. This never waits.
    fn send_chunk(&mut self) -> bool {
        let next_buffer = Vec::with_capacity(self.out.bytes.len() * 5 / 4);
        let records = std::mem::replace(&mut self.out.bytes, next_buffer);
        self.sent_ticks = self.ticks.length_ticks();
        self.sent_bytes += records.len() as u64;
        let chunk = Chunk { file: self.file.clone(), opening: self.opening.take(), records };
        let is_queued = self.queue.jobs.try_send(Job::Write(chunk)).is_ok();
        if !is_queued {
            self.queue.warnings.warn(RecorderError::Behind);
        }
        is_queued
    }
}

impl Drop for SeatRecording {
    fn drop(&mut self) {
        self.queue.recordings.fetch_sub(1, Relaxed);
    }
}
