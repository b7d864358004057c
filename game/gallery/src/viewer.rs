//! An offline game, drawn offscreen.

use glam::UVec2;
use gloam_engine::{Error, FrameCost, Image, Offscreen};
use gloam_link::LinkSpec;
use gloam_protocol::Mode;

use super::{OfflineGame, quality_for};

/// Enough frames to bake the terrain after the camera jumps.
pub const BAKING_FRAMES: u32 = 10;

pub struct Viewer {
    pub game: OfflineGame,
    pub window: Offscreen,
}

impl Viewer {
    pub fn new(mode: Mode, link: LinkSpec, size: UVec2) -> Result<Self, Error> {
        Self::of(size, |egui| OfflineGame::new(mode, link, egui))
    }

    pub fn of(
        size: UVec2,
        start: impl FnOnce(&egui::Context) -> OfflineGame,
    ) -> Result<Self, Error> {
        let window = Offscreen::new(size.x, size.y)?;
        let mut game = start(window.egui());
        game.settings().quality = quality_for(size);
        Ok(Self { game, window })
    }

    /// Draws a frame without reading it back.
    pub fn render(&mut self) -> Result<FrameCost, Error> {
        self.window.render(|frame| self.game.draw(frame))
    }

    pub fn draw(&mut self) -> Result<Image, Error> {
        self.window.draw(|frame| self.game.draw(frame))
    }

    /// Waits for the terrain to be baked and to fade in.
    pub fn settle(&mut self) -> Result<&mut Self, Error> {
        for _ in 0..BAKING_FRAMES {
            self.render()?;
        }
        self.game.play(25);
        Ok(self)
    }
}
