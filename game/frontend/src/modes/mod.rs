//! The round on screen. A mode has a folder with its [`ModeView`], and a line in [`new_view`].

pub mod extraction;
mod frame_context;
pub mod hud;
pub mod robots;
mod round_view;

use glam::Vec2;
use gloam_client::{ClientFrame, Stage};
use gloam_engine::Frame;
use gloam_protocol::{Mode, Request};
use gloam_rules::Tile;

use self::extraction::ExtractionView;
pub use self::frame_context::FrameContext;
use self::robots::RobotsView;
use self::round_view::RoundView;
use crate::art::sound::{Sounds, Soundscape};
use crate::world::World;

/// The optional overlays that the player has switched on.
#[derive(Clone, Copy)]
pub struct Overlays {
    pub ghosts: bool,
    pub large_map: bool,
}

/// Apart from the explored map, what is shown depends only on the frames of the last this many
/// seconds. A replay can therefore seek to any moment by replaying that many seconds before it.
pub const MEMORY_S: u32 = 12;

pub trait ModeView {
    /// Whether the frame belongs to the round that this view shows.
    fn is_of(&self, client: &ClientFrame) -> bool;

    /// Takes the next frame, which has no scene once the round is over.
    fn update(
        &mut self,
        client: &ClientFrame,
        context: &FrameContext<'_>,
        sounds: &mut Sounds,
        requests: &mut Vec<Request>,
    );

    /// Keeps a copy of the frame's scene if it has one, and returns where that puts the player.
    fn adopt_scene(&mut self, client: &ClientFrame) -> Option<Vec2>;

    fn round_mut(&mut self) -> &mut RoundView;

    /// Moves things to where a frame has them, without triggering any effect or sound.
    fn pose(&mut self, client: &ClientFrame) {
        if let Some(position) = self.adopt_scene(client) {
            self.round_mut().position = position;
        }
    }

    /// Reveals the map around tiles that the player has walked on.
    fn recall(&mut self, _trail: &[Tile]) {}

    /// Whether the primary button marks a place while the large map is open.
    fn has_map_to_mark(&self) -> bool {
        false
    }

    /// The offsets from the player of everything on screen that a throw or a shot could hit. The aim
    /// of a player without a pointer snaps to them.
    fn targets_px(&self) -> Vec<Vec2>;

    fn soundscape(&self) -> Soundscape;

    fn draw(&mut self, frame: &mut Frame<'_>, world: &mut World, overlays: Overlays);

    /// Draws what stays visible while a screen fills the window.
    fn draw_behind_screen(&mut self, _frame: &mut Frame<'_>) {}
}

/// Returns the view for a frame, which is `shown` or a new one. A round's last picture stays behind
/// its results.
pub fn view_of(
    client: &ClientFrame,
    shown: Option<Box<dyn ModeView>>,
) -> Option<Box<dyn ModeView>> {
    match (client.stage(), shown) {
        (Stage::Saving | Stage::Results(_) | Stage::MatchOver(_), shown) => shown,
        (Stage::Round, Some(shown)) if shown.is_of(client) => Some(shown),
        // The view is kept across a reconnect, so that the explored map is not lost.
        (Stage::Loading, Some(shown)) if shown.is_of(client) && !client.is_replay() => Some(shown),
        _ => {
            let mode = client.mode()?;
            let view = new_view(client)?;
            tracing::debug!(?mode, "round begins");
            Some(view)
        }
    }
}

/// Resets a view to this frame of the same round, as after a seek.
pub fn start_over(view: &mut Box<dyn ModeView>, client: &ClientFrame) {
    if let Some(mut fresh) = new_view(client) {
        fresh.round_mut().inherit(view.round_mut());
        *view = fresh;
    }
}

fn new_view(client: &ClientFrame) -> Option<Box<dyn ModeView>> {
    Some(match client.mode()? {
        Mode::Extraction => Box::new(ExtractionView::new(client)?),
        Mode::Robots => Box::new(RobotsView::new(client)?),
    })
}
