//! The folder that new replays are written to, and the limit on its size.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use super::files::{create_unique, replays_in};
use super::recorder_error::RecorderError;
use super::replay_file::ReplayFile;

/// How many of a player's own replays are kept without a star.
pub const KEPT_RECENT: usize = 10;
/// If those replays hold more than this together, the older ones are removed sooner.
const MAX_RECENT_BYTES: u64 = 100_000_000;
const DEFAULT_QUOTA_BYTES: u64 = 10_000_000_000;
/// Measuring a large folder is slow, so a measurement is used for this long.
const MEASUREMENT_LIFETIME: Duration = Duration::from_secs(60);
/// This many programs can record in one folder and still keep to its quota. Each one measures the
/// folder again once it has used that fraction of the free space.
const MAX_SHARING_PROGRAMS: u64 = 16;

#[derive(Clone, Copy)]
enum Retention {
    /// The oldest replays are removed to make room for new ones.
    Recent,
    /// Nothing is removed, and recording stops when the folder holds this much.
    Quota { bytes: u64 },
}

pub struct ReplayFolder {
    path: PathBuf,
    retention: Retention,
    measurement: Option<Measurement>,
}

/// How much of the folder's quota was free at one time.
#[derive(Clone, Copy)]
struct Measurement {
    made_at: Instant,
    free_bytes: u64,
    /// What this program has written since then.
    written_bytes: u64,
}

impl Measurement {
    /// Whether the folder must be measured again before `bytes` more are written. A folder that was
    /// found full is not measured again for every write that it refuses.
    fn is_stale(&self, bytes: u64) -> bool {
        let wanted_bytes = self.written_bytes + bytes;
        let exceeds_share = wanted_bytes > self.free_bytes / MAX_SHARING_PROGRAMS;
        let would_fit = wanted_bytes <= self.free_bytes;
        self.made_at.elapsed() > MEASUREMENT_LIFETIME || (exceeds_share && would_fit)
    }
}

impl ReplayFolder {
    /// A folder that the user has named, with their limit if they gave one. It is created if need be,
    /// and checked to be writable.
    pub fn chosen(path: &Path, limit_mb: Option<u32>) -> Result<Self, RecorderError> {
        let bytes = limit_mb.map_or(DEFAULT_QUOTA_BYTES, |mb| u64::from(mb) * 1_000_000);
        let retention = Retention::Quota { bytes };
        let folder = Self { path: path.to_owned(), retention, measurement: None };
        create_unique(path, ".probe")
            .and_then(|(probe, _)| fs::remove_file(probe))
            .map_err(|cause| folder.unwritable(cause))?;
        Ok(folder)
    }

    /// A folder that keeps only the last few replays.
    pub(super) fn recent(path: PathBuf) -> Self {
        Self { path, retention: Retention::Recent, measurement: None }
    }

    /// Appends `bytes` to a replay, unless the folder would exceed its quota.
    pub(super) fn append(
        &mut self,
        file: &mut ReplayFile,
        bytes: &[u8],
    ) -> Result<(), RecorderError> {
        if let Retention::Quota { bytes: quota_bytes } = self.retention {
            self.reserve(bytes.len() as u64, quota_bytes)?;
        }
        let path = file.append(&self.path, bytes).map_err(|cause| self.unwritable(cause))?;
        if let Retention::Recent = self.retention {
            // This comes after the write, so that a full disk costs no older replay.
            self.remove_old_replays(path);
        }
        Ok(())
    }

    pub(super) fn unwritable(&self, cause: io::Error) -> RecorderError {
        RecorderError::Unwritable { folder: self.path.clone(), cause }
    }

    fn reserve(&mut self, bytes: u64, quota_bytes: u64) -> Result<(), RecorderError> {
        if self.measurement.is_some_and(|measurement| measurement.is_stale(bytes)) {
            self.measurement = None;
        }
        let measurement = self.measurement.get_or_insert_with(|| {
            let used_bytes = replays_in(&self.path).iter().map(|file| file.bytes).sum();
            let free_bytes = quota_bytes.saturating_sub(used_bytes);
            Measurement { made_at: Instant::now(), free_bytes, written_bytes: 0 }
        });
        if measurement.written_bytes + bytes > measurement.free_bytes {
            let limit_mb = quota_bytes / 1_000_000;
            return Err(RecorderError::Full { folder: self.path.clone(), limit_mb });
        }
        measurement.written_bytes += bytes;
        Ok(())
    }

    fn remove_old_replays(&self, newest: &Path) {
        let mut files = replays_in(&self.path);
        // If the clock was set back, older files look newer than the one being written.
        files.sort_by_key(|file| file.path != newest);
        let mut total_bytes = 0;
        for (index, file) in files.into_iter().enumerate() {
            total_bytes += file.bytes;
            if file.path != newest && (index >= KEPT_RECENT || total_bytes > MAX_RECENT_BYTES) {
                _ = fs::remove_file(file.path);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs::File;

    use super::*;

    fn new_replay() -> ReplayFile {
        ReplayFile::new("round".to_owned())
    }

    fn sizes_in(folder: &Path) -> Vec<u64> {
        replays_in(folder).iter().map(|file| file.bytes).collect()
    }

    #[test]
    fn the_limit_holds_for_many_replays_at_once_from_several_programs() {
        let dir = tempfile::tempdir().unwrap();
        let mut folders = [(); 3].map(|()| ReplayFolder::chosen(dir.path(), Some(1)).unwrap());
        let mut replays = [(); 24].map(|()| new_replay());
        for _second in 0..60 {
            for (index, replay) in replays.iter_mut().enumerate() {
                _ = folders[index % 3].append(replay, &[0; 1700]);
            }
        }
        let refusal = folders[0].append(&mut new_replay(), &[0; 1700]);
        assert!(matches!(refusal, Err(RecorderError::Full { limit_mb: 1, .. })));
        let sizes = sizes_in(dir.path());
        assert_eq!(sizes.len(), replays.len());
        assert!((998_000..=1_000_000).contains(&sizes.iter().sum::<u64>()), "{sizes:?}");
    }

    #[test]
    fn a_players_older_replays_are_removed_as_the_newest_grows() {
        let dir = tempfile::tempdir().unwrap();
        let old = File::create(dir.path().join("old.gloam")).unwrap();
        old.set_len(MAX_RECENT_BYTES - 10).unwrap();
        let mut folder = ReplayFolder::recent(dir.path().to_owned());
        let mut replay = new_replay();
        folder.append(&mut replay, &[0; 10]).unwrap();
        assert_eq!(sizes_in(dir.path()).len(), 2);
        folder.append(&mut replay, &[0]).unwrap();
        assert_eq!(sizes_in(dir.path()), [11]);
    }
}
