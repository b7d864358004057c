//! The round on screen, whichever its mode.

use std::time::Duration;

use gloam_client::{Client, Stage};
use gloam_engine::Frame;

use crate::controls::Controls;
use crate::extraction::ExtractionView;
use crate::robots::RobotsView;
use crate::settings::Settings;
use crate::sound::{Sounds, Soundscape};
use crate::world::World;

/// The time and the controls of one frame.
pub struct Beat<'a> {
    /// On the client's clock.
    pub now: Duration,
    /// Since the window opened.
    pub seconds: f32,
    /// Since the last frame.
    pub frame_seconds: f32,
    pub controls: &'a Controls,
    pub settings: &'a Settings,
}

pub enum RoundView {
    Extraction(Box<ExtractionView>),
    Robots(Box<RobotsView>),
}

impl RoundView {
    /// Gives the client the controls, and takes from it all that the next frame will show, so that
    /// drawing never holds up the network. A round's last picture stays behind its results.
    pub fn follow(
        view: &mut Option<Self>,
        client: &mut Client,
        beat: &Beat<'_>,
        sounds: &mut Sounds,
    ) {
        client.set_controls(beat.now, beat.controls.input);
        let is_current = match (client.stage(), &*view) {
            (Stage::Round, Some(Self::Extraction(shown))) => {
                client.run().is_some_and(|run| shown.is_of(run))
            }
            (Stage::Round, Some(Self::Robots(shown))) => {
                client.raid().is_some_and(|raid| shown.is_of(raid))
            }
            (Stage::Saving | Stage::Results(_) | Stage::MatchOver(_), _) => true,
            _ => false,
        };
        if !is_current {
            *view = Self::new(client, beat);
        }
        match view {
            Some(Self::Extraction(view)) => view.update(client, beat, sounds),
            Some(Self::Robots(view)) => view.update(client, beat, sounds),
            None => {}
        }
    }

    fn new(client: &mut Client, beat: &Beat<'_>) -> Option<Self> {
        (ExtractionView::new(client, beat).map(Box::new).map(Self::Extraction))
            .or_else(|| RobotsView::new(client, beat).map(Box::new).map(Self::Robots))
    }

    pub fn soundscape(&self) -> Soundscape {
        match self {
            Self::Extraction(view) => view.soundscape(),
            Self::Robots(view) => view.soundscape(),
        }
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, world: &mut World, shows_ghosts: bool) {
        match self {
            Self::Extraction(view) => view.draw(frame, world, shows_ghosts),
            Self::Robots(view) => view.draw(frame, world, shows_ghosts),
        }
    }
}
