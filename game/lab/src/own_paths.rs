//! Records where each player's own screen showed them, to compare with what the others were shown.

use std::collections::VecDeque;

use gloam_client::figures::{DrawnFrame, DrawnPlayer};
use gloam_client::{FRAMES_PER_S, PointPx, between, distance_px};
use gloam_netcode::push_bounded;
use gloam_rules::robots::Team;
use gloam_rules::{MAX_SEATS, Seat};

/// The history is longer than the view of any live connection lags.
const REMEMBERED_FRAMES: usize = 20 * FRAMES_PER_S as usize;

/// A player, in one frame of their own screen.
struct PathPoint {
    own_ticks: f64,
    elapsed_ticks: u32,
    position_px: PointPx,
    is_alive: bool,
    passes_for: Option<Team>,
}

/// Each seat's path, oldest frame first. All seats are assumed to belong to one room, as they do in
/// a test.
#[derive(Default)]
pub(crate) struct OwnPaths([VecDeque<PathPoint>; MAX_SEATS]);

impl OwnPaths {
    pub fn note(&mut self, frame: &DrawnFrame) {
        let &DrawnFrame { own_ticks, elapsed_ticks, position_px, is_alive, passes_for, .. } = frame;
        let point = PathPoint { own_ticks, elapsed_ticks, position_px, is_alive, passes_for };
        push_bounded(&mut self.0[frame.seat.index()], REMEMBERED_FRAMES, point);
    }

    /// Returns a drawn player's real seat, and how far they are drawn from where their own client
    /// had them at the moment shown. Returns `None` if they have no screen, or if their client had
    /// yet to learn that they were alive.
    pub fn identify(&self, drawn: &DrawnPlayer, shown_ticks: f64) -> Option<(Seat, f32)> {
        // A disguised Shade is drawn under another's name.
        let is_disguised =
            |point: &PathPoint| drawn.team.is_some() && point.passes_for == drawn.team;
        let seats = (0..MAX_SEATS as u8).map(Seat);
        let mut nearest = None::<(Seat, f32)>;
        for seat in seats.filter(|&seat| seat == drawn.seat || drawn.team.is_some()) {
            let Some([from, to]) = self.around(seat, shown_ticks) else { continue };
            if seat == drawn.seat && !from.is_alive {
                return None;
            }
            if seat == drawn.seat || is_disguised(from) || is_disguised(to) {
                let error_px = distance_px(place_px(from, to, shown_ticks), drawn.position_px);
                if nearest.is_none_or(|(_, least_px)| error_px < least_px) {
                    nearest = Some((seat, error_px));
                }
            }
        }
        nearest
    }

    /// Where a player's own screen had them at one of the server's ticks.
    pub fn position_px(&self, seat: Seat, ticks: f64) -> Option<PointPx> {
        self.around(seat, ticks).map(|[from, to]| place_px(from, to, ticks))
    }

    /// Where a player's own screen showed them when it first learned of a tick of the round.
    pub fn position_when_told(&self, seat: Seat, elapsed_ticks: u32) -> Option<PointPx> {
        let path = &self.0[seat.index()];
        let told = path.partition_point(|point| point.elapsed_ticks < elapsed_ticks);
        path.get(told).map(|point| point.position_px)
    }

    fn around(&self, seat: Seat, ticks: f64) -> Option<[&PathPoint; 2]> {
        let path = &self.0[seat.index()];
        let later = path.partition_point(|point| point.own_ticks < ticks);
        Some([path.get(later.checked_sub(1)?)?, path.get(later)?])
    }
}

fn place_px(from: &PathPoint, to: &PathPoint, ticks: f64) -> PointPx {
    let share = (ticks - from.own_ticks) / (to.own_ticks - from.own_ticks);
    between(from.position_px, to.position_px, share as f32)
}
