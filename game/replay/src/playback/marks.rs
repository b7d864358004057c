//! What is worth finding in a replay, and where its player went.

use gloam_client::FRAMES_PER_S;
use gloam_netcode::JUMP_PX;
use gloam_rules::Tile;
use gloam_rules::units::TILE_PX;

use super::cursor::Common;
use crate::format::MarkKind;

/// A shorter wait for snapshots is covered by dead reckoning.
const STALL_FRAMES: u32 = FRAMES_PER_S / 4;
/// Marks of one kind that are nearer than this are one.
const MERGED_FRAMES: u32 = FRAMES_PER_S / 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub frame: u32,
    pub kind: MarkKind,
}

/// Filled in as a replay is opened.
#[derive(Default)]
pub(super) struct Landmarks {
    pub marks: Vec<Mark>,
    /// How far each return on a new connection shifted the player, by frame.
    pub rejoin_jumps_px: Vec<(u32, f32)>,
    /// Each tile that the player came to, by frame. `None` while there was no scene.
    pub trail: Vec<(u32, Option<Tile>)>,
    troubled_frames: u32,
    cut_off_at_px: Option<[f32; 2]>,
}

impl Landmarks {
    pub fn mark(&mut self, frame: u32, kind: MarkKind) {
        let mut recent = self.marks.iter().rev().take_while(|it| it.frame + MERGED_FRAMES > frame);
        if !recent.any(|it| it.kind == kind) {
            let place = self.marks.partition_point(|it| it.frame <= frame);
            self.marks.insert(place, Mark { frame, kind });
        }
    }

    /// Call it for each frame, in order.
    pub fn note(&mut self, cursor: &Common) {
        let frame = cursor.frames - 1;
        let row = &cursor.row;
        // On a very slow link others are always extrapolated, so starving alone is no stall.
        let is_silent = row.is_starved && cursor.snapshots.is_empty();
        let is_troubled = !row.has_scene || is_silent || row.is_held;
        self.troubled_frames = if is_troubled { self.troubled_frames + 1 } else { 0 };
        if self.troubled_frames == STALL_FRAMES {
            self.mark(frame + 1 - STALL_FRAMES, MarkKind::Stall);
        }
        if cursor.snapshots.iter().any(|stats| stats.jump_px.is_some()) {
            self.mark(frame, MarkKind::Jump);
        }
        let position_px =
            cursor.tracks.poses(1.0).next().filter(|_| row.has_scene).map(|it| it.position_px);
        let tile = position_px.map(|px| px.map(|px| (px / TILE_PX as f32).floor() as i32));
        let tile = tile.map(|[x, y]| Tile::new(x, y));
        if self.trail.last().is_none_or(|(_, last)| *last != tile) {
            self.trail.push((frame, tile));
        }
        let Some([x, y]) = position_px else { return };
        if row.reconnecting_s.is_some() {
            self.cut_off_at_px = position_px;
        } else if let Some(before) = self.cut_off_at_px.take() {
            let shift_px = (x - before[0]).hypot(y - before[1]);
            if shift_px > JUMP_PX {
                self.rejoin_jumps_px.push((frame, shift_px));
                self.mark(frame, MarkKind::Jump);
            }
        }
    }
}
