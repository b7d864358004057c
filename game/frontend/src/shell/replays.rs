//! The Replays screen's work with files, which is done on threads so that no frame waits.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::UNIX_EPOCH;

use gloam_replay::{Replay, ReplayPage, ReplayShelf};

use super::{Presenter, ReplayPlayer};
use crate::screens::MenuState;

enum Done {
    Listed(ReplayPage),
    Opened(Box<Replay>),
    Failed(String),
}

/// The state of the Replays screen, which exists while the list or a replay is shown.
pub struct Replays {
    shelf: ReplayShelf,
    listed: Option<ReplayPage>,
    is_opening: bool,
    watching: Option<ReplayPlayer>,
    done: (Sender<Done>, Receiver<Done>),
}

impl Replays {
    pub fn list(shelf: ReplayShelf) -> Self {
        let replays = Self::idle(shelf);
        replays.turn_to(0);
        replays
    }

    pub fn watch(shelf: ReplayShelf, replay: Replay) -> Self {
        Self { watching: Some(ReplayPlayer::new(replay.into())), ..Self::idle(shelf) }
    }

    fn idle(shelf: ReplayShelf) -> Self {
        Self { shelf, listed: None, is_opening: false, watching: None, done: channel() }
    }

    pub fn turn_to(&self, page_index: usize) {
        self.start(move |shelf| Done::Listed(shelf.page(page_index)));
    }

    pub fn open(&mut self, path: PathBuf) {
        self.is_opening = true;
        self.start(move |_| match Replay::open(&path) {
            Ok(replay) => Done::Opened(replay.into()),
            Err(error) => Done::Failed(format!("That replay cannot be played: {error}.")),
        });
    }

    pub fn toggle_star(&mut self, path: &Path) {
        let Some(page) = &self.listed else { return };
        let page_index = page.index;
        if let Some(replay) = page.replays.iter().find(|listed| listed.path == path).cloned() {
            self.start(move |shelf| match shelf.toggle_star(&replay) {
                Ok(()) => Done::Listed(shelf.page(page_index)),
                Err(error) => Done::Failed(format!("That replay cannot be moved: {error}.")),
            });
        }
    }

    /// Call this in place of the presenter's own update. Returns the screen's name.
    pub fn update(&mut self, presenter: &mut Presenter, seconds: f32) -> &'static str {
        match self.done.1.try_recv() {
            Ok(Done::Listed(listed)) => self.listed = Some(listed),
            Ok(Done::Opened(replay)) => self.watching = Some(ReplayPlayer::new(replay.into())),
            Ok(Done::Failed(problem)) => {
                self.is_opening = false;
                presenter.screens.warn(problem);
            }
            Err(_) => {}
        }
        let Some(watching) = &mut self.watching else {
            presenter.update(seconds, None);
            return "Replays";
        };
        watching.update(presenter, seconds);
        if watching.controls.is_paused { "Replay, paused" } else { "Replay" }
    }

    pub fn menu_state(&mut self) -> MenuState<'_> {
        let now_unix_s = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        match &mut self.watching {
            Some(watching) => watching.menu_state(),
            None if self.is_opening => MenuState::Waiting("Opening the replay"),
            None => MenuState::Replays { page: self.listed.as_ref(), now_unix_s },
        }
    }

    fn start(&self, work: impl FnOnce(&ReplayShelf) -> Done + Send + 'static) {
        let shelf = self.shelf.clone();
        let done = self.done.0.clone();
        let thread = thread::Builder::new().name("replays".to_owned());
        if let Err(error) = thread.spawn(move || _ = done.send(work(&shelf))) {
            _ = self.done.0.send(Done::Failed(format!("Cannot read the replays: {error}.")));
        }
    }
}
