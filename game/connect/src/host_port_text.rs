//! Parses a host and a port as people type them, and an address to listen on.

use std::net::{Ipv6Addr, SocketAddr};

use gloam_quic::HostPort;

use crate::address_error::AddressError;
use crate::pasted_text;

/// Parses an address to listen on: an IP address or `localhost`, and a port, which may be 0.
pub fn parse_socket(typed: &str) -> Result<SocketAddr, AddressError> {
    let text = pasted_text::clean(typed);
    let location = strip_url_parts(&text)?;
    check_separators(location)?;
    let numeric = location.to_lowercase().replace("localhost:", "127.0.0.1:");
    numeric.parse().map_err(|_| AddressError::BadSocket)
}

/// Parses `host[:port]`.
pub(crate) fn parse_host_port(text: &str, default_port: u16) -> Result<HostPort, AddressError> {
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
