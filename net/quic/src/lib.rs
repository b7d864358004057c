//! Carries a real-time game over QUIC, on real sockets or in virtual time.
//!
//! Each connection has unreliable datagrams, for inputs and snapshots, and one reliable stream of
//! messages in each direction. It is encrypted, and each end is known by the fingerprint of its
//! public key. The crate knows no particular game, and leaves the storage of keys to its caller.
//!
//! # How it is used
//!
//! 1. Declare an [`Application`], which holds the game's names on the wire.
//! 2. Implement [`ServerApp`](gloam_netcode::transport::ServerApp) and
//!    [`ClientApp`](gloam_netcode::transport::ClientApp). Both are state machines without I/O.
//! 3. Give them to a driver. Every driver runs the same [`ServerEnd`] and [`ClientEnd`], which turn
//!    the game's actions into UDP packets with quinn's I/O-free core.
//!
//! | Driver | Runs |
//! | --- | --- |
//! | [`udp::UdpServer`] | A server on a socket, on the calling thread |
//! | [`udp::ClientHandle`] | One client on its own thread, for a program with a window |
//! | [`udp::ClientPool`] | Many clients on the calling thread, such as bots |
//! | [`VirtualNetwork`] | A server and its clients in virtual time, repeatably from a seed |
//!
//! On sockets, each end also needs [`Credentials`], and a client needs a [`Dial`] that says where
//! its server is and what that server must prove. A client with a [`HubDial`] can reach a server
//! behind a NAT, if that server has [registered](ServerEnd::register) at the same hub.
//!
//! # Example
//!
//! A server echoes a client's message over an emulated link with a round trip of 100 ms. The
//! handshake and the encryption are real, but the example never waits.
//!
//! ```
//! use std::collections::VecDeque;
//! use std::time::Duration;
//!
//! use gloam_netcode::transport::{
//!     ClientAction, ClientApp, ClientEvent, PeerId, ServerAction, ServerApp, ServerEvent,
//! };
//! use gloam_quic::{Application, VirtualNetwork};
//!
//! static ECHO: Application = Application {
//!     name: "Echo",
//!     default_port: 7007,
//!     alpn: "echo",
//!     self_signed_name: "echo.invalid",
//!     query_magic: *b"\0echo status?...",
//!     reply_magic: *b"\0echo status!...",
//! };
//!
//! #[derive(Default)]
//! struct Server {
//!     actions: VecDeque<(PeerId, ServerAction)>,
//! }
//!
//! impl ServerApp for Server {
//!     fn handle(&mut self, _now: Duration, peer: PeerId, event: ServerEvent<'_>) {
//!         if let ServerEvent::Message(message) = event {
//!             self.actions.push_back((peer, ServerAction::Message(message.to_vec())));
//!         }
//!     }
//!
//!     fn poll(&mut self) -> Option<(PeerId, ServerAction)> {
//!         self.actions.pop_front()
//!     }
//!
//!     // A real game runs its ticks in `update`, and returns the next tick from `next_wake`.
//!     fn update(&mut self, _now: Duration) {}
//!
//!     fn next_wake(&self) -> Option<Duration> {
//!         None
//!     }
//! }
//!
//! #[derive(Default)]
//! struct Client {
//!     action: Option<ClientAction>,
//!     echo: Option<Vec<u8>>,
//! }
//!
//! impl ClientApp for Client {
//!     fn handle(&mut self, _now: Duration, event: ClientEvent<'_>) {
//!         match event {
//!             ClientEvent::Connected(_) => self.action = Some(ClientAction::Message(b"hi".into())),
//!             ClientEvent::Message(message) => self.echo = Some(message.to_vec()),
//!             _ => {}
//!         }
//!     }
//!
//!     fn poll(&mut self) -> Option<ClientAction> {
//!         self.action.take()
//!     }
//!
//!     fn update(&mut self, _now: Duration) {}
//!
//!     fn next_wake(&self) -> Option<Duration> {
//!         None
//!     }
//! }
//!
//! let seed = 1;
//! let mut network = VirtualNetwork::new(&ECHO, Server::default(), seed);
//! let client = network.add_client(Client::default(), "rtt=100ms".parse()?);
//! network.run_until(Duration::from_secs(5), |network| network.client(client).echo.is_some());
//!
//! assert_eq!(network.client(client).echo, Some(b"hi".to_vec()));
//! // The handshake took one round trip, and the echo took another.
//! assert_eq!(network.now().as_millis(), 200);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod application;
mod channel;
mod client_end;
mod close_cause;
mod coalescer;
mod congestion;
mod fingerprint;
mod framing;
mod host_port;
mod query;
mod server_end;
#[cfg(test)]
mod tests;
mod timers;
mod transport_config;
mod trust;
pub mod udp;
mod virtual_network;

pub use application::Application;
pub use client_end::{ADDRESS_TIMEOUT, ClientEnd, Dial, DnsResolver, HubDial, LinkStats};
pub use fingerprint::{Fingerprint, FingerprintError};
pub use framing::{Deframer, TooLong};
pub use gloam_udp::{Addresses, Route};
pub use host_port::{HostPort, LookupError};
pub use server_end::{ServerEnd, ServerLimits, ServerStats};
pub use timers::Timers;
pub use trust::{
    Certificate, CertificateProblem, Credentials, Proof, ProofStore, ServerTrust, UnusablePem,
};
pub use virtual_network::{ClientId, HubPlan, NatKind, VirtualNetwork};
