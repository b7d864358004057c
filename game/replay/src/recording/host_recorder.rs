//! Records what a server sends to each seat.
//!
//! The server's thread delta-codes each sight as it is sent, while that sight is still in the
//! processor's cache. One other thread compresses and writes. Nothing is interpolated or predicted
//! here: frames are built only when a file is opened.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use gloam_netcode::{Stamp, Stamps};
use gloam_protocol::{ConnectionObserver, Reply, SentSnapshot, ServerObserver, Utterance};
use gloam_rules::taming::Content;

use super::chunk_writer::{Job, write_chunks};
use super::replay_folder::ReplayFolder;
use super::seat_recording::{ChunkQueue, SeatRecording};
use super::warnings::Warnings;
use crate::format::Ending;
use crate::format::common_note::CommonNote;

/// This is 40 seconds of chunks from the most seats that are recorded. When the queue is full, a
/// recording is cut short.
const MAX_QUEUED_CHUNKS: usize = 2048;

/// Give this to the server as its observer. Dropping it waits until every queued chunk is written.
pub struct HostRecorder {
    queue: Arc<ChunkQueue>,
    jobs: SyncSender<Job>,
    thread: Option<JoinHandle<()>>,
}

impl HostRecorder {
    pub fn start(folder: ReplayFolder) -> io::Result<Self> {
        let (jobs, job_queue) = sync_channel(MAX_QUEUED_CHUNKS);
        let warnings = Arc::<Warnings>::default();
        let queue = Arc::new(ChunkQueue::new(jobs.clone(), warnings.clone()));
        let thread = thread::Builder::new()
            .name("recorder".to_owned())
            .spawn(move || write_chunks(folder, &job_queue, &warnings))?;
        Ok(Self { queue, jobs, thread: Some(thread) })
    }
}

impl ServerObserver for HostRecorder {
    fn observe_connection(&mut self, content: &Arc<Content>) -> Box<dyn ConnectionObserver> {
        let queue = self.queue.clone();
        Box::new(ConnectionRecorder { queue, content: content.clone(), recording: None })
    }
}

impl Drop for HostRecorder {
    fn drop(&mut self) {
        if let Some(thread) = self.thread.take() {
            _ = self.jobs.send(Job::Stop);
            _ = thread.join();
        }
    }
}

/// Begins a recording for each round in which one connection has a seat, and ends it.
struct ConnectionRecorder {
    queue: Arc<ChunkQueue>,
    content: Arc<Content>,
    recording: Option<SeatRecording>,
}

impl ConnectionRecorder {
    fn end(&mut self, ending: &Ending) {
        if let Some(recording) = self.recording.take() {
            recording.end(ending);
        }
    }
}

impl ConnectionObserver for ConnectionRecorder {
    fn on_reply(&mut self, reply: &Reply) {
        if let Reply::RoomBegins { setup, roster, is_following, .. } = reply {
            self.end(&Ending::Left);
            if !is_following {
                self.recording = SeatRecording::begin(&self.queue, setup, roster, &self.content);
            }
            return;
        }
        let Some(recording) = &mut self.recording else { return };
        match reply {
            Reply::Roster(roster) => recording.write_note(&CommonNote::roster(roster)),
            // A host's files hold no chat.
            Reply::Chat(line) if matches!(line.said, Utterance::Ping(_)) => {
                recording.write_note(&CommonNote::line(line));
            }
            Reply::InRoom(reply) => {
                if let Some(ending) = recording.write_reply(reply) {
                    self.end(&ending);
                }
            }
            Reply::Camp(camp) => match &camp.unseen_report {
                Some(report) => self.end(&Ending::Run(Arc::new(report.clone()))),
                None => self.end(&Ending::Left),
            },
            Reply::Characters(_) | Reply::Queued(_) => self.end(&Ending::Left),
            _ => {}
        }
    }

    fn on_snapshot(&mut self, snapshot: &SentSnapshot) {
        let Some(recording) = &mut self.recording else { return };
        if recording.is_full() {
            self.end(&Ending::Stopped);
        } else if !recording.write_tick(snapshot) {
            self.recording = None;
        }
    }

    fn on_input(&mut self, stamp: Stamp) {
        if let Some(recording) = &mut self.recording {
            recording.note_input(stamp);
        }
    }

    fn on_client_stamps(&mut self, stamps: &Stamps) {
        if let Some(recording) = &mut self.recording {
            recording.write_client_stamps(stamps);
        }
    }
}

impl Drop for ConnectionRecorder {
    fn drop(&mut self) {
        self.end(&Ending::Stopped);
    }
}
