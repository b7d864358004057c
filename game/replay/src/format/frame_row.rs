//! The numbers that are stored for a frame in any mode, and for a snapshot's statistics. Each
//! number is one *column* of a [row](super::row).

use std::time::Duration;

use gloam_client::ClientFrame;
use gloam_netcode::transport::PathState;
use gloam_netcode::{FrameStatus, Mismatch, SnapshotStats, Tick};
use gloam_rules::Angle;

use super::columns::Columns;

/// A *subtick* is the format's unit of time within a tick.
pub const SUBTICKS_PER_TICK: i64 = 1024;
pub const SUBTICKS_PER_FRAME: i64 = SUBTICKS_PER_TICK / 2;

/// The three times that one frame shows. Each counts from the tick of the replay's first snapshot.
#[derive(Clone, Copy, Default)]
pub struct Clocks {
    /// The tick of the newest snapshot.
    pub newest_ticks: i64,
    /// The time at which the player is drawn.
    pub own_subticks: i64,
    /// The time at which other things are drawn.
    pub shown_subticks: i64,
}

#[derive(Clone, Copy, Default)]
pub struct FrameRow {
    /// False while the client waits for the first snapshot of a new connection.
    pub has_scene: bool,
    pub is_starved: bool,
    pub is_held: bool,
    /// How long the client will go on trying to reconnect, while its link is down.
    pub reconnecting_s: Option<u16>,
    pub is_stalled: bool,
    pub aim: Angle,
    pub path: PathState,
    newest_ticks: i32,
    /// `own_subticks` and `shown_subticks` are each stored minus the frame's index times
    /// [`SUBTICKS_PER_FRAME`], since that difference seldom changes.
    own_lead_subticks: i32,
    shown_lead_subticks: i32,
}

impl FrameRow {
    /// Writes the fields to `columns` or reads them from it, in their stored order.
    pub fn visit(&mut self, columns: &mut Columns) {
        columns.number(&mut self.newest_ticks);
        columns.number(&mut self.path.sent_packets);
        columns.number(&mut self.path.sent_bytes);
        columns.number(&mut self.path.received_bytes);
        columns.number(&mut self.aim.0);
        columns.number(&mut self.shown_lead_subticks);
        columns.number(&mut self.own_lead_subticks);
        columns.duration(&mut self.path.round_trip);
        columns.flag(&mut self.is_starved);
        columns.number(&mut self.path.lost_packets);
        columns.flag(&mut self.is_held);
        columns.flag(&mut self.is_stalled);
        columns.flag(&mut self.has_scene);
        columns.optional(&mut self.reconnecting_s);
    }

    /// A row that has only its clocks set, for the frame at `index`.
    pub fn with_clocks(clocks: Clocks, index: u32) -> Self {
        let frame_subticks = i64::from(index) * SUBTICKS_PER_FRAME;
        Self {
            newest_ticks: clocks.newest_ticks as i32,
            own_lead_subticks: (clocks.own_subticks - frame_subticks) as i32,
            shown_lead_subticks: (clocks.shown_subticks - frame_subticks) as i32,
            ..Self::default()
        }
    }

    /// The row of the frame at `index`, in a replay whose first snapshot is of `first_tick`.
    pub fn of(frame: &ClientFrame, index: u32, first_tick: Tick) -> Self {
        let status = frame.status.unwrap_or_default();
        let in_subticks = |(tick, fraction): (Tick, f32)| {
            let ticks = f64::from(tick - first_tick) + f64::from(fraction);
            (ticks * SUBTICKS_PER_TICK as f64).round() as i64
        };
        let clocks = Clocks {
            newest_ticks: (status.newest_tick - first_tick).into(),
            own_subticks: in_subticks(status.own_tick),
            shown_subticks: in_subticks(status.shown_tick),
        };
        Self {
            has_scene: frame.status.is_some(),
            is_starved: status.starved,
            is_held: status.held,
            reconnecting_s: frame.reconnecting.map(|left| left.as_secs_f32().ceil() as u16),
            is_stalled: frame.is_stalled,
            aim: frame.aim,
            path: frame.path,
            ..Self::with_clocks(clocks, index)
        }
    }

    /// The clocks of this row, given that it is the frame at `index`.
    pub fn clocks(&self, index: u32) -> Clocks {
        let frame_subticks = i64::from(index) * SUBTICKS_PER_FRAME;
        Clocks {
            newest_ticks: self.newest_ticks.into(),
            own_subticks: frame_subticks + i64::from(self.own_lead_subticks),
            shown_subticks: frame_subticks + i64::from(self.shown_lead_subticks),
        }
    }

    /// Copies this row into the frame at `index`.
    pub fn fill(&self, frame: &mut ClientFrame, index: u32) {
        let tick_and_fraction = |subticks: i64| {
            let fraction = subticks.rem_euclid(SUBTICKS_PER_TICK) as f32 / SUBTICKS_PER_TICK as f32;
            (Tick(subticks.div_euclid(SUBTICKS_PER_TICK) as u32), fraction)
        };
        let clocks = self.clocks(index);
        frame.status = self.has_scene.then(|| FrameStatus {
            starved: self.is_starved,
            held: self.is_held,
            own_tick: tick_and_fraction(clocks.own_subticks),
            shown_tick: tick_and_fraction(clocks.shown_subticks),
            newest_tick: Tick(0) + self.newest_ticks,
        });
        frame.reconnecting = self.reconnecting_s.map(|left_s| Duration::from_secs(left_s.into()));
        frame.is_stalled = self.is_stalled;
        frame.aim = self.aim;
        frame.path = self.path;
    }
}

pub fn visit_snapshot_stats(stats: &mut SnapshotStats, columns: &mut Columns) {
    columns.number(&mut stats.bytes);
    columns.duration(&mut stats.gap);
    columns.duration(&mut stats.view_delay);
    columns.duration(&mut stats.round_trip);
    columns.number(&mut stats.buffer_depth_ticks);
    columns.number(&mut stats.ticks);
    columns.number(&mut stats.late_inputs);
    columns.distance_px(&mut stats.others_shift_px);

    let mut jump_px = stats.jump_px.unwrap_or(0.0);
    columns.distance_px(&mut jump_px);
    stats.jump_px = (jump_px > 0.0).then_some(jump_px);

    visit_mismatch(&mut stats.mismatch, columns);

    let bits = &mut stats.bits;
    columns.number(&mut bits.header);
    columns.number(&mut bits.own_motion);
    columns.number(&mut bits.values);
    columns.number(&mut bits.changed_things);
    columns.number(&mut bits.new_things);
}

fn visit_mismatch(mismatch: &mut Option<Mismatch>, columns: &mut Columns) {
    let (mut kind, mut px) = match *mismatch {
        None => (0u8, 0.0),
        Some(Mismatch::Interruption) => (1, 0.0),
        Some(Mismatch::Correction { px }) => (2, px),
    };
    columns.number(&mut kind);
    columns.distance_px(&mut px);
    *mismatch = match kind {
        1 => Some(Mismatch::Interruption),
        2 => Some(Mismatch::Correction { px }),
        _ => None,
    };
}
