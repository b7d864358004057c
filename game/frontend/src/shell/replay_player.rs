//! Plays a replay through the presenter.
//!
//! The presenter is given every frame in order, at any speed, so what it shows at a moment never
//! depends on how that moment was reached.

use std::sync::Arc;

use gloam_client::{ClientFrame, FRAMES_PER_S};
use gloam_replay::{Playhead, Replay};

use super::Presenter;
use crate::modes::MEMORY_S;
use crate::screens::{MenuState, PlaybackControls};

const REMEMBERED_FRAMES: u32 = MEMORY_S * FRAMES_PER_S;
/// A frame advances the replay by at most this much, so a window that froze does not skip ahead.
const LONGEST_FRAME_S: f32 = 0.25;
const FASTEST_HEARD: f32 = 2.0;

/// Feeds a replay's frames to the presenter. Call [`update`](Self::update) in place of the
/// presenter's own.
pub struct ReplayPlayer {
    pub controls: PlaybackControls,
    playhead: Playhead,
    /// The frame at the playhead, or `None` until the first update.
    frame: Option<ClientFrame>,
    /// How far the moment shown lies before that frame, from 0 to 1 frame.
    short_by_frames: f32,
}

impl ReplayPlayer {
    pub fn new(replay: Arc<Replay>) -> Self {
        let controls = PlaybackControls::default();
        Self { controls, playhead: Playhead::new(replay), frame: None, short_by_frames: 0.0 }
    }

    pub fn playhead(&self) -> &Playhead {
        &self.playhead
    }

    /// Advances or seeks the replay. `seconds` counts from the window's opening.
    pub fn update(&mut self, presenter: &mut Presenter, seconds: f32) {
        let frame_seconds = presenter.pass_time(seconds).min(LONGEST_FRAME_S);
        if let Some((round, frame)) = presenter.round.as_mut().zip(self.frame.as_ref()) {
            round.pose(frame);
        }
        if let Some(index) = self.controls.seek_to.take() {
            presenter.sounds.skips_cues = true;
            self.seek(presenter, index.min(self.playhead.replay().frames() - 1));
        } else if self.controls.is_paused {
            self.short_by_frames = 0.0;
        } else {
            presenter.sounds.skips_cues = self.controls.speed() > FASTEST_HEARD;
            self.play(presenter, frame_seconds * self.controls.speed() * FRAMES_PER_S as f32);
        }
        presenter.sounds.skips_cues = false;
        presenter.take_intents();
    }

    pub fn menu_state(&mut self) -> MenuState<'_> {
        match &self.frame {
            Some(client) => MenuState::Watching {
                client,
                playhead: &self.playhead,
                controls: &mut self.controls,
            },
            None => MenuState::Waiting("Opening the replay"),
        }
    }

    fn play(&mut self, presenter: &mut Presenter, frames: f32) {
        self.short_by_frames -= frames;
        while self.short_by_frames < 0.0 {
            self.short_by_frames += 1.0;
            if !self.step(presenter) {
                self.controls.is_paused = true;
                self.short_by_frames = 0.0;
            }
        }
        if let Some(round) = &mut presenter.round {
            round.pose(&self.playhead.frame_between(1.0 - self.short_by_frames));
        }
    }

    fn seek(&mut self, presenter: &mut Presenter, index: u32) {
        let ahead = index.checked_sub(self.playhead.index()).filter(|_| self.frame.is_some());
        let starts_over = ahead.is_none_or(|frames| frames > REMEMBERED_FRAMES);
        if starts_over {
            self.playhead.seek(index.saturating_sub(REMEMBERED_FRAMES));
            let frame = self.frame.insert(self.playhead.frame());
            presenter.start_over(frame);
            presenter.follow(frame);
        }
        while self.playhead.index() < index && self.step(presenter) {}
        if let Some(round) = presenter.round.as_mut().filter(|_| starts_over) {
            round.recall(&self.playhead.replay().trail(index));
        }
        self.short_by_frames = 0.0;
    }

    fn step(&mut self, presenter: &mut Presenter) -> bool {
        let has_moved = self.playhead.advance();
        if has_moved {
            presenter.follow(self.frame.insert(self.playhead.frame()));
        }
        has_moved
    }
}
