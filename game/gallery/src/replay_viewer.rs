//! A replay, drawn offscreen.

use std::sync::Arc;

use glam::UVec2;
use gloam_engine::{Audio, Error, Image, Offscreen};
use gloam_frontend::{PlayerSettings, Presenter, ReplayPlayer};
use gloam_replay::Replay;

use super::quality_for;

pub struct ReplayViewer {
    pub watching: ReplayPlayer,
    window: Offscreen,
    presenter: Presenter,
    seconds: f32,
}

impl ReplayViewer {
    pub fn new(replay: Arc<Replay>, size: UVec2) -> Result<Self, Error> {
        let window = Offscreen::new(size.x, size.y)?;
        let settings = PlayerSettings { quality: quality_for(size), ..PlayerSettings::default() };
        let presenter = Presenter::new(window.egui(), Audio::silent(), settings);
        Ok(Self { watching: ReplayPlayer::new(replay), window, presenter, seconds: 0.0 })
    }

    /// All of a window's frame but the drawing, this long after the last.
    pub fn update(&mut self, frame_seconds: f32) -> &mut Self {
        self.seconds += frame_seconds;
        self.watching.update(&mut self.presenter, self.seconds);
        self.window
            .run_menus(Vec::new(), |ui| _ = self.presenter.menus(ui, self.watching.menu_state()));
        self
    }

    pub fn seek(&mut self, frame: u32) -> &mut Self {
        self.watching.controls.seek_to = Some(frame);
        self.update(0.0)
    }

    /// Waits for the portraits that the menus have asked for.
    pub fn finish_portraits(&mut self) -> &mut Self {
        self.presenter.screens.portraits.finish(self.window.egui());
        self.update(0.0)
    }

    pub fn draw(&mut self) -> Result<Image, Error> {
        self.window.draw(|frame| self.presenter.draw(frame))
    }
}
