//! Numbers the frames of a recording, which come at a fixed rate whatever the window's rate is.

use std::time::Duration;

pub const FRAMES_PER_S: u32 = 60;

/// The time of a frame, on the client's clock.
pub fn frame_time(frame: u64) -> Duration {
    Duration::from_secs(frame) / FRAMES_PER_S
}

/// The first frame that is not before `time`.
pub fn frame_from(time: Duration) -> u64 {
    let frame = (time * FRAMES_PER_S).as_secs();
    if frame_time(frame) < time { frame + 1 } else { frame }
}
