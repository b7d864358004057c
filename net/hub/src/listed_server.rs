//! One entry of a hub's list.

use std::net::SocketAddr;

use gloam_netcode::transport::Identity;

use crate::wire::struct_field;

/// A server that has asked to be listed. Siblings that share a key have one entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedServer {
    /// The fingerprint of the key that the server proved to the hub.
    pub key: Identity,
    /// Where the server's packets reach the hub from.
    pub address: SocketAddr,
    /// The round trip between the server and the hub, as the server measured it.
    pub round_trip_ms: u16,
    /// What the server says of itself. The hub does not read it.
    pub status: Vec<u8>,
}

struct_field!(ListedServer { key, address, round_trip_ms, status });

/// Returns a key's place in the order of a list, which is its first eight bytes as a number.
pub(crate) fn place_of(key: Identity) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|index| key.0[index]))
}
