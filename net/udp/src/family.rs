//! Converts between the two forms of an IPv4 address. A socket that serves both IP versions reports
//! and expects the IPv4-mapped form, such as `::ffff:192.0.2.1`.

use std::net::SocketAddr;

/// Returns `address`, with an IPv4-mapped address as plain IPv4.
pub fn canonical(mut address: SocketAddr) -> SocketAddr {
    address.set_ip(address.ip().to_canonical());
    address
}

/// Returns `remote` in the form in which a socket that is bound to `local` can send to it.
pub fn in_family_of(local: SocketAddr, remote: SocketAddr) -> SocketAddr {
    match remote {
        SocketAddr::V4(ipv4) if local.is_ipv6() => (ipv4.ip().to_ipv6_mapped(), ipv4.port()).into(),
        _ => remote,
    }
}
