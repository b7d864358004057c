//! A server's host and port, before the host is resolved.

use std::fmt;
use std::io;
use std::net::{SocketAddr, ToSocketAddrs};

use rustls::pki_types::ServerName;

/// The longest name that DNS allows.
const MAX_HOST_BYTES: usize = 253;

/// A host name or an IP address, and a UDP port. `Display` writes it as `host:port`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostPort {
    /// A name is in lower case and an IPv6 address is in brackets, so each host has one spelling.
    host: String,
    port: u16,
}

/// The operating system could not resolve a host name.
#[derive(Debug, thiserror::Error)]
#[error("cannot find the host {host:?} ({cause}): check its spelling and your connection")]
pub struct LookupError {
    pub(crate) host: String,
    pub(crate) cause: io::Error,
}

impl HostPort {
    /// Returns `None` unless `host` is an ASCII name, an IPv4 address or an IPv6 address in brackets.
    pub fn new(host: &str, port: u16) -> Option<Self> {
        if let Ok(socket) = format!("{host}:{port}").parse::<SocketAddr>() {
            return Some(socket.into());
        }
        let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
        let is_name = (1..=MAX_HOST_BYTES).contains(&host.len()) && host.bytes().all(is_name_byte);
        is_name.then(|| Self { host: host.to_ascii_lowercase(), port })
    }

    /// Parses `host:port`, as `Display` writes it.
    pub fn parse(text: &str) -> Option<Self> {
        let (host, port) = text.rsplit_once(':')?;
        Self::new(host, port.parse().ok()?)
    }

    /// Returns the UDP port.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// Whether only this machine can reach a server at this host.
    pub fn is_loopback(&self) -> bool {
        self.host == "localhost" || self.as_socket().is_some_and(|socket| socket.ip().is_loopback())
    }

    /// Asks the operating system for every address of the host, which may block for seconds.
    pub fn resolve(&self) -> Result<Vec<SocketAddr>, LookupError> {
        match self.to_string().to_socket_addrs() {
            Ok(sockets) => Ok(sockets.collect()),
            Err(cause) => Err(LookupError { host: self.host.clone(), cause }),
        }
    }

    /// Returns the socket address, if the host is an IP address and so needs no lookup.
    pub(crate) fn as_socket(&self) -> Option<SocketAddr> {
        self.to_string().parse().ok()
    }

    /// Returns the host as a certificate would name it.
    pub(crate) fn tls_name(&self) -> Option<ServerName<'_>> {
        ServerName::try_from(self.host.trim_matches(['[', ']'])).ok()
    }
}

/// The host of a socket that listens on every address is `localhost`.
impl From<SocketAddr> for HostPort {
    fn from(socket: SocketAddr) -> Self {
        let host = match socket {
            _ if socket.ip().is_unspecified() => "localhost".to_owned(),
            SocketAddr::V4(socket) => socket.ip().to_string(),
            SocketAddr::V6(socket) if socket.scope_id() == 0 => format!("[{}]", socket.ip()),
            SocketAddr::V6(socket) => format!("[{}%{}]", socket.ip(), socket.scope_id()),
        };
        Self { host, port: socket.port() }
    }
}

impl fmt::Display for HostPort {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.host, self.port)
    }
}
