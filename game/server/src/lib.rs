//! Connections, accounts, parties, chat, matchmaking, rooms and the fleet, as a state machine.
//!
//! [`Server`] takes bytes, store replies and the time, and gives back bytes and store requests. The
//! dedicated server, solo play and the tests differ only in the transport and the store that they
//! connect to it.
//!
//! To follow a packet, start in `server.rs`. To follow any other event, start in
//! `server/routing.rs`.

mod access_list;
mod accounts;
mod character_change;
mod character_id;
mod chat;
mod config;
mod connections;
mod counters;
mod entrant;
mod fleet;
mod fleet_protocol;
mod guest_policy;
mod idlers;
mod load;
mod lobby;
mod matchmaker;
mod moderation;
mod population;
mod rate_limiter;
mod room_id;
mod rooms;
mod seat_address;
mod server;
pub mod storage;
mod store_client;
mod tick_clock;
mod traveller_home;
mod vacancies;
mod visits;
mod welcome;

pub use access_list::{AccessList, Sanctions, Subject};
pub use config::Config;
pub use counters::Counters;
pub use fleet::{Membership, SiblingInfo};
pub use fleet_protocol::{Heartbeat, HeartbeatRow, PlayerInfo, release};
pub use gloam_protocol::{MAX_GRACE, Mode, STOPPING};
pub use guest_policy::GuestPolicy;
pub use rooms::{MapWorker, RunningGames};
pub use server::{Occupancy, Reach, Server};
pub use traveller_home::TravellerHome;
