//! A whole client without a window.
//!
//! The game's window, the bot swarm and the tests all drive this one [`Client`]. A window gives it
//! [`Intents`], and draws from a [`ClientFrame`] alone.

mod client;
mod closed_port;
pub mod figures;
mod frame;
mod inbound;
mod kept_content;
mod modes;
mod own_path;
mod plane;
mod pursuers;
mod reconnect;
mod request_queue;
mod scene_thing;
mod shared_maps;
mod social;
mod state;
mod tape;

pub use client::Client;
pub use frame::{ClientFrame, Intents};
pub use modes::extraction::{self, Run};
pub use modes::robots::{self, Raid};
pub use modes::{ClientMode, ListedMode};
pub use plane::{PointPx, between, distance_px};
pub use scene_thing::SceneThing;
pub use shared_maps::SharedMaps;
pub use social::{HeardLine, Social};
pub use state::{ClientState, Stage, Welcome};
pub use tape::{FRAMES_PER_S, LinkEnd, TapeSink, Taped, frame_from, frame_time};

/// Statistics, events and announcements that nobody collects are dropped, oldest first, past this.
const MAX_UNCOLLECTED: usize = 1024;

fn invalid(part: &str, error: impl std::fmt::Display) -> String {
    format!("The server's {part} is invalid: {error}")
}
