//! A server's address as people type or paste it: `host[:port][#fingerprint[@hub][+secret]]`.
//!
//! An address with a secret is an invite. An invite always has a fingerprint, so that the secret is
//! only ever sent to the server that made it. With a hub, the server is asked for by its
//! fingerprint, and `host:port` is only one of the routes that are tried.

use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;
use std::sync::Arc;

use gloam_hub::HubTarget;
use gloam_quic::{
    Addresses, Credentials, Dial, DnsResolver, Fingerprint, HostPort, HubDial, LookupError,
    ServerTrust,
};

use crate::address_error::AddressError;
use crate::application::DEFAULT_PORT;
use crate::host_port_text::parse_host_port;
use crate::hub_address::HubAddress;
use crate::invite_secret::InviteSecret;
use crate::pasted_text;

/// A server's address, or an invite to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerAddress {
    pub host_port: HostPort,
    /// The key that the server must prove, if the address names one.
    pub fingerprint: Option<Fingerprint>,
    /// The hub at which the server is registered. It counts only together with a fingerprint.
    pub hub: Option<HubAddress>,
    /// The secret of an invite. `Display` leaves it out, and [`Self::to_invite`] writes it.
    pub secret: Option<InviteSecret>,
}

impl ServerAddress {
    /// Returns the address of a socket. A socket that listens on every address is `localhost`.
    pub fn new(socket: SocketAddr, fingerprint: Option<Fingerprint>) -> Self {
        Self { host_port: socket.into(), fingerprint, hub: None, secret: None }
    }

    /// Parses an address or an invite. `default_port` applies if the text names no port.
    pub fn parse(typed: &str, default_port: u16) -> Result<Self, AddressError> {
        let text = pasted_text::clean(typed);
        let Some((location, keys)) = text.split_once('#') else {
            let host_port = parse_host_port(&text, default_port)?;
            return Ok(Self { host_port, fingerprint: None, hub: None, secret: None });
        };
        let (keys, secret) = match keys.split_once('+') {
            Some((keys, secret)) => (keys, Some(secret.parse()?)),
            None => (keys, None),
        };
        let (digits, hub) = match keys.split_once('@') {
            // A chat or an email may have wrapped the line.
            Some((digits, hub)) => (digits, Some(hub.replace(char::is_whitespace, "").parse()?)),
            None => (keys, None),
        };
        let fingerprint = Some(digits.parse()?);
        Ok(Self { host_port: parse_host_port(location, default_port)?, fingerprint, hub, secret })
    }

    pub fn port(&self) -> u16 {
        self.host_port.port()
    }

    /// Whether only this machine can reach a server at this address.
    pub fn is_loopback(&self) -> bool {
        self.host_port.is_loopback()
    }

    /// Returns `host:port`, the name under which a server is remembered.
    pub fn name(&self) -> String {
        self.host_port.to_string()
    }

    /// Returns the address as `Display` writes it, followed by its secret if it is an invite.
    pub fn to_invite(&self) -> String {
        match self.secret {
            Some(secret) if self.fingerprint.is_some() => format!("{self}+{}", secret.reveal()),
            _ => self.to_string(),
        }
    }

    /// Returns trust that expects the address's fingerprint, or else the first proof that the
    /// server gives. Nothing is stored.
    pub fn trust(&self) -> ServerTrust {
        ServerTrust::new(self.host_port.clone(), self.fingerprint)
    }

    /// Returns how to ask the hub for this server, if the address names a hub.
    pub fn hub_dial(&self) -> Option<HubDial> {
        let HubAddress(name) = self.hub.clone()?;
        let Fingerprint(key) = self.fingerprint?;
        let token = self.secret.map(|secret| secret.token());
        let target = HubTarget { hub: DnsResolver::in_background(&name), key, token };
        Some(HubDial { name, target })
    }

    /// Returns a dial to this server. Without a hub, this blocks to look up the server's name.
    pub fn dial(&self, credentials: Credentials, trust: ServerTrust) -> Result<Dial, LookupError> {
        let hub = self.hub_dial();
        let addresses: Arc<dyn Addresses> = match hub {
            Some(_) => DnsResolver::in_background(&self.host_port),
            None => Arc::new(DnsResolver::start(&self.host_port)?),
        };
        Ok(Dial { credentials, trust: Arc::new(trust), addresses, hub, seed: None })
    }
}

impl FromStr for ServerAddress {
    type Err = AddressError;

    fn from_str(typed: &str) -> Result<Self, AddressError> {
        Self::parse(typed, DEFAULT_PORT)
    }
}

impl fmt::Display for ServerAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let host_port = &self.host_port;
        match (self.fingerprint, &self.hub) {
            (Some(fingerprint), Some(hub)) => write!(formatter, "{host_port}#{fingerprint}@{hub}"),
            (Some(fingerprint), None) => write!(formatter, "{host_port}#{fingerprint}"),
            (None, _) => write!(formatter, "{host_port}"),
        }
    }
}
