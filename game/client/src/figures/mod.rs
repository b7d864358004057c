//! Measures what is on a player's screen, from its frames. The lab, a replay's report and the net
//! graph all count with these.

mod drawn_frame;
mod hazards;
mod screen_meter;
mod stutter;

pub use self::drawn_frame::{DrawnFrame, DrawnPlayer, world_age_ms};
pub use self::hazards::{Finding, HazardWatch, MissCause};
pub use self::screen_meter::{ScreenMeter, ScreenReading};
pub use self::stutter::{Stride, Strides};
