//! The address that a player types: `host[:port][#fingerprint]`.

use std::fmt;
use std::net::{Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;

use rustls::pki_types::ServerName;

use crate::trust::Fingerprint;

pub const DEFAULT_PORT: u16 = 7733;
/// The limit of DNS.
const MAX_HOST_BYTES: usize = 253;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerAddress {
    /// In lower case, and an IPv6 address in brackets, so that one host has one spelling.
    host: String,
    port: u16,
    pub fingerprint: Option<Fingerprint>,
}

#[derive(Debug, thiserror::Error)]
pub enum AddressError {
    #[error("the address has no host: write host[:port][#fingerprint], such as localhost:7733")]
    NoHost,
    #[error("{0:?} is not a host: give a name, an IPv4 address or an IPv6 address in brackets")]
    BadHost(String),
    #[error("{0:?} is not a port: give a number from 1 to 65535")]
    BadPort(String),
    #[error("{0:?} is not a fingerprint: copy all 64 hex digits that the server prints after #")]
    BadFingerprint(String),
    #[error("cannot find the host {host:?} ({cause}): check its spelling and your connection")]
    Unresolved { host: String, cause: std::io::Error },
}

impl ServerAddress {
    /// A socket that listens on every address is called `localhost`.
    pub fn new(socket: SocketAddr, fingerprint: Option<Fingerprint>) -> Self {
        let host = match socket {
            _ if socket.ip().is_unspecified() => "localhost".to_owned(),
            SocketAddr::V4(socket) => socket.ip().to_string(),
            SocketAddr::V6(socket) if socket.scope_id() == 0 => format!("[{}]", socket.ip()),
            SocketAddr::V6(socket) => format!("[{}%{}]", socket.ip(), socket.scope_id()),
        };
        Self { host, port: socket.port(), fingerprint }
    }

    /// `host:port`, the name under which a server is remembered.
    pub fn name(&self) -> String {
        format!("{}:{}", self.host, self.port)
    }

    /// The host as a certificate would name it.
    pub(crate) fn tls_name(&self) -> Option<ServerName<'_>> {
        ServerName::try_from(self.host.trim_matches(['[', ']'])).ok()
    }

    /// Asks the system for every address of the host, which may block for seconds.
    pub fn resolve(&self) -> Result<Vec<SocketAddr>, AddressError> {
        let unresolved = |cause| AddressError::Unresolved { host: self.host.clone(), cause };
        Ok(self.name().to_socket_addrs().map_err(unresolved)?.collect())
    }
}

impl FromStr for ServerAddress {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let (place, fingerprint) = match text.split_once('#') {
            Some((place, digits)) => (place.trim(), Some(digits.parse()?)),
            None => (text.trim(), None),
        };
        let bad_host = || AddressError::BadHost(place.to_owned());
        if let Ok(bare) = place.parse::<Ipv6Addr>() {
            return Ok(Self::new((bare, DEFAULT_PORT).into(), fingerprint));
        }
        if place.contains('/') || place.contains('[') != place.contains(']') {
            return Err(bad_host());
        }
        let (host, port) = match place.rsplit_once(':') {
            Some((host, port)) if !place.ends_with(']') => (host.trim(), parse_port(port.trim())?),
            _ => (place, DEFAULT_PORT),
        };
        if host.is_empty() {
            return Err(AddressError::NoHost);
        }
        if let Ok(socket) = format!("{host}:{port}").parse() {
            return Ok(Self::new(socket, fingerprint));
        }
        let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
        if host.len() > MAX_HOST_BYTES || !host.bytes().all(is_name_byte) {
            return Err(bad_host());
        }
        Ok(Self { host: host.to_ascii_lowercase(), port, fingerprint })
    }
}

fn parse_port(text: &str) -> Result<u16, AddressError> {
    text.parse().ok().filter(|port| *port != 0).ok_or_else(|| AddressError::BadPort(text.into()))
}

impl fmt::Display for ServerAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name())?;
        self.fingerprint.map_or(Ok(()), |fingerprint| write!(formatter, "#{fingerprint}"))
    }
}
