//! A rehearsal, drawn offscreen.

use glam::UVec2;
use gloam_engine::{Error, Image, Offscreen};
use gloam_netcode::link::LinkSpec;
use gloam_protocol::Mode;

use super::Rehearsal;

/// Enough to bake the terrain after a jump.
pub const BAKING_FRAMES: u32 = 10;

pub struct Viewer {
    pub game: Rehearsal,
    pub window: Offscreen,
    /// Of the last frame.
    pub draw_calls: usize,
}

impl Viewer {
    pub fn new(mode: Mode, link: LinkSpec, size: UVec2) -> Result<Self, Error> {
        let window = Offscreen::new(size.x, size.y)?;
        let game = Rehearsal::new(mode, link, window.gpu(), window.egui());
        Ok(Self { game, window, draw_calls: 0 })
    }

    pub fn draw(&mut self) -> Result<Image, Error> {
        self.window.draw(|frame| {
            self.game.draw(frame);
            self.draw_calls = frame.draw_calls();
        })
    }

    /// Waits for the terrain to be baked and to fade in.
    pub fn settle(&mut self) -> Result<&mut Self, Error> {
        for _ in 0..BAKING_FRAMES {
            self.draw()?;
        }
        self.game.play(25);
        Ok(self)
    }
}
