//! A player's own collection of replays: the last few, and those that they starred or were given.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::files::{create_unique, replays_in};
use super::replay_folder::ReplayFolder;
use crate::playback::ReplaySummary;

const MAX_LISTED_PER_FOLDER: usize = 200;

#[derive(Clone)]
pub struct ReplayShelf {
    /// The folder of starred replays, from which nothing is ever removed.
    pub starred: PathBuf,
    recent: PathBuf,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ShelvedReplay {
    pub path: PathBuf,
    pub is_starred: bool,
    /// An error says why the file cannot be played.
    pub summary: Result<ReplaySummary, String>,
}

impl ReplayShelf {
    pub fn in_data_dir(data_dir: &Path) -> Self {
        let starred = data_dir.join("replays");
        Self { recent: starred.join("recent"), starred }
    }

    /// The folder in which a player's rounds are recorded by default.
    pub fn folder(&self) -> ReplayFolder {
        ReplayFolder::recent(self.recent.clone())
    }

    /// Lists the newest replay first. This reads every file, so it is slow.
    pub fn list(&self) -> Vec<ShelvedReplay> {
        let listed = |folder| replays_in(folder).into_iter().take(MAX_LISTED_PER_FOLDER);
        let mut files: Vec<_> = listed(&self.starred).chain(listed(&self.recent)).collect();
        files.sort_by_key(|file| Reverse(file.modified_at));
        let shelved = |path: PathBuf| ShelvedReplay {
            is_starred: !path.starts_with(&self.recent),
            summary: ReplaySummary::read(&path).map_err(|error| error.to_string()),
            path,
        };
        files.into_iter().map(|file| shelved(file.path)).collect()
    }

    /// Stars a replay or removes its star, by moving it to the other folder. No file is replaced.
    pub fn toggle_star(&self, replay: &ShelvedReplay) -> io::Result<()> {
        let folder = if replay.is_starred { &self.recent } else { &self.starred };
        let stem = replay.path.file_stem().unwrap_or_default().to_string_lossy();
        let (target, _) = create_unique(folder, &stem)?;
        let moved = fs::rename(&replay.path, &target);
        if moved.is_err() {
            _ = fs::remove_file(&target);
        }
        moved
    }
}
