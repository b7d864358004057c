//! Depth: how near a place is to the middle of the cave. Deeper places have stronger monsters and
//! better chests.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::geometry::Vec2;
use crate::map::Map;
use crate::tuning::{Tuning, WildTuning};
use crate::units::{SUBPIXELS_PER_PX, px};

/// The measurements from which a point's depth is computed. The fields are 16 bits wide, so no
/// value that a server sends can overflow the arithmetic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Depth {
    pub middle_px: u16,
    /// All floor at least this far from the middle is the rim, where the depth is 0.
    pub rim_px: u16,
}

impl Depth {
    /// Measures a cave. The map must be square and have some floor.
    pub(super) fn of(map: &Map, tuning: &Tuning) -> Self {
        let middle = map.middle();
        let mut squares =
            Vec::from_iter(map.floor().map(|tile| tile.centre().distance_squared(middle)));
        let inner_tiles = squares.len() * (100 - tuning.wild.rim_floor_pct as usize) / 100;
        let rim = squares.select_nth_unstable(inner_tiles).1.isqrt() as i32;
        let [middle_px, rim_px] =
            [middle.x, rim].map(|subpixels| (subpixels / SUBPIXELS_PER_PX) as u16);
        Self { middle_px, rim_px }
    }

    /// The depth of a point: 0 all over the rim, rising to 100 at the middle of the map.
    pub fn pct(&self, point: Vec2) -> i32 {
        let middle_px = self.middle_px.into();
        let rim_px = i32::from(self.rim_px).max(1);
        let from_middle = point - Vec2::from_px(middle_px, middle_px);
        if !from_middle.is_shorter_than(px(rim_px)) {
            return 0;
        }
        // Inside the rim the square of a distance in pixels fits 32 bits, whose root is quicker.
        let squared_px = from_middle.length_squared() / i64::from(SUBPIXELS_PER_PX).pow(2);
        let out_px = (squared_px as u32).isqrt() as i32;
        ((rim_px - out_px) * 100 + rim_px - 1) / rim_px
    }

    /// The levels of the wild monsters at a depth. Levels rise slowly at first, since a cave's
    /// branches meet only some way in, and every team has to pass there.
    pub fn levels(depth_pct: i32, tuning: &WildTuning) -> RangeInclusive<u8> {
        let by_depth = |rim: u8, middle: u8| {
            (i32::from(rim) + (i32::from(middle) - i32::from(rim)) * depth_pct * depth_pct / 10_000)
                as u8
        };
        let lowest = by_depth(1, tuning.middle_highest_level - tuning.rim_highest_level + 1);
        lowest..=by_depth(tuning.rim_highest_level, tuning.middle_highest_level)
    }

    /// The tiers of the chains in chests at a depth. Tier 5 is found only in hoards.
    pub fn chest_tiers(depth_pct: i32) -> RangeInclusive<u8> {
        match depth_pct {
            ..=0 => 1..=2,
            1..=35 => 1..=3,
            36..=65 => 2..=4,
            _ => 3..=4,
        }
    }
}
