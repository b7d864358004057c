//! Where new replays go, what they are called, and how much room they may take.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use time::OffsetDateTime;

use crate::format::{EXTENSION, Heading};

/// How many of a player's own replays stay without a star.
pub const KEPT_RECENT: usize = 10;
/// The older of those go sooner if all together hold more than this.
const MAX_RECENT_BYTES: u64 = 100_000_000;
const DEFAULT_MAX_BYTES: u64 = 10_000_000_000;
/// A large folder is slow to measure, so that is not done for each write.
const MEASURE_PERIOD: Duration = Duration::from_secs(60);
/// A recorder takes one such share of a folder's free room before it measures again, so that this
/// many programs can record in one folder and keep its limit.
const SHARES_OF_ROOM: u64 = 16;
const MAX_NAME_CHARS: usize = 24;

#[derive(Debug, thiserror::Error)]
pub enum RecorderError {
    #[error("cannot write replays in {}: {cause}", folder.display())]
    Unwritable { folder: PathBuf, cause: io::Error },
    #[error("{} holds its limit of {limit_mb} MB of replays, so no more are recorded: move some away", folder.display())]
    Full { folder: PathBuf, limit_mb: u64 },
    #[error("a replay was cut short, since the disk or the processor could not keep up")]
    Behind,
}

#[derive(Clone, Copy)]
enum Room {
    /// The oldest make way.
    Recent,
    /// Nothing is removed.
    UpTo { bytes: u64 },
}

pub struct ReplayFolder {
    path: PathBuf,
    room: Room,
    measured: Option<Measurement>,
}

#[derive(Clone, Copy)]
struct Measurement {
    at: Instant,
    free_bytes: u64,
    /// What this recorder has written since.
    taken_bytes: u64,
}

/// A replay that is being written. Its file is made with its first bytes, so none is ever empty.
pub(super) struct ReplayFile {
    stem: String,
    made: Option<(PathBuf, File)>,
}

impl ReplayFile {
    pub fn named_for(heading: &Heading) -> Self {
        Self { stem: stem_for(heading), made: None }
    }
}

impl ReplayFolder {
    /// A folder that someone has named, with a limit if they gave one. It is made if need be.
    pub fn chosen(path: &Path, limit_mb: Option<u32>) -> Result<Self, RecorderError> {
        let bytes = limit_mb.map_or(DEFAULT_MAX_BYTES, |mb| u64::from(mb) * 1_000_000);
        let folder = Self { path: path.to_owned(), room: Room::UpTo { bytes }, measured: None };
        let probe = create_unique(path, ".probe").and_then(|(probe, _)| fs::remove_file(probe));
        probe.map_err(|cause| folder.unwritable(cause))?;
        Ok(folder)
    }

    pub(super) fn recent(path: PathBuf) -> Self {
        Self { path, room: Room::Recent, measured: None }
    }

    /// Adds `bytes` to a replay, unless the folder would pass its limit.
    pub(super) fn append(
        &mut self,
        replay: &mut ReplayFile,
        bytes: &[u8],
    ) -> Result<(), RecorderError> {
        if let Room::UpTo { bytes: limit_bytes } = self.room {
            self.take_room(bytes.len() as u64, limit_bytes)?;
        }
        let path = match &mut replay.made {
            Some((path, file)) => file.write_all(bytes).map(|()| &*path),
            unmade => self.begin(&replay.stem, bytes).map(|made| &unmade.insert(made).0),
        };
        let path = path.map_err(|cause| self.unwritable(cause))?;
        if let Room::Recent = self.room {
            // Only after the write, so that a full disk costs no older replay.
            self.make_way_for(path);
        }
        Ok(())
    }

    /// Leaves no file if its first bytes cannot be written.
    fn begin(&self, stem: &str, bytes: &[u8]) -> io::Result<(PathBuf, File)> {
        let (path, mut file) = create_unique(&self.path, stem)?;
        file.write_all(bytes).inspect_err(|_| _ = fs::remove_file(&path))?;
        Ok((path, file))
    }

