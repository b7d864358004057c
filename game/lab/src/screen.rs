//! Computes a client's frames, 60 a second, through the calls that the window makes.
//!
//! Computing a frame changes nothing in a client, so frames need no timer of their own. Those that
//! are due are computed just before anything else happens to the client.

use std::time::Duration;

use gloam_client::figures::{DrawnFrame, world_age_ms};
use gloam_client::{Client, FRAMES_PER_S, Stage, distance_px, frame_time};
use gloam_netcode::JUMP_PX;

use crate::histogram::Histogram;

/// The frames of a round that have been drawn since the meter's last reading.
#[derive(Default)]
pub(crate) struct FrameBatch {
    pub frames: u64,
    pub starved_frames: u64,
    pub held_frames: u64,
    pub world_age_ms: Histogram,
    /// How far the player's body was shifted by coming back on a new connection.
    pub reconnect_jump_px: Option<f32>,
    /// The frames themselves. This is empty unless the screen keeps its frames.
    pub kept: Vec<DrawnFrame>,
}

#[derive(Default)]
pub(crate) struct Screen {
    pub keeps_frames: bool,
    pub frame_batch: FrameBatch,
    next_frame: u64,
    /// Where the player was when the connection was lost.
    cut_off_at_px: Option<[f32; 2]>,
}

impl Screen {
    pub fn draw_until(&mut self, now: Duration, client: &Client) {
        let end = (now * FRAMES_PER_S).as_secs() + 1;
        let first = self.next_frame;
        self.next_frame = first.max(end);
        if !matches!(client.stage(), Stage::Loading | Stage::Round) {
            self.cut_off_at_px = None;
            return;
        }
        (first..end).for_each(|frame| self.draw(frame_time(frame), client));
    }

    fn draw(&mut self, now: Duration, client: &Client) {
        let status = client.frame_status(now);
        self.frame_batch.frames += 1;
        self.frame_batch.starved_frames += u64::from(status.is_none_or(|status| status.starved));
        self.frame_batch.held_frames += u64::from(status.is_none_or(|status| status.held));
        if let Some(status) = &status {
            self.frame_batch.world_age_ms.record(world_age_ms(status).round(), 1);
        }

        let is_wanted = self.keeps_frames || client.is_cut_off() || self.cut_off_at_px.is_some();
        let Some(frame) = is_wanted.then(|| DrawnFrame::of_client(client, now)).flatten() else {
            return;
        };
        if client.is_cut_off() {
            self.cut_off_at_px = Some(frame.position_px);
        } else if let Some(before_px) = self.cut_off_at_px.take() {
            let shift_px = distance_px(before_px, frame.position_px);
            self.frame_batch.reconnect_jump_px = (shift_px > JUMP_PX).then_some(shift_px);
        }
        self.frame_batch.kept.extend(self.keeps_frames.then_some(frame));
    }
}
