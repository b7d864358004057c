//! The units of time and distance.
//!
//! A pixel has as many sub-pixels as a second has ticks, so a speed in pixels a second is the
//! same number in sub-pixels a tick, with nothing lost to rounding.

pub const TICK_HZ: u32 = 30;
pub const SUBPIXELS_PER_PX: i32 = TICK_HZ as i32;
pub const TILE_PX: i32 = 80;
pub const TILE_SUBPIXELS: i32 = px(TILE_PX);

/// Converts pixels to sub-pixels.
pub const fn px(pixels: i32) -> i32 {
    pixels * SUBPIXELS_PER_PX
}

/// Converts seconds to ticks.
pub const fn secs(seconds: u32) -> u32 {
    seconds * TICK_HZ
}

/// Converts pixels to the metres that screens show. One tile is one metre.
pub fn in_metres(distance_px: u32) -> f32 {
    distance_px as f32 / TILE_PX as f32
}
