//! Announces a server on the LAN, and looks for others, by DNS-SD over multicast DNS.

use std::collections::BTreeMap;
use std::net::{SocketAddr, SocketAddrV6};
use std::thread;
use std::time::{Duration, Instant};

use gloam_connect::ServerAddress;
use gloam_quic::Fingerprint;
use mdns_sd::{Receiver, ResolvedService, ScopedIp, ServiceDaemon, ServiceEvent, ServiceInfo};

use crate::interfaces::{Interfaces, InterfacesError};
use crate::status::{StatusAnswer, query};

const SERVICE: &str = "_gloamrun._udp.local.";
const FINGERPRINT_KEY: &str = "key";
const MAX_SERVERS: usize = 32;
/// The most addresses that are kept for each IP version of one server, which may be on several
/// networks.
const MAX_ADDRESSES: usize = 4;
/// A search lasts long enough for a lost query to be sent again.
const SEARCH_TIME: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
pub enum LanError {
    #[error("cannot use the local network: {0}")]
    Interfaces(#[from] InterfacesError),
    #[error("cannot use the local network: {0}")]
    MulticastDns(#[from] mdns_sd::Error),
}

/// The multicast DNS thread, which stops when this is dropped.
struct Daemon(ServiceDaemon);

impl Daemon {
    fn start() -> Result<Self, LanError> {
        // mdns-sd treats a failure to list the interfaces as a computer that has none, so check for
        // that failure first.
        Interfaces::list()?;
        Ok(Self(ServiceDaemon::new()?))
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        // Shutting down sends a goodbye packet, so the server leaves other players' lists at once.
        _ = self.0.shutdown().map(|done| done.recv_timeout(Duration::from_secs(1)));
    }
}

/// Announces a server on the LAN until it is dropped.
pub struct Announcement {
    _daemon: Daemon,
}

impl Announcement {
    pub fn start(socket: SocketAddr, fingerprint: Fingerprint) -> Result<Self, LanError> {
        let key = fingerprint.to_string();
        let name = format!("gloamrun-{key:.12}-{}", socket.port());
        let own_ip = Vec::from_iter(Some(socket.ip()).filter(|ip| !ip.is_unspecified()));
        let host = format!("{name}.local.");
        let text = [(FINGERPRINT_KEY, key)];
        let service =
            ServiceInfo::new(SERVICE, &name, &host, &own_ip[..], socket.port(), &text[..])?;
        let daemon = Daemon::start()?;
        daemon.0.register(if own_ip.is_empty() { service.enable_addr_auto() } else { service })?;
        Ok(Self { _daemon: daemon })
    }
}

pub(crate) struct LanSearch {
    _daemon: Daemon,
    events: Receiver<ServiceEvent>,
    /// The candidate addresses of each server that was announced, by its service name.
    announced: BTreeMap<String, Vec<ServerAddress>>,
}

impl LanSearch {
    pub fn start() -> Result<Self, LanError> {
        let daemon = Daemon::start()?;
        Ok(Self { events: daemon.0.browse(SERVICE)?, _daemon: daemon, announced: BTreeMap::new() })
    }

    pub fn listen(&mut self, time: Duration) {
        let deadline = Instant::now() + time;
        while let Ok(event) = self.events.recv_deadline(deadline)
            && Instant::now() < deadline
        {
            match event {
                ServiceEvent::ServiceResolved(found) if self.announced.len() < MAX_SERVERS => {
                    self.announced.insert(found.fullname.clone(), addresses_of(&found));
                }
                ServiceEvent::ServiceRemoved(_, name) => {
                    self.announced.remove(&name);
                }
                _ => {}
            }
        }
    }

    /// Queries every announced server, and returns those that answer.
    pub fn ask_all(&self) -> Vec<(ServerAddress, StatusAnswer)> {
        let ask = |addresses: &[ServerAddress]| {
            addresses.iter().find_map(|address| Some((address.clone(), query(address).ok()?)))
        };
        thread::scope(|scope| {
            let asking = Vec::from_iter(
                self.announced.values().map(|addresses| scope.spawn(|| ask(addresses))),
            );
            asking.into_iter().filter_map(|thread| thread.join().ok()?).collect()
        })
    }
}

fn addresses_of(service: &ResolvedService) -> Vec<ServerAddress> {
    let fingerprint =
        service.get_property_val_str(FINGERPRINT_KEY).and_then(|text| text.parse().ok());
    let mut sockets =
        Vec::from_iter(service.addresses.iter().map(|ip| socket_at(ip, service.port)));
    // An address with a zone means nothing on another computer, so it is the last choice.
    let has_zone = |socket: &SocketAddr| matches!(socket, SocketAddr::V6(v6) if v6.scope_id() != 0);
    sockets.sort_by_key(|socket| (socket.ip().is_loopback(), has_zone(socket), *socket));
    let ipv4 = sockets.iter().filter(|socket| socket.is_ipv4()).take(MAX_ADDRESSES);
    let ipv6 = sockets.iter().filter(|socket| socket.is_ipv6()).take(MAX_ADDRESSES);
    let mut chosen = Vec::from_iter(ipv4.chain(ipv6));
    chosen.sort_by_key(|socket| socket.ip().is_loopback());
    chosen.into_iter().map(|&socket| ServerAddress::new(socket, fingerprint)).collect()
}

/// Builds a socket address. A link-local IPv6 address gets the interface on which it was announced
/// as its zone.
fn socket_at(ip: &ScopedIp, port: u16) -> SocketAddr {
    match ip {
        ScopedIp::V6(ip) if ip.addr().is_unicast_link_local() => {
            SocketAddrV6::new(*ip.addr(), port, 0, ip.scope_id().index).into()
        }
        ip => (ip.to_ip_addr(), port).into(),
    }
}

/// Returns the servers on the LAN. It blocks for a few seconds.
pub fn search_lan() -> Result<Vec<(ServerAddress, StatusAnswer)>, LanError> {
    let mut search = LanSearch::start()?;
    search.listen(SEARCH_TIME);
    Ok(search.ask_all())
}
