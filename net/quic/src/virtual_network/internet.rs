//! The paths between a hub, the server and the clients that dial by the hub.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use gloam_hub::{Hub, HubLimits, InviteToken};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::NETWORK_PREFIX;
use super::nat::{Nat, NatKind};

/// The hub has the subnet before the server's.
pub(super) const HUB_ADDRESS: SocketAddr =
    SocketAddr::new(IpAddr::V6(Ipv6Addr::from_bits(NETWORK_PREFIX | 1)), 7735);

/// A hub and the network around it. A client's own emulated link comes on top of these paths.
#[derive(Clone, Copy, Debug)]
pub struct HubPlan {
    /// What the server is behind, for packets other than those of clients without a hub.
    pub host_nat: NatKind,
    /// The round trip between the hub and each of the server and its guests.
    pub hub_round_trip: Duration,
    /// The round trip between the server and a guest.
    pub direct_round_trip: Duration,
    /// The share of packets that each path loses, from 0 to 1.
    pub loss: f64,
    /// The hub's quotas.
    pub limits: HubLimits,
}

impl HubPlan {
    /// Returns a plan with no loss, in which every path has this round trip.
    pub fn new(host_nat: NatKind, round_trip: Duration) -> Self {
        Self {
            host_nat,
            hub_round_trip: round_trip,
            direct_round_trip: round_trip,
            loss: 0.0,
            limits: HubLimits::default(),
        }
    }
}

pub(super) struct InternetPacket {
    pub source: SocketAddr,
    pub destination: SocketAddr,
    pub contents: Vec<u8>,
}

pub(super) struct Internet {
    pub plan: HubPlan,
    /// `None` while the hub is down.
    pub hub: Option<Hub>,
    pub host_nat: Nat,
    /// The token of the server's invite.
    pub token: InviteToken,
    /// Whether every packet between the server and a guest is lost.
    pub is_direct_blocked: bool,
    pub rng: Pcg64Mcg,
    /// The packets in flight, by their time of arrival and then in the order of their sending.
    in_flight: BTreeMap<(Duration, u64), InternetPacket>,
    sent_packets: u64,
}

impl Internet {
    pub fn new(plan: HubPlan, token: InviteToken, mut rng: Pcg64Mcg) -> Self {
        Self {
            plan,
            hub: Some(Hub::new(plan.limits, rng.random())),
            host_nat: Nat::new(plan.host_nat, 0),
            token,
            is_direct_blocked: false,
            rng,
            in_flight: BTreeMap::new(),
            sent_packets: 0,
        }
    }

    pub fn send(
        &mut self,
        now: Duration,
        source: SocketAddr,
        destination: SocketAddr,
        contents: Vec<u8>,
    ) {
        let is_direct = source != HUB_ADDRESS && destination != HUB_ADDRESS;
        if self.rng.random_bool(self.plan.loss) || (is_direct && self.is_direct_blocked) {
            return;
        }
        let round_trip =
            if is_direct { self.plan.direct_round_trip } else { self.plan.hub_round_trip };
        self.sent_packets += 1;
        let packet = InternetPacket { source, destination, contents };
        self.in_flight.insert((now + round_trip / 2, self.sent_packets), packet);
    }

    pub fn next_arrival(&self) -> Option<Duration> {
        self.in_flight.keys().next().map(|(arrival, _)| *arrival)
    }

    /// Returns the next packet that has reached the server or a guest. The hub handles its own.
    pub fn receive(&mut self, now: Duration) -> Option<InternetPacket> {
        while self.next_arrival()? <= now {
            let (_, packet) = self.in_flight.pop_first()?;
            if packet.destination != HUB_ADDRESS {
                return Some(packet);
            }
            let Some(hub) = &mut self.hub else { continue };
            let mut replies = Vec::new();
            hub.update(now);
            hub.receive(now, packet.source.into(), &packet.contents, |route, reply| {
                replies.push((route.remote, reply.to_vec()));
            });
            for (destination, reply) in replies {
                self.send(now, HUB_ADDRESS, destination, reply);
            }
        }
        None
    }
}
