//! Aims without a pointer.

use glam::Vec2;
use gloam_engine::{InputState, PhysicalButton};

/// A mouse that has been left alone for this long no longer aims.
const PARKED_AFTER_S: f32 = 10.0;
/// The aim snaps to a target within this angle of its direction. Keys give eight directions, so a
/// little over half of the gap between two leaves no target out of reach.
const SNAP_DEGREES: f32 = 25.0;
/// How far ahead the keys point when there is no target.
const REACH_PX: f32 = 150.0;
const CURSOR_PX_PER_S: f32 = 220.0;

/// What the aim keys steer in this frame.
#[derive(Clone, Copy)]
pub enum Steering<'a> {
    /// The aim, which snaps to one of these offsets from the player.
    Aim { targets_px: &'a [Vec2] },
    /// A cursor on the large map or the wheel of phrases, which stays this near to the middle.
    Cursor { radius_px: f32 },
}

pub struct KeyAim {
    last_pointer: Option<Vec2>,
    /// When the mouse was last used. It is `None` once the keys have taken over.
    mouse_used_at_s: Option<f32>,
    facing: Vec2,
    cursor_px: Vec2,
}

impl Default for KeyAim {
    fn default() -> Self {
        Self { last_pointer: None, mouse_used_at_s: None, facing: Vec2::X, cursor_px: Vec2::ZERO }
    }
}

impl KeyAim {
    /// Returns the pointer, unless it is parked. It is parked from when the keys take over, or the
    /// mouse has been still for long, until the mouse is moved or clicked.
    pub fn live_pointer(
        &mut self,
        devices: &InputState,
        keys_take_over: bool,
        now_s: f32,
    ) -> Option<Vec2> {
        let pointer = devices.pointer();
        let has_moved = std::mem::replace(&mut self.last_pointer, pointer) != pointer;
        let is_clicked = devices.down().any(|button| matches!(button, PhysicalButton::Mouse(_)));
        if has_moved || is_clicked {
            self.mouse_used_at_s = Some(now_s);
        }
        self.mouse_used_at_s.take_if(|at_s| keys_take_over || now_s > *at_s + PARKED_AFTER_S);
        self.mouse_used_at_s.and(pointer)
    }

    /// Returns the offset from the player at which the keys point. Without an aim key, the player
    /// faces the way that they last walked.
    pub fn point(
        &mut self,
        aimed: Vec2,
        walked: Vec2,
        steering: Steering<'_>,
        seconds: f32,
    ) -> Vec2 {
        match steering {
            Steering::Cursor { radius_px } => {
                let step = aimed.normalize_or_zero() * CURSOR_PX_PER_S * seconds;
                self.cursor_px = (self.cursor_px + step).clamp_length_max(radius_px);
                self.cursor_px
            }
            Steering::Aim { targets_px } => {
                self.cursor_px = Vec2::ZERO;
                self.facing = aimed.normalize_or(walked.normalize_or(self.facing));
                let ahead = targets_px.iter().copied().filter(|target| {
                    target.normalize_or_zero().dot(self.facing) > SNAP_DEGREES.to_radians().cos()
                });
                let nearest = ahead.min_by_key(|target| target.length() as u32);
                nearest.unwrap_or(self.facing * REACH_PX)
            }
        }
    }
}
