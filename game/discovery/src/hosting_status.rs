//! The status that a game's embedded server reports to the hosting player's window.

use std::net::IpAddr;

use crate::router::PortStatus;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HostingStatus {
    /// This computer's address on the LAN, or `None` if it is on no network.
    pub lan_ip: Option<IpAddr>,
    /// Why the game is not announced on the LAN.
    pub lan_problem: Option<String>,
    /// The state of the port forwarding, or `None` if the router was not asked.
    pub port: Option<PortStatus>,
    /// The name of each friend who is connected, or `None` until they have chosen a character.
    pub guests: Vec<Option<String>>,
    /// How many rounds and matches are being played.
    pub rooms: usize,
}
