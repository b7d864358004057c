//! A player's own collection of replays: the last few, and those that they starred or were given.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::files::{create_unique, replays_in};
use super::replay_folder::ReplayFolder;
use crate::playback::ReplaySummary;

const REPLAYS_PER_PAGE: usize = 50;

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

/// One page of the shelf, with the newest replay first.
#[derive(Clone, Debug, PartialEq)]
pub struct ReplayPage {
    pub replays: Vec<ShelvedReplay>,
    /// The page's place, counted from 0.
    pub index: usize,
    /// How many pages the shelf has, which is at least 1.
    pub pages: usize,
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

    /// Lists a page, or the last page if there are fewer. This reads each file on it, so it is slow.
    pub fn page(&self, index: usize) -> ReplayPage {
        let mut files = replays_in(&self.starred);
        files.extend(replays_in(&self.recent));
        files.sort_by_key(|file| Reverse(file.modified_at));
        let shelved = |path: PathBuf| ShelvedReplay {
            is_starred: !path.starts_with(&self.recent),
            summary: ReplaySummary::read(&path).map_err(|error| error.to_string()),
            path,
        };
        let pages = files.len().div_ceil(REPLAYS_PER_PAGE).max(1);
        let index = index.min(pages - 1);
        let on_page = files.into_iter().skip(index * REPLAYS_PER_PAGE).take(REPLAYS_PER_PAGE);
        ReplayPage { replays: on_page.map(|file| shelved(file.path)).collect(), index, pages }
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
