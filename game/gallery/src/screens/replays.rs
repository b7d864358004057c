//! The tour's own rounds, listed and watched.

use egui::Key;
use gloam_frontend::ReplayPlayer;
use gloam_protocol::Mode;
use gloam_replay::{MarkKind, Recorder, Replay, ReplayShelf};
use tempfile::TempDir;

use super::OnScreen;
use crate::screen_driver::ScreenDriver;

pub struct RecordedTour {
    recorder: Recorder,
    folder: TempDir,
}

impl RecordedTour {
    /// `None` on a machine with nowhere to write.
    pub fn start(driver: &mut ScreenDriver) -> Option<Self> {
        let folder = TempDir::new().ok()?;
        let recorder = Recorder::start(ReplayShelf::in_data_dir(folder.path()).folder()).ok()?;
        driver.record_with(&recorder);
        Some(Self { recorder, folder })
    }

    pub fn watch(self, driver: &mut ScreenDriver, on_screen: OnScreen<'_>) {
        drop(self.recorder);
        let listed = ReplayShelf::in_data_dir(self.folder.path()).page(0);
        let runs = listed.replays.iter().filter_map(|shelved| Replay::open(&shelved.path).ok());
        let longest = runs
            .filter(|replay| replay.summary.mode == Mode::Extraction)
            .max_by_key(Replay::frames);
        driver.replays = Some(listed);
        on_screen(driver.settle(), "replays", "Extracted · ");
        if let Some(replay) = longest {
            let catch = replay.marks().iter().find(|mark| mark.kind == MarkKind::Catch);
            let catch_frame = catch.map(|mark| mark.frame + 30);
            driver.watching = Some(ReplayPlayer::new(replay.into()));
            on_screen(driver.idle(80).press(Key::Space), "replay", "Leave (Esc)");
            if let Some(watching) = &mut driver.watching {
                watching.controls.seek_to = catch_frame;
            }
            on_screen(driver.settle(), "replay-fight", "Flarefox");
        }
        driver.replays = None;
        driver.watching = None;
        driver.settle();
    }
}
