//! The columns that a frame and a snapshot have in any mode.

use std::time::Duration;

use gloam_client::{ClientFrame, FRAMES_PER_S};
use gloam_netcode::transport::PathState;
use gloam_netcode::{FrameStatus, Mismatch, SnapshotStats, Tick};
use gloam_rules::Angle;

use super::columns::Columns;

/// The format's own, whatever the game's become.
pub const STEPS_PER_TICK: i64 = 1024;
const STEPS_PER_FRAME: i64 = STEPS_PER_TICK / 2;
const _: () = assert!(FRAMES_PER_S == 60 && gloam_rules::TICK_HZ == 30, "files assume these");

/// The times that one frame shows, from the tick of the first frame's snapshot.
#[derive(Clone, Copy, Default)]
pub struct Clocks {
    pub told_ticks: i64,
    pub own_steps: i64,
    pub shown_steps: i64,
}

#[derive(Clone, Copy, Default)]
pub struct FrameRow {
    /// It has none while a lost connection comes back.
    pub has_scene: bool,
    pub is_starved: bool,
    pub is_held: bool,
    pub reconnecting_s: Option<u16>,
    is_stalled: bool,
    told_ticks: i32,
    /// How far each clock is ahead of the count of frames, which seldom changes.
    own_lead_steps: i32,
    shown_lead_steps: i32,
    aim: Angle,
    path: PathState,
}

impl FrameRow {
    pub fn visit(&mut self, columns: &mut Columns) {
        columns.number(&mut self.told_ticks);
        columns.number(&mut self.path.sent_packets);
        columns.number(&mut self.path.sent_bytes);
        columns.number(&mut self.path.received_bytes);
        columns.number(&mut self.aim.0);
        columns.number(&mut self.shown_lead_steps);
        columns.number(&mut self.own_lead_steps);
        columns.time(&mut self.path.round_trip);
        columns.flag(&mut self.is_starved);
        columns.number(&mut self.path.lost_packets);
        columns.flag(&mut self.is_held);
        columns.flag(&mut self.is_stalled);
        columns.flag(&mut self.has_scene);
        columns.optional(&mut self.reconnecting_s);
    }

    /// Of the frame at `index`, from 0.
    pub fn of(frame: &ClientFrame, index: u32, first_tick: Tick) -> Self {
        let status = frame.status.unwrap_or_default();
        let lead_steps = |(tick, part): (Tick, f32)| {
            let steps = (f64::from(tick - first_tick) + f64::from(part)) * STEPS_PER_TICK as f64;
            (steps.round() as i64 - i64::from(index) * STEPS_PER_FRAME) as i32
        };
        Self {
            has_scene: frame.status.is_some(),
            is_starved: status.starved,
            is_held: status.held,
            reconnecting_s: frame.reconnecting.map(|left| left.as_secs_f32().ceil() as u16),
            is_stalled: frame.is_stalled,
            told_ticks: status.newest_tick - first_tick,
            own_lead_steps: lead_steps(status.own_tick),
            shown_lead_steps: lead_steps(status.shown_tick),
            aim: frame.aim,
            path: frame.path,
        }
    }

    pub fn clocks(&self, index: u32) -> Clocks {
        let steps = |lead: i32| i64::from(index) * STEPS_PER_FRAME + i64::from(lead);
        Clocks {
            told_ticks: self.told_ticks.into(),
            own_steps: steps(self.own_lead_steps),
            shown_steps: steps(self.shown_lead_steps),
        }
    }

    pub fn fill(&self, frame: &mut ClientFrame, index: u32) {
        let split = |steps: i64| {
            let part = steps.rem_euclid(STEPS_PER_TICK) as f32 / STEPS_PER_TICK as f32;
            (Tick(steps.div_euclid(STEPS_PER_TICK) as u32), part)
        };
        let clocks = self.clocks(index);
        frame.status = self.has_scene.then(|| FrameStatus {
            starved: self.is_starved,
            held: self.is_held,
            own_tick: split(clocks.own_steps),
            shown_tick: split(clocks.shown_steps),
            newest_tick: Tick(0) + self.told_ticks,
        });
        frame.reconnecting = self.reconnecting_s.map(|left_s| Duration::from_secs(left_s.into()));
        frame.is_stalled = self.is_stalled;
        frame.aim = self.aim;
        frame.path = self.path;
    }
}

pub fn visit_snapshot(stats: &mut SnapshotStats, columns: &mut Columns) {
    columns.number(&mut stats.bytes);
    columns.time(&mut stats.gap);
    columns.time(&mut stats.view_delay);
    columns.time(&mut stats.round_trip);
    columns.number(&mut stats.buffer_depth_ticks);
    columns.number(&mut stats.ticks);
    columns.number(&mut stats.late_inputs);
    columns.px(&mut stats.others_shift_px);

    let mut jump_px = stats.jump_px.unwrap_or(0.0);
    columns.px(&mut jump_px);
    stats.jump_px = (jump_px > 0.0).then_some(jump_px);

    let (mut kind, mut px) = match stats.mismatch {
        None => (0u8, 0.0),
        Some(Mismatch::Interruption) => (1, 0.0),
        Some(Mismatch::Correction { px }) => (2, px),
    };
    columns.number(&mut kind);
    columns.px(&mut px);
    stats.mismatch = match kind {
        1 => Some(Mismatch::Interruption),
        2 => Some(Mismatch::Correction { px }),
        _ => None,
    };

    let bits = &mut stats.bits;
    columns.number(&mut bits.header);
    columns.number(&mut bits.own_motion);
    columns.number(&mut bits.values);
    columns.number(&mut bits.changed_things);
    columns.number(&mut bits.new_things);
}
