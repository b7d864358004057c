//! Tells whether other players move on screen as they really moved.

use std::time::Duration;

use gloam_rules::{Seat, ThingId};

use super::drawn_frame::{DrawnFrame, DrawnPlayer};
use crate::plane::{PointPx, dot, length, minus};

/// A body that is drawn faster than this many times its top speed has lurched.
const LURCH_FACTOR: f32 = 1.5;
/// Below this speed a body stands.
const STANDING_PX_PER_S: f32 = 10.0;
/// Above this speed a body is plainly moving.
const MOVING_PX_PER_S: f32 = 40.0;

/// How another player moved on screen from one frame to the next.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    pub id: ThingId,
    /// The moments that the two frames showed.
    pub shown_ticks: [f64; 2],
    seconds: f32,
    velocity_px_per_s: PointPx,
    velocity_before_px_per_s: PointPx,
    top_speed_px_per_s: f32,
}

impl Stride {
    /// `true_px` is where the player really was at the two moments shown.
    pub fn is_stutter(&self, true_px: [PointPx; 2]) -> bool {
        let true_velocity = minus(true_px[1], true_px[0]).map(|px| px / self.seconds);
        let true_speed = length(true_velocity);
        let speed = length(self.velocity_px_per_s);
        // A leap begins before the snapshot that shows its stance.
        let lurches = speed > LURCH_FACTOR * self.top_speed_px_per_s.max(true_speed);
        let stands = speed < STANDING_PX_PER_S && true_speed > MOVING_PX_PER_S;
        let forward = match true_speed > STANDING_PX_PER_S {
            true => true_velocity,
            false => self.velocity_before_px_per_s,
        };
        let reverses = speed > STANDING_PX_PER_S && dot(self.velocity_px_per_s, forward) < 0.0;
        lurches || stands || reverses
    }
}

struct LastDrawn {
    id: ThingId,
    seat: Seat,
    position_px: PointPx,
    velocity_px_per_s: PointPx,
}

/// Turns consecutive frames into strides.
#[derive(Default)]
pub struct Strides {
    players: Vec<LastDrawn>,
    now: Duration,
    shown_ticks: f64,
}

impl Strides {
    /// One stride for each player whom the frame before drew too.
    pub fn advance(&mut self, frame: &DrawnFrame) -> Vec<Stride> {
        let seconds = frame.now.saturating_sub(self.now).as_secs_f32();
        let before = std::mem::take(&mut self.players);
        let mut strides = Vec::new();
        for player in &frame.others {
            let last = before.iter().find(|last| last.id == player.id && last.seat == player.seat);
            let mut velocity_px_per_s = [0.0; 2];
            if let Some(last) = last.filter(|_| seconds > 0.0) {
                velocity_px_per_s =
                    minus(player.position_px, last.position_px).map(|px| px / seconds);
                let stride = Stride {
                    id: player.id,
                    shown_ticks: [self.shown_ticks, frame.shown_ticks],
                    seconds,
                    velocity_px_per_s,
                    velocity_before_px_per_s: last.velocity_px_per_s,
                    top_speed_px_per_s: player.top_speed_px_per_s as f32,
                };
                strides.push(stride);
            }
            let &DrawnPlayer { id, seat, position_px, .. } = player;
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
        // Speeds along one line, in pixels a second: drawn, drawn a frame before, and true.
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
                velocity_px_per_s: [drawn, 0.0],
                velocity_before_px_per_s: [before, 0.0],
                top_speed_px_per_s: 320.0,
            };
            assert_eq!(stride.is_stutter([[0.0; 2], [actual, 0.0]]), is_stutter, "{stride:?}");
        }
    }
}
