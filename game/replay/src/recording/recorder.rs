//! Takes frames from any number of clients, and writes them on a thread of its own.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use gloam_client::{TapeSink, Taped};

use super::folder::{RecorderError, ReplayFolder};
use super::writer::RoundWriter;

/// Half a second's frames travel together, so the thread is seldom woken.
const BATCH: usize = 30;
/// Past this, recordings are cut short.
const MAX_WAITING_BATCHES: usize = 1024;

enum Job {
    Write { client: u64, batch: Vec<Taped>, follows_a_gap: bool },
    Stop,
}

#[derive(Default)]
struct Choices {
    is_off: AtomicBool,
    keeps_chat: AtomicBool,
    clients: AtomicU64,
}

/// Dropping it ends every recording, and waits until they are written. Drop the clients first.
pub struct Recorder {
    jobs: SyncSender<Job>,
    problems: Mutex<Receiver<RecorderError>>,
    choices: Arc<Choices>,
    thread: Option<JoinHandle<()>>,
}

impl Recorder {
    pub fn start(folder: ReplayFolder) -> io::Result<Self> {
        let (jobs, queue) = sync_channel(MAX_WAITING_BATCHES);
        let (complaints, problems) = sync_channel(1);
        let choices = Arc::<Choices>::default();
        let thread = thread::Builder::new().name("recorder".to_owned()).spawn({
            let choices = choices.clone();
            move || write(folder, &queue, &choices, &complaints)
        })?;
        Ok(Self { jobs, problems: problems.into(), choices, thread: Some(thread) })
    }

    /// For one client. It never waits.
    pub fn sink(&self) -> Box<dyn TapeSink> {
        Box::new(self.new_sink(false))
    }

    /// For a client in virtual time, which would outrun the disk and so waits for it.
    pub fn patient_sink(&self) -> Box<dyn TapeSink> {
        Box::new(self.new_sink(true))
    }

    /// Rounds are recorded, without chat, until this says otherwise.
    pub fn choose(&self, records: bool, keeps_chat: bool) {
        self.choices.is_off.store(!records, Relaxed);
        self.choices.keeps_chat.store(keeps_chat, Relaxed);
    }

    /// The first since the last call.
    pub fn take_problem(&self) -> Option<RecorderError> {
        self.problems.lock().ok()?.try_recv().ok()
    }

    /// As dropping it does, with the first problem that has not been taken.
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

    fn new_sink(&self, waits: bool) -> Sink {
        let jobs = self.jobs.clone();
        let choices = self.choices.clone();
        let client = choices.clients.fetch_add(1, Relaxed);
        Sink { jobs, choices, client, waits, batch: Vec::new(), has_gap: false, is_skipping: false }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.stop();
    }
}

fn write(
    mut folder: ReplayFolder,
    queue: &Receiver<Job>,
    choices: &Choices,
    complaints: &SyncSender<RecorderError>,
) {
    let mut writers = HashMap::<u64, RoundWriter>::new();
    let complain =
        |outcome: Result<(), RecorderError>| _ = outcome.map_err(|it| complaints.try_send(it));
    while let Ok(Job::Write { client, batch, follows_a_gap }) = queue.recv() {
        if follows_a_gap {
            writers.remove(&client);
            complain(Err(RecorderError::Behind));
        }
        let writer = writers.entry(client).or_default();
        let ends = matches!(batch.last(), Some(Taped::End(_)));
        writer.keeps_chat = choices.keeps_chat.load(Relaxed);
        batch.into_iter().for_each(|taped| complain(writer.take(taped, &mut folder)));
        if ends {
            writers.remove(&client);
        }
    }
    writers.values_mut().for_each(|writer| complain(writer.take(Taped::End(None), &mut folder)));
}

struct Sink {
    jobs: SyncSender<Job>,
    choices: Arc<Choices>,
    client: u64,
    waits: bool,
    batch: Vec<Taped>,
    /// A batch was dropped, and the thread has not been told.
    has_gap: bool,
    /// So the rest of that round is dropped too.
    is_skipping: bool,
}

impl TapeSink for Sink {
    fn is_recording(&self) -> bool {
        !self.choices.is_off.load(Relaxed)
    }

    fn take(&mut self, taped: Taped) {
        let ends = matches!(taped, Taped::End(_));
        if self.is_skipping && !ends {
            return;
        }
        self.batch.push(taped);
        if ends || self.batch.len() == BATCH {
            let batch = std::mem::replace(&mut self.batch, Vec::with_capacity(BATCH));
            let job = Job::Write { client: self.client, batch, follows_a_gap: self.has_gap };
            self.has_gap = if self.waits {
                self.jobs.send(job).is_err()
            } else {
                self.jobs.try_send(job).is_err()
            };
            self.is_skipping = self.has_gap && !ends;
        }
    }
}
