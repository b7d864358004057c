//! The game's client, without a window and without I/O.
//!
//! The window, the bot swarm and the tests all drive the same [`Client`]. A window passes it
//! [`Intents`], and draws from nothing but the [`ClientFrame`] that it returns.

mod client;
mod client_frame;
mod client_state;
mod closed_port_detector;
pub mod figures;
mod frame_clock;
mod home_queue;
mod inbound;
mod intents;
mod kept_content;
mod modes;
mod own_path;
mod pixels;
mod pursuers;
mod reconnect;
mod recording;
mod request_queue;
mod scene_thing;
mod shared_maps;
mod social;
mod stage;
mod welcome;

pub use client::Client;
pub use client_frame::ClientFrame;
pub use client_state::ClientState;
pub use frame_clock::{FRAMES_PER_S, frame_from, frame_time};
pub use intents::Intents;
pub use modes::extraction::{self, Run};
pub use modes::robots::{self, Raid};
pub use modes::{ClientMode, ListedMode};
pub use pixels::{PointPx, between, distance_px};
pub use recording::{LinkEnd, RecordingEvent, RecordingSink};
pub use scene_thing::SceneThing;
pub use shared_maps::SharedMaps;
pub use social::{ReceivedLine, Social};
pub use stage::Stage;
pub use welcome::Welcome;

/// The limit for each queue of statistics, events or announcements. If nobody collects them, the
/// oldest are dropped.
const MAX_UNCOLLECTED: usize = 1024;

/// The reason for closing a connection whose server has sent an invalid `part`, such as its tuning.
fn invalid(part: &str, error: impl std::fmt::Display) -> String {
    format!("The server's {part} is invalid: {error}")
}
