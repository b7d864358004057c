//! The status that a game's embedded server reports to the hosting player's window.

use std::net::IpAddr;

use gloam_connect::ServerAddress;

use crate::hub_status::HubStatus;
use crate::router::PortStatus;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HostingStatus {
    /// This computer's address on the LAN, or `None` if it is on no network.
    pub lan_ip: Option<IpAddr>,
    /// Why the game is not announced on the LAN.
    pub lan_problem: Option<String>,
    /// The state of the port forwarding, or `None` if the router was not asked.
    pub port: Option<PortStatus>,
    /// The state of the registration, or `None` if the game uses no hub.
    pub hub: Option<HubStatus>,
    /// The current invite. It names this computer's address on the LAN, and the hub if there is one.
    pub invite: Option<ServerAddress>,
    /// The name of each friend who is connected, or `None` until they have chosen a character.
    pub guests: Vec<Option<String>>,
    /// How many rounds and matches are being played.
    pub rooms: usize,
}
