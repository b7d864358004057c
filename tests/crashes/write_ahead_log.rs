//! Tells, from SQLite's files alone, whether a commit has begun and not finished.
//!
//! A commit appends frames to the log, flushes them, and only then counts them in the log's
//! index. So a new frame past the index's count is a commit under way.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::Path;

const LOG_HEADER_BYTES: usize = 32;
const FRAME_HEADER_BYTES: usize = 24;
const INDEX_HEADER_BYTES: usize = 48;

pub struct WriteAheadLog {
    log: File,
    index: File,
    /// The log as it was when watching began. An earlier crash may have left frames past the count,
    /// which do not show a commit under way.
    log_at_first: Vec<u8>,
}

/// The place in the log where the finished commits end, and the next one begins.
pub struct End {
    pub offset_bytes: usize,
    pub frame_bytes: usize,
    salt: [u8; 8],
}

impl WriteAheadLog {
    pub fn watch(data_dir: &Path) -> Self {
        let log_path = data_dir.join("gloamrun.db-wal");
        Self {
            log: File::open(&log_path).unwrap(),
            index: File::open(data_dir.join("gloamrun.db-shm")).unwrap(),
            log_at_first: fs::read(log_path).unwrap(),
        }
    }

    pub fn length_bytes(&self) -> usize {
        self.log.metadata().unwrap().len() as usize
    }

    pub fn end(&self) -> End {
        let mut index = [0; INDEX_HEADER_BYTES];
        self.index.read_exact_at(&mut index, 0).unwrap();
        let page_bytes = usize::from(u16::from_ne_bytes([index[14], index[15]]));
        let committed_frames = u32::from_ne_bytes(index[16..20].try_into().unwrap()) as usize;
        let frame_bytes = FRAME_HEADER_BYTES + page_bytes;
        let offset_bytes = LOG_HEADER_BYTES + committed_frames * frame_bytes;
        End { offset_bytes, frame_bytes, salt: index[32..40].try_into().unwrap() }
    }

    pub fn is_in_mid_commit(&self) -> bool {
        let End { offset_bytes: offset, salt, .. } = self.end();
        let mut frame = [0; FRAME_HEADER_BYTES];
        self.log.read_exact_at(&mut frame, offset as u64).is_ok()
            && frame[8..16] == salt
            && self.log_at_first.get(offset..offset + FRAME_HEADER_BYTES) != Some(&frame)
    }
}
