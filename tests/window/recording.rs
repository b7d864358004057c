//! Reads the replay that the game writes of every round, while the game is still writing it.
//!
//! This is how a test learns what a player can see. The game flushes the file once a second, so
//! the newest frame in it is a second or two old.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, SystemTime};

use gloam_client::{ClientFrame, frame_time};
use gloam_replay::{Playhead, Replay};

const POLL: Duration = Duration::from_millis(50);

/// The part of a round that has reached the disk.
pub struct Recording {
    replay: Arc<Replay>,
    pub newest_frame: ClientFrame,
}

impl Recording {
    fn open(path: &Path) -> Option<Self> {
        let replay = Arc::new(Replay::open(path).ok()?);
        let newest_frame = frame_at(&replay, replay.summary.recorded_frames.checked_sub(1)?);
        Some(Self { replay, newest_frame })
    }

    pub fn has_ended(&self) -> bool {
        self.replay.summary.ending.is_some()
    }

    /// The time from the first frame to the newest.
    pub fn length(&self) -> Duration {
        frame_time(u64::from(self.replay.summary.recorded_frames - 1))
    }

    /// The time from the first frame to the last one for which `is_wanted` holds.
    pub fn last_time_when(&self, is_wanted: impl Fn(&ClientFrame) -> bool) -> Option<Duration> {
        let mut indices = 0..self.replay.summary.recorded_frames;
        let index = indices.rfind(|&index| is_wanted(&frame_at(&self.replay, index)))?;
        Some(frame_time(index.into()))
    }
}

fn frame_at(replay: &Arc<Replay>, index: u32) -> ClientFrame {
    let mut playhead = Playhead::new(Arc::clone(replay));
    playhead.seek(index);
    playhead.frame()
}

/// Opens the newest replay in a data folder again each time that it grows. A long replay takes a
/// while to open, so a thread does that, until this is dropped.
pub struct RecordingWatcher {
    newest: Arc<Mutex<Option<Arc<Recording>>>>,
}

impl RecordingWatcher {
    pub fn start(data_dir: &Path) -> Self {
        let newest = Arc::new(Mutex::new(None));
        let shared = Arc::downgrade(&newest);
        let folder = data_dir.join("replays/recent");
        thread::spawn(move || {
            let mut opened = None;
            while let Some(newest) = shared.upgrade() {
                let found = newest_file(&folder);
                if found != opened
                    && let Some(file) = &found
                    && let Some(recording) = Recording::open(&file.path)
                {
                    *newest.lock().unwrap() = Some(Arc::new(recording));
                }
                opened = found;
                thread::sleep(POLL);
            }
        });
        Self { newest }
    }

    /// Returns `None` until the first second of a round has been written.
    pub fn newest(&self) -> Option<Arc<Recording>> {
        self.newest.lock().unwrap().clone()
    }
}

#[derive(PartialEq)]
struct FileVersion {
    path: PathBuf,
    modified: SystemTime,
    bytes: u64,
}

fn newest_file(folder: &Path) -> Option<FileVersion> {
    let files = fs::read_dir(folder).ok()?.flatten().filter_map(|entry| {
        let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
        let modified = metadata.modified().ok()?;
        Some(FileVersion { path: entry.path(), modified, bytes: metadata.len() })
    });
    files.max_by_key(|file| file.modified)
}
