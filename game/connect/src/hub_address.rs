//! The address of a hub, and the hub that an archive may have been built with.

use std::fmt;
use std::str::FromStr;

use gloam_quic::HostPort;

use crate::address_error::AddressError;
use crate::application::DEFAULT_HUB_PORT;
use crate::host_port_text::parse_host_port;
use crate::pasted_text;

/// A hub's `host[:port]`. It has no fingerprint, because nothing is entrusted to a hub.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HubAddress(pub HostPort);

impl HubAddress {
    /// Returns the hub that `./x dist --hub` built in. The game offers it, and does not contact it
    /// until the player chooses to.
    pub fn built_in() -> Option<Self> {
        option_env!("BUILT_IN_HUB")?.parse().ok()
    }

    /// Parses an address. `default_port` applies if the text names no port.
    pub fn parse(typed: &str, default_port: u16) -> Result<Self, AddressError> {
        let text = pasted_text::clean(typed);
        if text.contains(['#', '+']) {
            return Err(AddressError::NotAHub);
        }
        parse_host_port(&text, default_port).map(Self)
    }
}

impl FromStr for HubAddress {
    type Err = AddressError;

    fn from_str(typed: &str) -> Result<Self, AddressError> {
        Self::parse(typed, DEFAULT_HUB_PORT)
    }
}

impl fmt::Display for HubAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
