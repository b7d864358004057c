//! What the servers of a fleet tell each other, through their database.

mod fleet_message;
mod heartbeat;
mod heartbeat_row;
mod player_info;

pub(crate) use self::fleet_message::{FleetMessage, ModerationMessage, SignedOrder};
pub use self::heartbeat::Heartbeat;
pub(crate) use self::heartbeat::ModeStatus;
pub use self::heartbeat_row::{HeartbeatRow, release};
pub use self::player_info::PlayerInfo;
