//! Writes the records of frames, and of the snapshots that arrived between them.

use gloam_netcode::SnapshotStats;

use super::columns::Columns;
use super::frame_row::{FrameRow, visit_snapshot_stats};
use super::record::{ByteWriter, RecordKind};
use super::row::Row;
use super::tracks::{DrawnPose, Tracks};

/// Keeps the last row of each kind, which the next is coded against.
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

    /// If the frame has a scene, `write_scene` is called to list the mode's columns, and returns the
    /// poses of the player and of the things.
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
