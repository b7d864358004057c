//! QUIC endpoints, certificates and the lagged socket.
//!
//! [`ServerEnd`] and [`ClientEnd`] drive quinn's core directly and do no I/O. [`udp`] runs them on
//! real sockets, and [`VirtualNetwork`] runs the same code in virtual time.

mod channel;
mod client_end;
mod close_cause;
mod coalescer;
mod congestion;
mod fingerprint;
mod framing;
mod invite_secret;
mod query;
mod server_address;
mod server_end;
mod skew;
#[cfg(test)]
mod tests;
mod timers;
mod transport_config;
mod trust;
pub mod udp;
mod virtual_network;

pub use client_end::{ADDRESS_TIMEOUT, Addresses, ClientEnd, Dial, LinkStats};
pub use fingerprint::{Fingerprint, FingerprintError};
pub use framing::Deframer;
pub use invite_secret::{InviteSecret, InviteSecretError};
pub use server_address::{AddressError, DEFAULT_PORT, ServerAddress, parse_socket};
pub use server_end::{Route, ServerEnd, ServerLimits, ServerStats};
pub use timers::Timers;
pub use trust::known_servers::search as search_known_servers;
pub use trust::{
    Certificate, CertificateFiles, CertificateProblem, ChangedKey, Credentials, RestoredKey,
    ServerKeyBackup, ServerTrust, TrustError,
};
pub use virtual_network::{ClientId, VirtualNetwork};
