//! The address that a player types: `host[:port][#fingerprint]`, and the one to listen on.
//!
//! An invite is such an address with `+secret` after the fingerprint. The fingerprint is required
//! there, so that only the server that made the secret can be sent it.

use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;

use rustls::pki_types::ServerName;

use crate::fingerprint::{Fingerprint, FingerprintError};
use crate::invite_secret::{InviteSecret, InviteSecretError};

pub const DEFAULT_PORT: u16 = 7733;
/// The limit of DNS.
const MAX_HOST_BYTES: usize = 253;
/// What `serve` prints before an address, and what an invitation puts there.
const LEAD_INS: [&str; 3] = ["players join at ", "listening on ", "gloamrun play "];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerAddress {
    /// In lower case, and an IPv6 address in brackets, so that one host has one spelling.
    host: String,
    port: u16,
    pub fingerprint: Option<Fingerprint>,
    /// An invite has one. Only [`Self::to_invite`] writes it.
    pub secret: Option<InviteSecret>,
}

#[derive(Debug, thiserror::Error)]
pub enum AddressError {
    #[error("the address has no host: write host[:port][#fingerprint], such as localhost:7733")]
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
    #[error("give an IP address and a port, such as 127.0.0.1:7733 or [::]:7733")]
    BadSocket,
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
        Self { host, port: socket.port(), fingerprint, secret: None }
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Whether only this machine can reach a server by it.
    pub fn is_loopback(&self) -> bool {
        self.host == "localhost"
            || self.name().parse().is_ok_and(|it: SocketAddr| it.ip().is_loopback())
    }

    /// `host:port`, the name under which a server is remembered.
    pub fn name(&self) -> String {
        format!("{}:{}", self.host, self.port)
    }

    /// The address as `Display` writes it, and then its secret if it has one.
    pub fn to_invite(&self) -> String {
        match self.fingerprint.and(self.secret) {
            Some(secret) => format!("{self}+{}", secret.reveal()),
            None => self.to_string(),
        }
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
        Self::parse(text, DEFAULT_PORT)
    }
}

impl ServerAddress {
    pub fn parse(text: &str, default_port: u16) -> Result<Self, AddressError> {
        let text = unwrapped(text);
        let Some((place, keys)) = text.split_once('#') else {
            return Self::parse_place(&text, default_port);
        };
        let (digits, secret) = match keys.split_once('+') {
            Some((digits, secret)) => (digits, Some(secret.parse()?)),
            None => (keys, None),
        };
        let fingerprint = Some(digits.parse()?);
        Ok(Self { fingerprint, secret, ..Self::parse_place(place, default_port)? })
    }

    /// Reads `host[:port]`.
    fn parse_place(place: &str, default_port: u16) -> Result<Self, AddressError> {
        let place = host_and_port(place)?;
        let bad_host = || AddressError::BadHost(place.to_owned());
        if let Ok(bare) = place.parse::<Ipv6Addr>() {
            return Ok(Self::new((bare, default_port).into(), None));
        }
        if place.contains('[') != place.contains(']') {
            return Err(bad_host());
        }
        let (host, port) = match place.rsplit_once(':') {
            Some((host, port)) if !place.ends_with(']') => (host.trim(), parse_port(port.trim())?),
            _ => (place, default_port),
        };
        if host.is_empty() {
            return Err(AddressError::NoHost);
        }
        if let Ok(socket) = format!("{host}:{port}").parse() {
            return Ok(Self::new(socket, None));
        }
        if !host.is_ascii() {
            return Err(AddressError::NotAscii(host.to_owned()));
        }
        let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
        if host.len() > MAX_HOST_BYTES || !host.bytes().all(is_name_byte) {
            return Err(bad_host());
        }
        Ok(Self { host: host.to_ascii_lowercase(), port, fingerprint: None, secret: None })
    }
}

/// An address to listen on: an IP address or `localhost`, and a port, which may be 0.
pub fn parse_socket(typed: &str) -> Result<SocketAddr, AddressError> {
    let numeric =
        host_and_port(&unwrapped(typed))?.to_lowercase().replace("localhost:", "127.0.0.1:");
    numeric.parse().map_err(|_| AddressError::BadSocket)
}

/// Without what a chat, a web page or a terminal puts in and around an address that is copied.
fn unwrapped(pasted: &str) -> String {
    let is_unseen = |c| {
        matches!(c, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}')
            || matches!(c, '\u{2060}'..='\u{2069}' | '\u{FEFF}')
    };
    let is_wrapping = |c: char| c.is_whitespace() || "\"'`‘’“”«»<>()*,;!".contains(c);
    let text = pasted.replace(is_unseen, "").replace('：', ":");
    let text = text.trim_start_matches(is_wrapping);
    let text = LEAD_INS.iter().find_map(|words| text.strip_prefix(words)).unwrap_or(text);
    let bare =
        text.trim_start_matches(is_wrapping).trim_end_matches(|c| is_wrapping(c) || c == '.');
    // A dot right after a name is part of it, for DNS.
    let is_rooted = !bare.contains([':', '#'])
        && bare.parse::<Ipv4Addr>().is_err()
        && text.trim() == format!("{bare}.");
    if is_rooted { text.trim() } else { bare }.to_owned()
}

/// Drops a URL's scheme and empty path, and a firewall's `/udp`. Anything more is named.
fn host_and_port(place: &str) -> Result<&str, AddressError> {
    let surplus = |words: &str| Err(AddressError::Surplus(words.to_owned()));
    let is_scheme = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let place = match place.split_once("://") {
        Some((scheme, rest)) if is_scheme(scheme) => rest.trim(),
        Some((before, _)) => return surplus(&format!("{before}://")),
        None => place.trim(),
    };
    let (place, path) = place.split_at(place.find(['/', '?']).unwrap_or(place.len()));
    if !["", "/", "/udp"].iter().any(|harmless| path.eq_ignore_ascii_case(harmless)) {
        return surplus(path);
    }
    if let Some(at) = place.rfind('@') {
        return surplus(&place[..=at]);
    }
    check_brackets(place)?;
    match Vec::from_iter(place.split_whitespace())[..] {
        [host, port]
            if !host.ends_with(':')
                && let Ok(port) = port.parse() =>
        {
            Err(AddressError::NoColon(host.to_owned(), port))
        }
        _ => Ok(place),
    }
}

/// Refuses an IPv6 address and a port that are written without brackets. `::1:7733` is also an
/// address as a whole, so neither reading can be assumed.
fn check_brackets(place: &str) -> Result<(), AddressError> {
    let Some((ip, port)) = place.rsplit_once(':') else { return Ok(()) };
    let without_zone = ip.split_once('%').map_or(ip, |(address, _)| address);
    match (without_zone.parse::<Ipv6Addr>(), port.parse()) {
        (Ok(_), Ok(port)) => Err(AddressError::NoBrackets { ip: ip.to_owned(), port }),
        _ => Ok(()),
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