    pub(super) fn unwritable(&self, cause: io::Error) -> RecorderError {
        RecorderError::Unwritable { folder: self.path.clone(), cause }
    }

    fn take_room(&mut self, bytes: u64, limit_bytes: u64) -> Result<(), RecorderError> {
        self.measured.take_if(|last| {
            let wanted_bytes = last.taken_bytes + bytes;
            let is_past_share = wanted_bytes > last.free_bytes / SHARES_OF_ROOM;
            last.at.elapsed() > MEASURE_PERIOD || (is_past_share && wanted_bytes <= last.free_bytes)
        });
        let measured = self.measured.get_or_insert_with(|| {
            let used_bytes = replays_in(&self.path).iter().map(|(_, file)| file.len()).sum();
            let free_bytes = limit_bytes.saturating_sub(used_bytes);
            Measurement { at: Instant::now(), free_bytes, taken_bytes: 0 }
        });
        if measured.taken_bytes + bytes > measured.free_bytes {
            let limit_mb = limit_bytes / 1_000_000;
            return Err(RecorderError::Full { folder: self.path.clone(), limit_mb });
        }
        measured.taken_bytes += bytes;
        Ok(())
    }

    fn make_way_for(&self, newest: &Path) {
        let mut replays = replays_in(&self.path);
        // A clock that was set back makes older files look newer.
        replays.sort_by_key(|(path, _)| path != newest);
        let mut bytes = 0;
        for (count, (path, metadata)) in (1..).zip(replays) {
            bytes += metadata.len();
            if path != newest && (count > KEPT_RECENT || bytes > MAX_RECENT_BYTES) {
                _ = fs::remove_file(path);
            }
        }
    }
}

/// The last written comes first. A folder that cannot be read has none.
pub(super) fn replays_in(folder: &Path) -> Vec<(PathBuf, Metadata)> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let paths =
        paths.filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION)));
    let files =
        paths.filter_map(|path| Some((fs::metadata(&path).ok().filter(Metadata::is_file)?, path)));
    let mut files = Vec::from_iter(files.map(|(metadata, path)| (path, metadata)));
    files.sort_by_key(|(path, metadata)| {
        std::cmp::Reverse((metadata.modified().ok(), path.clone()))
    });
    files
}

/// Numbers the name if it is taken.
pub(super) fn create_unique(folder: &Path, stem: &str) -> io::Result<(PathBuf, File)> {
    gloam_system::create_private_folder(folder)?;
    let mut suffix = String::new();
    for number in 2u64.. {
        let path = folder.join(format!("{stem}{suffix}.{EXTENSION}"));
        match gloam_system::create_private_file(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                suffix = format!("-{number}")
            }
            created => return Ok((path, created?)),
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

/// Such as `20261229-214005-robots-Ash`, in UTC. Any shell and any file system takes it as it is.
fn stem_for(heading: &Heading) -> String {
    let at = OffsetDateTime::from_unix_timestamp(heading.recorded_at_unix_s.cast_signed());
    let at = at.unwrap_or(OffsetDateTime::UNIX_EPOCH);
    let (year, month, day) = at.to_calendar_date();
    let (hour, minute, second) = at.to_hms();
    let name: String =
        heading.player.chars().filter(char::is_ascii_alphanumeric).take(MAX_NAME_CHARS).collect();
    let name = if name.is_empty() { "player" } else { &name };
    format!(
        "{year}{:02}{day:02}-{hour:02}{minute:02}{second:02}-{}-{name}",
        month as u8, heading.mode
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn new_replay() -> ReplayFile {
        ReplayFile { stem: "round".to_owned(), made: None }
    }

    fn sizes_in(folder: &Path) -> Vec<u64> {
        replays_in(folder).iter().map(|(_, file)| file.len()).collect()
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
    fn a_player_s_older_replays_make_way_as_the_newest_grows() {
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
