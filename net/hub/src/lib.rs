//! A hub, which lists hosts, introduces guests to them and relays for them, and the routes through it.
//!
//! The crate knows no game, and carries packets that it cannot read. Each part is a state machine
//! without I/O, so the same code runs on sockets and in virtual time.
//!
//! | Part | Job |
//! | --- | --- |
//! | [`Hub`] | It is the hub itself. [`udp::UdpHub`] runs it on a socket. |
//! | [`HostRouter`] | It keeps a host registered, and gives each guest one address whatever their route. |
//! | [`GuestRouter`] | It finds a guest's routes to a host, and prefers a direct one. |
//! | [`Lister`] | It fetches a hub's list. [`udp::fetch_list`] runs it on a socket. |
//!
//! The routers lie between the socket and QUIC, which therefore sees no change when a guest moves
//! between the relay and a direct path. `message.rs` describes the protocol.

#![warn(missing_docs)]

mod address_proof;
mod claim;
mod guest_router;
mod host_router;
mod hub;
mod hub_contact;
mod hub_refusal;
mod invite_token;
mod listed_server;
mod lister;
mod message;
mod relayed;
#[cfg(test)]
mod tests;
pub mod udp;
mod wire;

pub use claim::{HostKey, MAX_STATUS_BYTES};
pub use guest_router::{GuestRouter, HubTarget, RouteProblem};
pub use host_router::{GuestOrigin, HostRouter, Registration};
pub use hub::{BlockList, Hub, HubLimits, HubStats};
pub use hub_refusal::HubRefusal;
pub use invite_token::InviteToken;
pub use listed_server::ListedServer;
pub use lister::Lister;
pub use relayed::{RELAY_HEADER_BYTES, relayed_payload};
