//! Keeps the content of the last few servers in the data folder, in files named by their hashes.
//!
//! It only saves downloads, so a file that cannot be used is left out and later replaced.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::task::Poll;
use std::thread::{self, JoinHandle};

use gloam_netcode::transport::MAX_REPLY_BYTES;
use gloam_protocol::{ContentHash, MAX_KEPT_CONTENTS, PackedContent};

/// The cache on disk. No method waits for the disk, but dropping the cache finishes a write.
pub struct ContentCache {
    folder: PathBuf,
    /// The thread that does a pending write and then reads the folder.
    worker: Option<JoinHandle<Vec<PackedContent>>>,
    kept: Vec<PackedContent>,
    last_stored: Option<ContentHash>,
}

impl ContentCache {
    pub fn open(data_dir: &Path) -> Self {
        let folder = data_dir.join("content_cache");
        let read_from = folder.clone();
        let worker = Some(thread::spawn(move || read_all(&read_from)));
        Self { folder, worker, kept: Vec::new(), last_stored: None }
    }

    /// The cached contents, most recently used first, or `Pending` while they are being read.
    pub fn poll_kept(&mut self) -> Poll<&[PackedContent]> {
        if let Some(worker) = self.worker.take_if(|worker| worker.is_finished()) {
            self.kept = worker.join().unwrap_or_default();
        }
        if self.worker.is_some() { Poll::Pending } else { Poll::Ready(&self.kept) }
    }

    /// Stores the content in use, unless it was just stored. Call it on each frame.
    pub fn keep(&mut self, content: &PackedContent) {
        if self.last_stored == Some(content.hash()) || self.poll_kept().is_pending() {
            return;
        }
        self.last_stored = Some(content.hash());
        let folder = self.folder.clone();
        let content = content.clone();
        self.worker = Some(thread::spawn(move || {
            if let Err(error) = store(&folder, &content) {
                tracing::warn!("cannot keep the server's content in {}: {error}", folder.display());
            }
            read_all(&folder)
        }));
    }
}

impl Drop for ContentCache {
    fn drop(&mut self) {
        _ = self.worker.take().map(JoinHandle::join);
    }
}

/// Writes the file even if it exists, since its modification time records its last use.
fn store(folder: &Path, content: &PackedContent) -> io::Result<()> {
    gloam_system::create_private_folder(folder)?;
    let path = folder.join(content.hash().to_string());
    let mut options = gloam_system::private_options();
    options.write(true).create(true).truncate(true).open(&path)?.write_all(content.bytes())?;
    let others = newest_first(folder).into_iter().filter(|other| *other != path);
    others.skip(MAX_KEPT_CONTENTS - 1).try_for_each(fs::remove_file)
}

fn read_all(folder: &Path) -> Vec<PackedContent> {
    let read = |path: PathBuf| {
        let mut bytes = Vec::new();
        File::open(&path).ok()?.take(MAX_REPLY_BYTES as u64).read_to_end(&mut bytes).ok()?;
        let content = PackedContent::from_bytes(bytes.into());
        path.ends_with(content.hash().to_string()).then_some(content)
    };
    newest_first(folder).into_iter().take(MAX_KEPT_CONTENTS).filter_map(read).collect()
}

fn newest_first(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> =
        entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    paths.sort_by_cached_key(|path| {
        Reverse(path.metadata().and_then(|metadata| metadata.modified()).ok())
    });
    paths
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, UNIX_EPOCH};

    use super::*;

    fn kept_by(cache: &mut ContentCache) -> Vec<PackedContent> {
        loop {
            match cache.poll_kept() {
                Poll::Ready(kept) => return kept.to_vec(),
                Poll::Pending => thread::yield_now(),
            }
        }
    }

    #[test]
    fn the_last_eight_are_kept_and_a_damaged_one_is_left_out() {
        let dir = tempfile::tempdir().unwrap();
        let content = |number: u8| PackedContent::from_bytes([number].into());
        let file = |number| dir.path().join(format!("content_cache/{}", content(number).hash()));
        let visits = [0, 1, 2, 3, 4, 5, 6, 7, 0, 8, 9];
        for (day, number) in (0..).zip(visits) {
            let mut cache = ContentCache::open(dir.path());
            kept_by(&mut cache);
            cache.keep(&content(number));
            drop(cache);
            let written = File::options().write(true).open(file(number)).unwrap();
            written.set_modified(UNIX_EPOCH + Duration::from_secs(86_400 * day)).unwrap();
        }
        assert!(!file(1).exists() && !file(2).exists());
        fs::write(file(5), "cut sh").unwrap();
        let kept = kept_by(&mut ContentCache::open(dir.path()));
        assert_eq!(kept, [9, 8, 0, 7, 6, 4, 3].map(content));
    }
}
