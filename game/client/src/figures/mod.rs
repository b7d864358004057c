//! Measures the quality of what a player's screen shows, from its frames: how old the world is, how
//! smoothly others move, and whether hits agree with the server. The lab, a replay's report and the
//! net graph all use these measurements.

mod drawn_frame;
mod hazard_watch;
mod screen_meter;
mod strides;

pub use self::drawn_frame::{DrawnFrame, DrawnPlayer, world_age_ms};
pub use self::hazard_watch::{Finding, HazardWatch, MissCause};
pub use self::screen_meter::{ScreenMeter, ScreenReading};
pub use self::strides::{Stride, Strides};
