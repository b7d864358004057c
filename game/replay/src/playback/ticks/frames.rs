//! Writes two frames for each of a host's ticks.

use gloam_netcode::MAX_DEAD_RECKONING_TICKS;

use super::client_timeline::ClientTimeline;
use super::sight_window::{SightWindow, player_pose};
use super::tick_log::TickLog;
use crate::format::frame_row::{Clocks, FrameRow, SUBTICKS_PER_FRAME, SUBTICKS_PER_TICK};
use crate::format::frame_writer::FrameWriter;
use crate::format::record::ByteWriter;
use crate::format::{MAX_FILE_BYTES, MAX_POSES, ReplayError, frames_in};

/// Frames are taken an eighth of a tick after each half tick. The view lag is in quarter ticks, so
/// without this, many frames would show exactly a snapshot's tick, and too few would count as starved.
const FRAME_PHASE_SUBTICKS: i64 = SUBTICKS_PER_TICK / 8;

/// Converts records of format 2 to format 1. Returns records that hold no ticks as they are.
pub fn ticks_to_frames(records: Vec<u8>) -> Result<Vec<u8>, ReplayError> {
    let log = TickLog::read(&records)?;
    let Some(last_tick) = log.ticks.last() else { return Ok(records) };
    let mut out = ByteWriter { bytes: log.shared_records.clone() };
    let mut writer = FrameWriter::default();
    let mut client = ClientTimeline::new(&log);
    let mut sights = SightWindow::new(&log.ticks);
    let mut notes = log.notes.iter().peekable();
    let mut total_poses = 0;
    for index in 0..frames_in(last_tick.ticks as u32) {
        let own_subticks = i64::from(index) * SUBTICKS_PER_FRAME + FRAME_PHASE_SUBTICKS;
        let own_ticks = own_subticks as f64 / SUBTICKS_PER_TICK as f64;
        client.advance(own_ticks, |stats| writer.write_snapshot_stats(stats, &mut out));
        let newest = client.newest();
        // When snapshots stop, a client moves other things on for a while and then freezes them.
        let frozen_ticks = newest.ticks as f64 + f64::from(MAX_DEAD_RECKONING_TICKS);
        let drawn_ticks = client.shown_ticks.min(frozen_ticks);
        if sights.cover(drawn_ticks.min(newest.ticks as f64), own_ticks).is_err() {
            // The file plays up to the damage, and has no ending.
            return Ok(out.bytes);
        }

        // A note was sent after the tick before it. One that follows the last tick is still shown.
        let past_ticks = log.ticks.partition_point(|tick| tick.ticks as f64 <= own_ticks);
        while let Some(note) = notes.next_if(|note| note.ticks_before <= past_ticks) {
            out.bytes.extend(note.record);
        }

        let shown_subticks = (client.shown_ticks * SUBTICKS_PER_TICK as f64).round() as i64;
        let clocks = Clocks { newest_ticks: newest.ticks, own_subticks, shown_subticks };
        let mut row = FrameRow::with_clocks(clocks, index);
        row.has_scene = true;
        row.is_starved = client.is_starved();
        row.is_held = client.is_held();
        row.is_stalled = row.is_held;
        row.aim = log.ticks[past_ticks - 1].link.aim;
        row.path = client.path;

        let mut poses = vec![player_pose(&log.ticks, own_ticks, newest)];
        sights.add_poses(own_ticks, drawn_ticks, newest.ticks, &mut poses);
        total_poses += poses.len();
        writer.write_frame(row, &mut out, |columns| {
            sights.row_at(own_ticks).copy_to(columns);
            poses
        });
        if total_poses > MAX_POSES || out.bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(ReplayError::TooLarge);
        }
    }
    out.bytes.extend(log.ending_record);
    Ok(out.bytes)
}
