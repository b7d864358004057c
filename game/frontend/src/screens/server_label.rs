//! How the menus name a server. A label never holds an invite's secret.

use std::net::SocketAddr;

use gloam_connect::ServerAddress;

/// This much of a fingerprint tells one friend's game from another's.
const FINGERPRINT_DIGITS: usize = 4;

/// Returns `host:port`. An invite through a hub usually has an address inside its host's home, which
/// tells a guest nothing, so it is named by its hub.
pub fn server_label(address: &str) -> String {
    match address.parse() {
        Ok(ServerAddress {
            host_port,
            fingerprint: Some(key),
            hub: Some(hub),
            secret: Some(_),
        }) if host_port.to_string().parse::<SocketAddr>().is_ok() => {
            format!("game {} at {hub}", &key.to_string()[..FINGERPRINT_DIGITS])
        }
        _ => address.split_once('#').map_or(address, |(host, _)| host).to_owned(),
    }
}
