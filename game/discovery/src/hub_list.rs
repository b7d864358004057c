//! Fetches the servers that a hub lists, and measures the round trip to each.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use gloam_connect::{GLOAMRUN, HubAddress, ServerAddress};
use gloam_hub::Lister;
use gloam_hub::udp::fetch_list;
use gloam_quic::Fingerprint;
use gloam_quic::udp::measure_round_trips;
use gloam_udp::BlockingSocket;

use crate::status::{QueryError, ServerStatus, StatusAnswer};

/// How many of the servers nearest to the hub are also queried directly.
const MAX_DIRECT_QUERIES: usize = 128;
/// Direct queries get this much longer than the slowest of those servers' paths through the hub.
const DIRECT_MARGIN: Duration = Duration::from_millis(50);
const MAX_DIRECT_WAIT: Duration = Duration::from_millis(500);

/// Returns the servers that a hub lists, nearest first. This blocks for 3 s if the hub is down.
///
/// A round trip is measured directly where the server answers a query. Otherwise it is that of the
/// relay: the player's round trip to the hub, plus the server's.
pub fn query_hub(hub: &HubAddress) -> Result<Vec<(ServerAddress, StatusAnswer)>, QueryError> {
    let mut lister = Lister::new(Arc::new(hub.0.resolve()?), rand::random());
    let mut socket = open_socket(hub)?;
    fetch_list(&mut lister, &mut socket);
    let to_hub = lister.round_trip();
    let mut listed = lister.finish().map_err(|problem| QueryError::Hub(hub.clone(), problem))?;

    let by_relay = |round_trip_ms: u16| to_hub + Duration::from_millis(round_trip_ms.into());
    listed.sort_by_key(|server| server.round_trip_ms);
    let nearest = &listed[..listed.len().min(MAX_DIRECT_QUERIES)];
    let slowest = nearest.last().map_or(Duration::ZERO, |server| by_relay(server.round_trip_ms));
    let timeout = (slowest + DIRECT_MARGIN).min(MAX_DIRECT_WAIT);
    // A hub must not be able to make a player send to a whole network.
    let is_unicast = |address: &SocketAddr| !address.ip().is_multicast();
    let addresses = nearest.iter().map(|server| server.address).filter(is_unicast);
    let direct = measure_round_trips(&GLOAMRUN, addresses, timeout, &mut socket);

    let mut servers = Vec::new();
    for server in listed {
        let Ok(status) = ServerStatus::parse(&server.status) else { continue };
        let mut address = ServerAddress::new(server.address, Some(Fingerprint(server.key)));
        address.hub = Some(hub.clone());
        let round_trip = direct.get(&server.address).copied();
        let round_trip = round_trip.unwrap_or(by_relay(server.round_trip_ms));
        servers.push((address, StatusAnswer::new(status, round_trip)));
    }
    servers.sort_by(|(_, one), (_, other)| one.rtt_ms.total_cmp(&other.rtt_ms));
    Ok(servers)
}

fn open_socket(hub: &HubAddress) -> Result<BlockingSocket, QueryError> {
    BlockingSocket::open()
        .map_err(|cause: io::Error| QueryError::Unanswered(hub.to_string(), cause))
}
