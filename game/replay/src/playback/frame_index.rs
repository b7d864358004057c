//! What is collected from the frames as a replay is opened: the marks on its timeline, and the tiles
//! that its player visited.

use gloam_client::{FRAMES_PER_S, distance_px};
use gloam_netcode::JUMP_PX;
use gloam_rules::Tile;
use gloam_rules::units::TILE_PX;

use super::cursor::Cursor;
use crate::format::MarkKind;

/// A stall must last this long to be marked. Dead reckoning hides a shorter wait.
const MIN_STALL_FRAMES: u32 = FRAMES_PER_S / 4;
/// A mark is left out if one of its kind lies less than this before it.
const MIN_FRAMES_BETWEEN_MARKS: u32 = FRAMES_PER_S / 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub frame: u32,
    pub kind: MarkKind,
}

/// The player came to a tile.
struct Visit {
    frame: u32,
    /// `None` while there was no scene, which is between two connections.
    tile: Option<Tile>,
}

#[derive(Default)]
pub(super) struct FrameIndex {
    /// In order of frame.
    pub marks: Vec<Mark>,
    /// For each reconnect that moved the player, its frame and the distance.
    pub rejoin_jumps_px: Vec<(u32, f32)>,
    visits: Vec<Visit>,
    /// For how many frames in a row the link has been stalled.
    stalled_frames: u32,
    /// Where the player was last drawn, while the client is reconnecting.
    cut_off_at_px: Option<[f32; 2]>,
}

impl FrameIndex {
    pub fn mark(&mut self, frame: u32, kind: MarkKind) {
        let is_recent = |mark: &&Mark| mark.frame + MIN_FRAMES_BETWEEN_MARKS > frame;
        if !self.marks.iter().rev().take_while(is_recent).any(|mark| mark.kind == kind) {
            let position = self.marks.partition_point(|mark| mark.frame <= frame);
            self.marks.insert(position, Mark { frame, kind });
        }
    }

    /// Adds the cursor's current frame. Call this for each frame, in order.
    pub fn add_frame(&mut self, cursor: &Cursor) {
        let frame = cursor.frames - 1;
        self.find_stall(frame, cursor);
        if cursor.snapshots.iter().any(|stats| stats.jump_px.is_some()) {
            self.mark(frame, MarkKind::Jump);
        }

        let player = cursor.tracks.poses(1.0).next().filter(|_| cursor.row.has_scene);
        let tile = player.map(|player| tile_at(player.position_px));
        if self.visits.last().is_none_or(|last| last.tile != tile) {
            self.visits.push(Visit { frame, tile });
        }
        if let Some(player) = player {
            self.find_rejoin_jump(frame, player.position_px, cursor.row.reconnecting_s.is_some());
        }
    }

    /// The tiles that the player had visited by `frame` since they last connected, newest first.
    pub fn trail(&self, frame: u32) -> Vec<Tile> {
        let count = self.visits.partition_point(|visit| visit.frame <= frame);
        self.visits[..count].iter().rev().map_while(|visit| visit.tile).collect()
    }

    fn find_stall(&mut self, frame: u32, cursor: &Cursor) {
        // On a very slow link every frame is starved, so a stall also needs snapshots to stop.
        let is_silent = cursor.row.is_starved && cursor.snapshots.is_empty();
        let is_stalled = is_silent || cursor.row.is_held || !cursor.row.has_scene;
        self.stalled_frames = if is_stalled { self.stalled_frames + 1 } else { 0 };
        if self.stalled_frames == MIN_STALL_FRAMES {
            self.mark(frame + 1 - MIN_STALL_FRAMES, MarkKind::Stall);
        }
    }

    fn find_rejoin_jump(&mut self, frame: u32, position_px: [f32; 2], is_reconnecting: bool) {
        if is_reconnecting {
            self.cut_off_at_px = Some(position_px);
        } else if let Some(cut_off_at_px) = self.cut_off_at_px.take() {
            let jump_px = distance_px(cut_off_at_px, position_px);
            if jump_px > JUMP_PX {
                self.rejoin_jumps_px.push((frame, jump_px));
                self.mark(frame, MarkKind::Jump);
            }
        }
    }
}

fn tile_at(position_px: [f32; 2]) -> Tile {
    let [x, y] = position_px.map(|px| (px / TILE_PX as f32).floor() as i32);
    Tile::new(x, y)
}
