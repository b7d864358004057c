//! The closing circle, and the danger of standing outside it.

use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use crate::chance::SeededRng;
use crate::geometry::{Tile, Vec2};
use crate::map::Map;
use crate::tuning::{RoundTuning, Tuning};
use crate::units::{SUBPIXELS_PER_PX, TILE_PX, px};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Exploring,
    Closing,
    LastStretch,
}

impl Phase {
    pub fn at(elapsed_ticks: u32, tuning: &Tuning) -> Self {
        if elapsed_ticks >= tuning.round.last_stretch_ticks {
            Self::LastStretch
        } else if elapsed_ticks >= tuning.round.zone_start_ticks {
            Self::Closing
        } else {
            Self::Exploring
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Zone {
    /// The centre of a walkable tile.
    pub centre: Vec2,
    /// The radius until the zone starts to close. It covers all the floor.
    pub full_radius_px: i32,
}

impl Zone {
    /// Centres a zone on a floor tile in the middle quarter of each axis.
    pub(super) fn place(
        map: &Map,
        floor: impl Iterator<Item = Tile> + Clone,
        rng: &mut SeededRng,
    ) -> Self {
        let is_central = |at: i32, side: i32| (3 * side..=5 * side).contains(&(8 * at + 4));
        let central: Vec<Tile> = floor
            .clone()
            .filter(|tile| is_central(tile.x, map.width_tiles()))
            .filter(|tile| is_central(tile.y, map.height_tiles()))
            .collect();
        let centre = central.choose(rng).map_or(map.middle(), |tile| tile.centre());
        let farthest = floor.map(|tile| tile.centre().distance_squared(centre)).max();
        let farthest_px = farthest.unwrap_or(0).isqrt() as i32 / SUBPIXELS_PER_PX;
        Self { centre, full_radius_px: farthest_px + TILE_PX }
    }

    pub fn radius_px(&self, elapsed_ticks: u32, tuning: &Tuning) -> i32 {
        let closing_ticks = tuning.round.length_ticks - tuning.round.zone_start_ticks;
        let ticks_left = tuning.round.length_ticks.saturating_sub(elapsed_ticks).min(closing_ticks);
        (i64::from(self.full_radius_px) * i64::from(ticks_left) / i64::from(closing_ticks)) as i32
    }

    pub fn contains(&self, radius_px: i32, point: Vec2) -> bool {
        self.centre.is_within(px(radius_px), point)
    }
}

/// A player's danger meter. A full meter holds the product of the ticks to fill and the ticks to
/// drain, so that both rates are whole numbers of parts a tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Danger {
    parts: u32,
}

impl Danger {
    pub(super) fn tick(&mut self, inside: bool, tuning: &RoundTuning) {
        self.parts = if inside {
            self.parts.saturating_sub(tuning.danger_fill_ticks)
        } else {
            (self.parts + tuning.danger_drain_ticks).min(Self::full_parts(tuning))
        };
    }

    pub(super) fn is_full(self, tuning: &RoundTuning) -> bool {
        self.parts == Self::full_parts(tuning)
    }

    pub(super) fn permille(self, tuning: &RoundTuning) -> u16 {
        (u64::from(self.parts) * 1000 / u64::from(Self::full_parts(tuning))) as u16
    }

    fn full_parts(tuning: &RoundTuning) -> u32 {
        tuning.danger_fill_ticks * tuning.danger_drain_ticks
    }
}
