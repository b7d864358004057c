//! The round on screen. A mode has a folder with its [`ModeView`], and a line in [`view_of`].

pub mod extraction;
mod frame_context;
pub mod hud;
pub mod robots;
mod round_view;

use gloam_client::{ClientFrame, Stage};
use gloam_engine::Frame;
use gloam_protocol::{Mode, Request};
use gloam_rules::Tile;

use self::extraction::ExtractionView;
pub use self::frame_context::FrameContext;
use self::robots::RobotsView;
use crate::art::sound::{Sounds, Soundscape};
use crate::world::World;

/// What the person at the window has asked to see as well.
#[derive(Clone, Copy)]
pub struct Overlays {
    pub ghosts: bool,
    pub large_map: bool,
}

/// No frame bears on what is shown for longer than this, but for the chart. So a replay can be
/// entered anywhere, by taking the frames of this long before.
pub const MEMORY_S: u32 = 12;

pub trait ModeView {
    /// Whether the frame is of the round that this shows.
    fn is_of(&self, client: &ClientFrame) -> bool;

    /// Takes the next frame, which has no scene once the round is over.
    fn update(
        &mut self,
        client: &ClientFrame,
        context: &FrameContext<'_>,
        sounds: &mut Sounds,
        requests: &mut Vec<Request>,
    );

    /// Moves things to where a frame has them, and marks nothing as having happened.
    fn pose(&mut self, client: &ClientFrame);

    /// Forgets every frame before this one of the same round.
    fn start_over(&mut self, client: &ClientFrame);

    /// Charts the ground around tiles that the player has been on.
    fn recall(&mut self, _trail: &[Tile]) {}

    /// If so, the primary button marks a place while the map is spread.
    fn has_map_to_mark(&self) -> bool {
        false
    }

    fn soundscape(&self) -> Soundscape;

    fn draw(&mut self, frame: &mut Frame<'_>, world: &mut World, overlays: Overlays);

    /// What stays in sight while a screen fills the window.
    fn draw_behind_screen(&mut self, _frame: &mut Frame<'_>) {}
}

/// The view for a frame: `shown`, or a new one. A round's last picture stays behind its results.
pub fn view_of(
    client: &ClientFrame,
    shown: Option<Box<dyn ModeView>>,
) -> Option<Box<dyn ModeView>> {
    match (client.stage(), shown) {
        (Stage::Saving | Stage::Results(_) | Stage::MatchOver(_), shown) => shown,
        (Stage::Round, Some(shown)) if shown.is_of(client) => Some(shown),
        // After a reconnect, so that what was explored stays on the map.
        (Stage::Loading, Some(shown)) if shown.is_of(client) && !client.is_replay() => Some(shown),
        _ => {
            let mode = client.mode()?;
            let view: Box<dyn ModeView> = match mode {
                Mode::Extraction => Box::new(ExtractionView::new(client)?),
                Mode::Robots => Box::new(RobotsView::new(client)?),
            };
            tracing::debug!(?mode, "round begins");
            Some(view)
        }
    }
}
