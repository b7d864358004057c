//! A game's display settings, and the frame rate that follows from them.

use std::num::NonZeroU16;
use std::time::{Duration, Instant};

/// Bounds the frame rate where nothing else does.
const MAX_FPS: u32 = 500;
/// The frame rate limit on a software renderer, which often lacks vertical sync.
const SOFTWARE_FPS: u32 = 60;
const UNFOCUSED_FPS: u32 = 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Display {
    pub vsync: bool,
    pub full_screen: bool,
    pub max_fps: Option<NonZeroU16>,
    pub slow_when_unfocused: bool,
    /// One of [`crate::Gpu::choices`]. If it is `None` or that GPU is gone, the fastest is used.
    pub gpu: Option<String>,
}

impl Default for Display {
    fn default() -> Self {
        Self {
            vsync: true,
            full_screen: false,
            max_fps: None,
            slow_when_unfocused: false,
            gpu: None,
        }
    }
}

impl Display {
    pub(crate) fn frame_period(&self, has_focus: bool, is_software: bool) -> Duration {
        let limits = [
            self.max_fps.map(|fps| fps.get().into()),
            (self.vsync && is_software).then_some(SOFTWARE_FPS),
            (self.slow_when_unfocused && !has_focus).then_some(UNFOCUSED_FPS),
        ];
        Duration::from_secs(1) / limits.into_iter().flatten().fold(MAX_FPS, u32::min)
    }
}

/// When the next frame is due. A frame that started a little late does not delay the next, so the
/// frame rate reaches its limit.
pub(crate) fn next_frame(due: Instant, started: Instant, period: Duration) -> Instant {
    (due + period).max(started + period / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_limit_that_applies_sets_the_pace() {
        let fps = |display: &Display, has_focus, is_software| {
            display.frame_period(has_focus, is_software).as_secs_f32().recip().round()
        };
        let free = Display::default();
        assert_eq!([fps(&free, false, false), fps(&free, true, true)], [500.0, 60.0]);
        let limited = Display { max_fps: NonZeroU16::new(30), slow_when_unfocused: true, ..free };
        assert_eq!([fps(&limited, true, true), fps(&limited, false, true)], [30.0, 10.0]);
    }

    #[test]
    fn late_wakings_cost_no_frames_and_a_stall_brings_no_burst() {
        let start = Instant::now();
        let ms = Duration::from_millis(1);
        let due = (0..50).fold(start, |due, _| next_frame(due, due + 2 * ms, 20 * ms));
        assert_eq!(due - start, 1000 * ms);
        assert_eq!(next_frame(start, start + 500 * ms, 20 * ms) - start, 510 * ms);
    }
}
