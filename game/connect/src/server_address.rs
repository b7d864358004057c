//! Parses the addresses that people type: a server's `host[:port][#fingerprint]`, and an address to
//! listen on.
//!
//! An invite is a server's address with `+secret` after the fingerprint. An invite always has a
//! fingerprint, so that the secret is only ever sent to the server that made it.

use std::fmt;
use std::net::{Ipv6Addr, SocketAddr};
use std::str::FromStr;

use gloam_quic::{Fingerprint, FingerprintError, HostPort, ServerTrust};

use crate::application::DEFAULT_PORT;
use crate::invite_secret::{InviteSecret, InviteSecretError};
use crate::pasted_text;

/// A server's address, or an invite to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerAddress {
    pub host_port: HostPort,
    /// The key that the server must prove, if the address names one.
    pub fingerprint: Option<Fingerprint>,
    /// The secret of an invite. `Display` leaves it out, and [`Self::to_invite`] writes it.
    pub secret: Option<InviteSecret>,
}

/// Why a typed address cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum AddressError {
    #[error(
        "the address has no host: write host[:port][#fingerprint], such as localhost:{DEFAULT_PORT}"
    )]
    NoHost,
    #[error("{0:?} is not a host: give a name, an IPv4 address or an IPv6 address in brackets")]
    BadHost(String),
    #[error("{0:?} is not a port: give a number from 1 to 65535")]
    BadPort(String),
    #[error(transparent)]
    BadFingerprint(#[from] FingerprintError),
    #[error(transparent)]
    BadSecret(#[from] InviteSecretError),
    #[error("put an IPv6 address in brackets, and the port after them: [{ip}]:{port}")]
    NoBrackets { ip: String, port: u16 },
    #[error("remove {0:?} from the address, and leave host[:port][#fingerprint]")]
    Surplus(String),
    #[error("write a colon between the host and the port: {0}:{1}")]
    NoColon(String, u16),
    #[error("{0:?} has letters beyond ASCII: check its spelling, or give its xn-- form")]
    NotAscii(String),
    #[error(
        "give an IP address and a port, such as 127.0.0.1:{DEFAULT_PORT} or [::]:{DEFAULT_PORT}"
    )]
    BadSocket,
}

impl ServerAddress {
    /// Returns the address of a socket. A socket that listens on every address is `localhost`.
    pub fn new(socket: SocketAddr, fingerprint: Option<Fingerprint>) -> Self {
        Self { host_port: socket.into(), fingerprint, secret: None }
    }

    /// Parses an address or an invite. `default_port` applies if the text names no port.
    pub fn parse(typed: &str, default_port: u16) -> Result<Self, AddressError> {
        let text = pasted_text::clean(typed);
        let Some((location, keys)) = text.split_once('#') else {
            let host_port = parse_host_port(&text, default_port)?;
            return Ok(Self { host_port, fingerprint: None, secret: None });
        };
        let (digits, secret) = match keys.split_once('+') {
            Some((digits, secret)) => (digits, Some(secret.parse()?)),
            None => (keys, None),
        };
        let fingerprint = Some(digits.parse()?);
        Ok(Self { host_port: parse_host_port(location, default_port)?, fingerprint, secret })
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
}

impl FromStr for ServerAddress {
    type Err = AddressError;

    fn from_str(typed: &str) -> Result<Self, AddressError> {
        Self::parse(typed, DEFAULT_PORT)
    }
}

impl fmt::Display for ServerAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fingerprint {
            Some(fingerprint) => write!(formatter, "{}#{fingerprint}", self.host_port),
            None => write!(formatter, "{}", self.host_port),
        }
    }
}

/// Parses an address to listen on: an IP address or `localhost`, and a port, which may be 0.
pub fn parse_socket(typed: &str) -> Result<SocketAddr, AddressError> {
    let text = pasted_text::clean(typed);
    let location = strip_url_parts(&text)?;
    check_separators(location)?;
    let numeric = location.to_lowercase().replace("localhost:", "127.0.0.1:");
    numeric.parse().map_err(|_| AddressError::BadSocket)
}

/// Parses `host[:port]`.
fn parse_host_port(text: &str, default_port: u16) -> Result<HostPort, AddressError> {
    let location = strip_url_parts(text)?;
    check_separators(location)?;
    if let Ok(ip) = location.parse::<Ipv6Addr>() {
        return Ok(SocketAddr::from((ip, default_port)).into());
    }
    if location.contains('[') != location.contains(']') {
        return Err(AddressError::BadHost(location.to_owned()));
    }
    let (host, port) = match location.rsplit_once(':') {
        Some((host, port)) if !location.ends_with(']') => (host.trim(), parse_port(port.trim())?),
        _ => (location, default_port),
    };
    if host.is_empty() {
        return Err(AddressError::NoHost);
    }
    if !host.is_ascii() {
        return Err(AddressError::NotAscii(host.to_owned()));
    }
    HostPort::new(host, port).ok_or_else(|| AddressError::BadHost(location.to_owned()))
}

fn parse_port(text: &str) -> Result<u16, AddressError> {
    match text.parse() {
        Ok(port) if port != 0 => Ok(port),
        _ => Err(AddressError::BadPort(text.to_owned())),
    }
}

/// Drops a URL's scheme and empty path, and the `/udp` of a firewall rule. Any other part of a URL
/// is an error that quotes the part.
fn strip_url_parts(text: &str) -> Result<&str, AddressError> {
    let is_scheme = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let text = match text.split_once("://") {
        Some((scheme, rest)) if is_scheme(scheme) => rest.trim(),
        Some((before, _)) => return Err(AddressError::Surplus(format!("{before}://"))),
        None => text.trim(),
    };
    let (location, path) = text.split_at(text.find(['/', '?']).unwrap_or(text.len()));
    if !["", "/", "/udp"].iter().any(|harmless| path.eq_ignore_ascii_case(harmless)) {
        return Err(AddressError::Surplus(path.to_owned()));
    }
    if let Some(user_end) = location.rfind('@') {
        return Err(AddressError::Surplus(location[..=user_end].to_owned()));
    }
    Ok(location)
}

/// Refuses two common ways of joining a host and a port wrongly.
fn check_separators(location: &str) -> Result<(), AddressError> {
    // `::1:7733` is both an address with a port and a whole address, so neither can be assumed.
    if let Some((ip, port)) = location.rsplit_once(':')
        && let Ok(port) = port.parse()
    {
        let ip_without_zone = ip.split_once('%').map_or(ip, |(address, _zone)| address);
        if ip_without_zone.parse::<Ipv6Addr>().is_ok() {
            return Err(AddressError::NoBrackets { ip: ip.to_owned(), port });
        }
    }
    let words: Vec<_> = location.split_whitespace().collect();
    if let [host, port] = words[..]
        && !host.ends_with(':')
        && let Ok(port) = port.parse()
    {
        return Err(AddressError::NoColon(host.to_owned(), port));
    }
    Ok(())
}
