//! Asks the router to forward a UDP port, renews the mapping, and removes it at the end.

mod pcp;
mod upnp;

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, SocketAddrV4};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

use crate::interfaces::{DefaultRoute, Interfaces};

/// The lifetime that is asked for. A mapping that a crash leaves behind expires after this long.
const LEASE: Duration = Duration::from_secs(1200);
/// A router that restarts forgets its mappings, so they are renewed sooner than the lease needs.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const SHORTEST_WAIT: Duration = Duration::from_secs(1);
/// How often a computer with no router checks for one again. The check sends no packets.
const ROUTE_CHECK_PERIOD: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PortStatus {
    Asking,
    /// Players on the internet reach the server here.
    Open(SocketAddr),
    /// This machine has no IPv4 route to the internet.
    Offline,
    /// The route to the internet is a VPN or a modem, whose interface has this name.
    Tunnelled(String),
    /// The router cannot be looked for, for this reason.
    Unknown(String),
    /// No router answered, or the router refused. The address is where the port should be forwarded
    /// to.
    Refused(SocketAddrV4),
    /// The router's own address is not one that the internet can reach.
    BehindAnotherNat,
}

/// The message for the host, which includes what to do about a failure.
impl fmt::Display for PortStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Asking => write!(f, "Asking your router to let friends in…"),
            Self::Open(address) => write!(f, "Your router lets friends in at {address}."),
            Self::Offline => write!(
                f,
                "This computer has no way to the internet by IPv4, so there is no router to ask."
            ),
            Self::Tunnelled(interface) => write!(
                f,
                "This computer reaches the internet through {interface}, a VPN or a modem, so your \
                 router cannot let friends in. Switch the VPN off while you host, or host through a hub."
            ),
            Self::Unknown(cause) => write!(f, "Your router cannot be found: {cause}."),
            Self::Refused(own) => write!(
                f,
                "Your router did not open the port. In its settings, turn on UPnP, or forward UDP \
                 port {} to {}. Friends then join at its public address. If it has none, host through a hub.",
                own.port(),
                own.ip()
            ),
            Self::BehindAnotherNat => write!(
                f,
                "Your router has no public address: it is behind your provider's NAT or \
                 another router, so opening its port cannot help. Host through a hub, which works \
                 behind any router. Or let a friend host, or share a VPN."
            ),
        }
    }
}

/// A port that a router forwards, by PCP, NAT-PMP or UPnP.
trait Mapping {
    fn outside(&self) -> SocketAddr;
    /// The lifetime that the router last granted.
    fn lifetime(&self) -> Duration;
    fn renew(&mut self) -> Result<(), String>;
    fn release(self: Box<Self>);
}

/// Keeps a port forwarded. Dropping it removes the mapping, and waits for the router's answer.
pub struct PortLease {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl PortLease {
    /// Starts the thread that talks to the router. That thread calls `report` each time that the
    /// status changes.
    pub fn start(port: u16, report: impl Fn(PortStatus) + Send + 'static) -> Self {
        let (stop, stopped) = mpsc::channel();
        let thread = thread::spawn(move || {
            let mut held = None;
            let mut reported = PortStatus::Asking;
            loop {
                let status = maintain_mapping(&mut held, port);
                let wait = match (&held, &status) {
                    (Some(mapping), _) => mapping.lifetime() / 2,
                    (None, PortStatus::Offline | PortStatus::Tunnelled(_)) => ROUTE_CHECK_PERIOD,
                    (None, _) => LONGEST_WAIT,
                };
                if status != reported {
                    reported = status.clone();
                    report(status);
                }
                let waited = stopped.recv_timeout(wait.clamp(SHORTEST_WAIT, LONGEST_WAIT));
                if waited != Err(RecvTimeoutError::Timeout) {
                    if let Some(mapping) = held {
                        mapping.release();
                    }
                    return;
                }
            }
        });
        Self { stop, thread: Some(thread) }
    }
}

impl Drop for PortLease {
    fn drop(&mut self) {
        _ = self.stop.send(());
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn maintain_mapping(held: &mut Option<Box<dyn Mapping>>, port: u16) -> PortStatus {
    let (own_ip, router_ip) = match find_router() {
        Ok(found) => found,
        Err(status) => {
            if let Some(mapping) = held.take() {
                mapping.release();
            }
            return status;
        }
    };
    let own = SocketAddrV4::new(own_ip, port);
    held.take_if(|mapping| logged("renewal", mapping.renew()).is_none());
    let mapping = held
        .take()
        .or_else(|| logged("PCP and NAT-PMP", pcp::map(router_ip, own)))
        .or_else(|| logged("UPnP", upnp::map(own)));
    let Some(mapping) = mapping else { return PortStatus::Refused(own) };
    let outside = mapping.outside();
    if !is_public(outside.ip()) {
        mapping.release();
        return PortStatus::BehindAnotherNat;
    }
    *held = Some(mapping);
    PortStatus::Open(outside)
}

/// Returns this machine's address and its router's, or why there is no router to ask.
fn find_router() -> Result<(Ipv4Addr, Ipv4Addr), PortStatus> {
    let interfaces = Interfaces::list().map_err(|error| PortStatus::Unknown(error.to_string()))?;
    match interfaces.default_route() {
        DefaultRoute::Router { own_ip, router_ip } => Ok((own_ip, router_ip)),
        DefaultRoute::Tunnel(interface) => Err(PortStatus::Tunnelled(interface)),
        DefaultRoute::None => Err(PortStatus::Offline),
    }
}

/// Both protocols' libraries are asynchronous, and are run on the lease's own thread.
fn new_runtime() -> Result<Runtime, String> {
    Builder::new_current_thread().enable_all().build().map_err(|error| error.to_string())
}

fn logged<T>(step: &str, result: Result<T, String>) -> Option<T> {
    result.inspect_err(|error| tracing::info!(step, error, "the router did not help")).ok()
}

fn is_public(ip: IpAddr) -> bool {
    let IpAddr::V4(ip) = ip.to_canonical() else { return !ip.is_unspecified() };
    // RFC 6598 and RFC 6333 set these aside for carriers.
    let is_a_carriers = matches!(ip.octets(), [100, 64..128, ..] | [192, 0, 0, _]);
    !(is_a_carriers
        || ip.is_private()
        || ip.is_link_local()
        || ip.is_loopback()
        || ip.is_unspecified())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_private_or_a_carrier_s_address_is_not_public() {
        for ip in
            ["10.1.2.3", "192.168.0.9", "100.64.0.1", "100.127.9.9", "::ffff:192.0.0.2", "0.0.0.0"]
        {
            assert!(!is_public(ip.parse().unwrap()), "{ip}");
        }
        assert!(["100.128.0.1", "203.0.113.7"].iter().all(|ip| is_public(ip.parse().unwrap())));
    }
}
