//! The context that a round's view is given in each frame.

use crate::controls::LocalControls;
use crate::settings::PlayerSettings;

/// The time and the controls of one frame.
pub struct FrameContext<'a> {
    /// The time on the client's clock.
    pub seconds: f32,
    /// The time since the last frame.
    pub frame_seconds: f32,
    pub controls: &'a LocalControls,
    pub settings: &'a PlayerSettings,
}
