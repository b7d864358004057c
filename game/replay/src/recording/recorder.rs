//! Takes frames from any number of clients, and writes them to files on a thread of its own.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use gloam_client::{RecordingEvent, RecordingSink};

use super::recorder_error::RecorderError;
use super::replay_folder::ReplayFolder;
use super::round_writer::RoundWriter;

/// Half a second of frames is sent at once, so that the thread is seldom woken.
const EVENTS_PER_BATCH: usize = 30;
/// When this many batches are queued, further ones are dropped and their recordings are cut short.
const MAX_QUEUED_BATCHES: usize = 1024;

enum Job {
    Write {
        sink_id: u64,
        batch: Vec<RecordingEvent>,
        /// Whether the sink had to drop a batch before this one.
        follows_a_gap: bool,
    },
    Stop,
}

/// The player's settings, which the sinks and the thread read.
#[derive(Default)]
struct Settings {
    is_off: AtomicBool,
    keeps_chat: AtomicBool,
}

/// Dropping the recorder ends every recording, and waits until the files are written. Drop the
/// clients first, so that their last frames are not lost.
pub struct Recorder {
    jobs: SyncSender<Job>,
    problems: Mutex<Receiver<RecorderError>>,
    settings: Arc<Settings>,
    next_sink_id: AtomicU64,
    thread: Option<JoinHandle<()>>,
}

impl Recorder {
    pub fn start(folder: ReplayFolder) -> io::Result<Self> {
        let (jobs, job_queue) = sync_channel(MAX_QUEUED_BATCHES);
        let (problem_sender, problems) = sync_channel(1);
        let settings = Arc::<Settings>::default();
        let thread = thread::Builder::new().name("recorder".to_owned()).spawn({
            let settings = settings.clone();
            move || write_files(folder, &job_queue, &settings, &problem_sender)
        })?;
        Ok(Self {
            jobs,
            problems: Mutex::new(problems),
            settings,
            next_sink_id: AtomicU64::new(0),
            thread: Some(thread),
        })
    }

    /// A sink for one client. It never blocks, and drops frames if the disk cannot keep up.
    pub fn sink(&self) -> Box<dyn RecordingSink> {
        self.new_sink(false)
    }

    /// A sink that waits for the disk. A client in virtual time needs this, since it would
    /// otherwise outrun the disk.
    pub fn blocking_sink(&self) -> Box<dyn RecordingSink> {
        self.new_sink(true)
    }

    /// Sets whether rounds are recorded, and whether their chat is. By default rounds are recorded
    /// without chat.
    pub fn choose(&self, records: bool, keeps_chat: bool) {
        self.settings.is_off.store(!records, Relaxed);
        self.settings.keeps_chat.store(keeps_chat, Relaxed);
    }

    /// Returns the first problem that has occurred since the last call.
    pub fn take_problem(&self) -> Option<RecorderError> {
        self.problems.lock().ok()?.try_recv().ok()
    }

    /// Does what dropping the recorder does, and returns the first problem that was not taken.
    pub fn finish(mut self) -> Result<(), RecorderError> {
        self.stop();
        self.take_problem().map_or(Ok(()), Err)
    }

    fn stop(&mut self) {
        if let Some(thread) = self.thread.take() {
            _ = self.jobs.send(Job::Stop);
            _ = thread.join();
        }
    }

    fn new_sink(&self, blocks: bool) -> Box<dyn RecordingSink> {
        Box::new(Sink {
            id: self.next_sink_id.fetch_add(1, Relaxed),
            jobs: self.jobs.clone(),
            settings: self.settings.clone(),
            blocks,
            batch: Vec::new(),
            has_unreported_gap: false,
            is_skipping_round: false,
        })
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.stop();
    }
}

/// The recorder's thread.
fn write_files(
    mut folder: ReplayFolder,
    jobs: &Receiver<Job>,
    settings: &Settings,
    problems: &SyncSender<RecorderError>,
) {
    let report = |outcome: Result<(), RecorderError>| {
        if let Err(problem) = outcome {
            // The queue holds one problem, and any further ones are dropped.
            _ = problems.try_send(problem);
        }
    };
    let mut writers = HashMap::<u64, RoundWriter>::new();
    while let Ok(Job::Write { sink_id, batch, follows_a_gap }) = jobs.recv() {
        if follows_a_gap {
            writers.remove(&sink_id);
            report(Err(RecorderError::Behind));
        }
        let ends_round = matches!(batch.last(), Some(RecordingEvent::End(_)));
        let writer = writers.entry(sink_id).or_default();
        writer.keeps_chat = settings.keeps_chat.load(Relaxed);
        for event in batch {
            report(writer.write(event, &mut folder));
        }
        if ends_round {
            writers.remove(&sink_id);
        }
    }
    for writer in writers.values_mut() {
        report(writer.write(RecordingEvent::End(None), &mut folder));
    }
}

/// Gathers one client's events into batches for the thread.
struct Sink {
    id: u64,
    jobs: SyncSender<Job>,
    settings: Arc<Settings>,
    blocks: bool,
    batch: Vec<RecordingEvent>,
    /// A batch was dropped, and the thread has yet to be told.
    has_unreported_gap: bool,
    /// A batch of this round was dropped, so the rest of the round is dropped too.
    is_skipping_round: bool,
}

impl RecordingSink for Sink {
    fn is_recording(&self) -> bool {
        !self.settings.is_off.load(Relaxed)
    }

    fn push(&mut self, event: RecordingEvent) {
        let ends_round = matches!(event, RecordingEvent::End(_));
        if self.is_skipping_round && !ends_round {
            return;
        }
        self.batch.push(event);
        if !ends_round && self.batch.len() < EVENTS_PER_BATCH {
            return;
        }
        let batch = std::mem::replace(&mut self.batch, Vec::with_capacity(EVENTS_PER_BATCH));
        let job = Job::Write { sink_id: self.id, batch, follows_a_gap: self.has_unreported_gap };
        let is_sent =
            if self.blocks { self.jobs.send(job).is_ok() } else { self.jobs.try_send(job).is_ok() };
        self.has_unreported_gap = !is_sent;
        self.is_skipping_round = !is_sent && !ends_round;
    }
}
