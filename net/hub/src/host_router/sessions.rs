//! The guests who came to a host by the hub, each with the route that they use now.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use gloam_netcode::transport::{MAX_SILENCE, RouteKind, address_bucket};
use gloam_udp::Route;

/// Virtual addresses are in IPv6's discard prefix, 100::/64, which no real sender has (RFC 6666).
const VIRTUAL_PREFIX: u64 = 0x0100 << 48;
const MAX_SESSIONS: usize = 8192;
const MAX_SESSIONS_PER_ADDRESS: usize = 256;
/// The most direct paths of one guest. A new one replaces the oldest.
const MAX_DIRECT_PATHS: usize = 8;
/// After a direct packet, a relayed one counts for this long as a straggler, and not as the guest's
/// return to the relay.
const STRAGGLER_TIME: Duration = Duration::from_millis(700);

/// Where a guest who came by the hub really is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GuestOrigin {
    /// On a direct path, the address that the guest proved to the host. On the relay, the address
    /// that the hub reports, or 0.0.0.0 if that is loopback, which would exempt it from limits.
    pub address: IpAddr,
    /// The route that the guest uses now.
    pub kind: RouteKind,
}

pub(super) fn virtual_address(session: u64) -> SocketAddr {
    (Ipv6Addr::from_bits(u128::from(VIRTUAL_PREFIX) << 64 | u128::from(session)), 1).into()
}

/// Returns the session that has this virtual address, or `None` for a real address.
pub(super) fn session_at(address: SocketAddr) -> Option<u64> {
    let IpAddr::V6(ip) = address.ip() else { return None };
    let bits = ip.to_bits();
    ((bits >> 64) as u64 == VIRTUAL_PREFIX).then_some(bits as u64)
}

struct Session {
    /// The address that the session counts against.
    bucket: Option<IpAddr>,
    /// The guest's address as the hub reported it, or `None` if the hub has not introduced them.
    reported_address: Option<IpAddr>,
    /// The addresses at which the guest has echoed a cookie, oldest first.
    direct_paths: Vec<SocketAddr>,
    /// The direct path that the guest is sending on, or `None` if they use the relay.
    direct: Option<Route>,
    direct_heard_at: Duration,
    heard_at: Duration,
}

/// The guest chooses the route, and the host answers on the route that the guest last used.
#[derive(Default)]
pub(super) struct Sessions {
    by_id: HashMap<u64, Session>,
    by_direct_path: HashMap<SocketAddr, u64>,
    count_by_bucket: HashMap<IpAddr, usize>,
}

impl Sessions {
    pub fn contains(&self, id: u64) -> bool {
        self.by_id.contains_key(&id)
    }

    pub fn origin(&self, id: u64) -> Option<GuestOrigin> {
        let session = self.by_id.get(&id)?;
        Some(match session.direct {
            Some(Route { remote, .. }) => {
                GuestOrigin { address: remote.ip().to_canonical(), kind: RouteKind::Direct }
            }
            None => GuestOrigin { address: session.reported_address?, kind: RouteKind::Relayed },
        })
    }

    pub fn direct_route(&self, id: u64) -> Option<Route> {
        self.by_id.get(&id)?.direct
    }

    pub fn introduce(&mut self, now: Duration, id: u64, reported: IpAddr) {
        let address = if reported.is_loopback() { Ipv4Addr::UNSPECIFIED.into() } else { reported };
        if let Some(session) = self.get_or_add(now, id, address) {
            session.reported_address = Some(address);
        }
    }

    /// Lets a guest send from `address` from now on. Returns false if there is no room for them.
    pub fn open_direct_path(&mut self, now: Duration, id: u64, address: SocketAddr) -> bool {
        let Some(session) = self.get_or_add(now, id, address.ip()) else { return false };
        session.direct_paths.retain(|path| *path != address);
        session.direct_paths.push(address);
        if session.direct_paths.len() > MAX_DIRECT_PATHS {
            let oldest = session.direct_paths.remove(0);
            if self.by_direct_path.get(&oldest) == Some(&id) {
                self.by_direct_path.remove(&oldest);
            }
        }
        self.by_direct_path.insert(address, id);
        true
    }

    /// Returns the session that has a direct path on this route, if any.
    pub fn note_direct_packet(&mut self, now: Duration, route: Route) -> Option<u64> {
        let id = *self.by_direct_path.get(&route.remote)?;
        let session = self.by_id.get_mut(&id)?;
        session.direct = Some(route);
        session.direct_heard_at = now;
        session.heard_at = now;
        Some(id)
    }

    /// Returns false if the hub has not introduced this session.
    pub fn note_relayed_packet(&mut self, now: Duration, id: u64) -> bool {
        let session = self.by_id.get_mut(&id).filter(|session| session.reported_address.is_some());
        let Some(session) = session else { return false };
        session.heard_at = now;
        if now >= session.direct_heard_at + STRAGGLER_TIME {
            session.direct = None;
        }
        true
    }

    /// Forgets each session that has been silent for longer than a connection can be.
    pub fn forget_idle(&mut self, now: Duration) {
        self.by_id.retain(|_, session| now <= session.heard_at + MAX_SILENCE);
        self.by_direct_path.retain(|_, id| self.by_id.contains_key(id));
        self.count_by_bucket.clear();
        for bucket in self.by_id.values().filter_map(|session| session.bucket) {
            *self.count_by_bucket.entry(bucket).or_default() += 1;
        }
    }

    fn get_or_add(&mut self, now: Duration, id: u64, address: IpAddr) -> Option<&mut Session> {
        let bucket = address_bucket(address);
        if !self.contains(id) {
            if self.by_id.len() >= MAX_SESSIONS {
                return None;
            }
            if let Some(bucket) = bucket {
                let count = self.count_by_bucket.entry(bucket).or_default();
                if *count >= MAX_SESSIONS_PER_ADDRESS {
                    return None;
                }
                *count += 1;
            }
        }
        let session = self.by_id.entry(id).or_insert_with(|| Session {
            bucket,
            reported_address: None,
            direct_paths: Vec::new(),
            direct: None,
            direct_heard_at: now,
            heard_at: now,
        });
        session.heard_at = now;
        Some(session)
    }
}
