//! The thread of a host's recorder, which compresses every seat's records and writes them.

use std::io::Write;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, PoisonError};

use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::replay_file::ReplayFile;
use super::replay_folder::ReplayFolder;
use super::warnings::Warnings;
use crate::format::modes::DeferredRecord;
use crate::format::record::ByteWriter;
use crate::format::{MAGIC, TICKS_FORMAT};

/// A seat's file, which only this thread locks. It closes once its seat and all its chunks are gone.
/// It holds `None` after a write has failed, since later chunks could not be read across the gap.
pub(super) type SharedFile = Arc<Mutex<Option<ReplayFile>>>;

/// A few seconds of one seat's records.
pub(super) struct Chunk {
    pub file: SharedFile,
    /// A file's first chunk has the records that come before its ticks.
    pub opening: Option<DeferredRecord>,
    pub records: Vec<u8>,
}

pub(super) enum Job {
    Write(Chunk),
    Stop,
}

/// Each chunk becomes a zlib stream of its own. So one compressor serves all seats, where one for
/// each seat would take some 300 kB each.
pub(super) fn write_chunks(mut folder: ReplayFolder, jobs: &Receiver<Job>, warnings: &Warnings) {
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
    while let Ok(Job::Write(chunk)) = jobs.recv() {
        let mut file = chunk.file.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(open_file) = file.as_mut() else { continue };
        let written = compress(&mut zlib, chunk.opening, &chunk.records)
            .map_err(|cause| folder.unwritable(cause))
            .and_then(|bytes| folder.append(open_file, &bytes));
        if let Err(problem) = written {
            *file = None;
            warnings.warn(problem);
        }
    }
}

fn compress(
    zlib: &mut ZlibEncoder<Vec<u8>>,
    opening: Option<DeferredRecord>,
    records: &[u8],
) -> std::io::Result<Vec<u8>> {
    if let Some(write_opening) = opening {
        *zlib.get_mut() = [MAGIC, &TICKS_FORMAT.to_be_bytes()].concat();
        let mut opening = ByteWriter::default();
        write_opening(&mut opening);
        zlib.write_all(&opening.bytes)?;
    }
    zlib.write_all(records)?;
    // This finishes the stream, and returns its bytes.
    zlib.reset(Vec::new())
}
