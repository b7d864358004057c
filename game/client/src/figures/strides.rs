//! Detects stutter, by comparing how other players move on screen with how they really moved.

use std::time::Duration;

use glam::Vec2;
use gloam_rules::{Seat, ThingId};

use super::drawn_frame::{DrawnFrame, DrawnPlayer};
use crate::pixels::{PointPx, length};

/// A body that is drawn faster than this many times its top speed has lurched.
const LURCH_FACTOR: f32 = 1.5;
/// A body that is slower than this counts as standing.
const STANDING_PX_PER_S: f32 = 10.0;
/// A body that is faster than this counts as clearly moving.
const MOVING_PX_PER_S: f32 = 40.0;

/// How another player moved on screen from one frame to the next.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    pub id: ThingId,
    /// The times that the two frames showed other players at, in the server's ticks.
    pub shown_ticks: [f64; 2],
    /// The time between the two frames.
    seconds: f32,
    velocity_px_per_s: Vec2,
    /// The velocity of the same player's previous stride.
    previous_velocity_px_per_s: Vec2,
    top_speed_px_per_s: f32,
}

impl Stride {
    /// A stutter is a lurch, a halt or a reversal that the player did not really make. `true_px` is
    /// where they really were at the two times shown.
    pub fn is_stutter(&self, true_px: [PointPx; 2]) -> bool {
        let [true_from_px, true_to_px] = true_px.map(Vec2::from);
        let true_velocity = (true_to_px - true_from_px) / self.seconds;
        let true_speed = length(true_velocity);
        let speed = length(self.velocity_px_per_s);
        // The true speed can exceed the top speed, since a leap's movement is drawn before the
        // player is shown as leaping.
        let lurches = speed > LURCH_FACTOR * self.top_speed_px_per_s.max(true_speed);
        let halts = speed < STANDING_PX_PER_S && true_speed > MOVING_PX_PER_S;
        let forward = if true_speed > STANDING_PX_PER_S {
            true_velocity
        } else {
            self.previous_velocity_px_per_s
        };
        let reverses = speed > STANDING_PX_PER_S && self.velocity_px_per_s.dot(forward) < 0.0;
        lurches || halts || reverses
    }
}

/// A player in the previous frame.
struct LastDrawn {
    id: ThingId,
    seat: Seat,
    position_px: Vec2,
    velocity_px_per_s: Vec2,
}

/// Turns consecutive frames into strides. Its fields describe the previous frame.
#[derive(Default)]
pub struct Strides {
    players: Vec<LastDrawn>,
    now: Duration,
    shown_ticks: f64,
}

impl Strides {
    /// Returns a stride for each player who is in both this frame and the previous one.
    pub fn advance(&mut self, frame: &DrawnFrame) -> Vec<Stride> {
        let seconds = frame.now.saturating_sub(self.now).as_secs_f32();
        let previous_players = std::mem::take(&mut self.players);
        let mut strides = Vec::new();
        for player in &frame.others {
            let &DrawnPlayer { id, seat, .. } = player;
            let position_px = Vec2::from(player.position_px);
            let mut velocity_px_per_s = Vec2::ZERO;
            if seconds > 0.0
                && let Some(last) =
                    previous_players.iter().find(|last| last.id == id && last.seat == seat)
            {
                velocity_px_per_s = (position_px - last.position_px) / seconds;
                let stride = Stride {
                    id,
                    shown_ticks: [self.shown_ticks, frame.shown_ticks],
                    seconds,
                    velocity_px_per_s,
                    previous_velocity_px_per_s: last.velocity_px_per_s,
                    top_speed_px_per_s: player.top_speed_px_per_s as f32,
                };
                strides.push(stride);
            }
            self.players.push(LastDrawn { id, seat, position_px, velocity_px_per_s });
        }
        self.now = frame.now;
        self.shown_ticks = frame.shown_ticks;
        strides
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stutter_is_a_lurch_a_halt_or_a_reversal_that_the_player_did_not_make() {
        // Each case has three speeds along one line: as drawn, as drawn a frame before, and true.
        for (drawn, before, actual, is_stutter) in [
            (480.0, 320.0, 320.0, false),
            (481.0, 320.0, 320.0, true),
            (0.0, 200.0, 200.0, true),
            (0.0, 200.0, 0.0, false),
            (-200.0, 200.0, -200.0, false),
            (-50.0, 200.0, 200.0, true),
            (-50.0, 200.0, 0.0, true),
        ] {
            let stride = Stride {
                id: ThingId(0),
                shown_ticks: [0.0, 30.0],
                seconds: 1.0,
                velocity_px_per_s: Vec2::new(drawn, 0.0),
                previous_velocity_px_per_s: Vec2::new(before, 0.0),
                top_speed_px_per_s: 320.0,
            };
            assert_eq!(stride.is_stutter([[0.0; 2], [actual, 0.0]]), is_stutter, "{stride:?}");
        }
    }
}
