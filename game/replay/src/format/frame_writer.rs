//! Writes the records of frames, and the statistics of the snapshots that arrived between them.

use gloam_netcode::SnapshotStats;

use super::columns::Columns;
use super::frame_row::{FrameRow, visit_snapshot_stats};
use super::record::{ByteWriter, RecordKind};
use super::row::Row;
use super::tracks::{DrawnPose, Tracks};

/// Keeps the last [`Row`] of numbers of each kind, because the next is stored as its differences
/// from that one.
#[derive(Default)]
pub struct FrameWriter {
    /// How many frames have been written, which is also the index of the next frame.
    pub frames: u32,
    frame_row: Row,
    scene_row: Row,
    stats_row: Row,
    tracks: Tracks,
}

impl FrameWriter {
    pub fn write_snapshot_stats(&mut self, mut stats: SnapshotStats, out: &mut ByteWriter) {
        out.record(RecordKind::SnapshotStats, |out| {
            self.stats_row.write(out, |columns| visit_snapshot_stats(&mut stats, columns));
        });
    }

    /// Writes one frame. If it has a scene, `write_scene` is called to pass the mode's own numbers
    /// to [`Columns`]. It returns a *pose* for the player and for each other entity, which says
    /// where that is drawn.
    pub fn write_frame(
        &mut self,
        mut row: FrameRow,
        out: &mut ByteWriter,
        write_scene: impl FnOnce(&mut Columns) -> Vec<DrawnPose>,
    ) {
        out.record(RecordKind::Frame, |out| {
            self.frame_row.write(out, |columns| row.visit(columns));
            if row.has_scene {
                let mut poses = Vec::new();
                self.scene_row.write(out, |columns| poses = write_scene(columns));
                self.tracks.write(poses, row.clocks(self.frames), out);
            }
        });
        self.frames += 1;
    }
}
