//! Puts a [`GuestRouter`] between a client and its socket, if the client dials by a hub.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

use gloam_hub::{GuestRouter, RouteProblem};
use gloam_netcode::transport::{ClientApp, CloseKind, RouteKind};

use super::attempt::Attempt;
use super::{ClientEnd, Phase};
use crate::timers::earliest;
use crate::transport_config::IDLE_TIMEOUT;

/// The address that quinn takes the server to have on every route. Nothing is sent there.
const NOMINAL_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::BROADCAST), 1);
/// A hub's refusal ends a dial after this long. Until then a direct path may open, or a host whose
/// hub has restarted may register again.
const REFUSAL_PATIENCE: Duration = Duration::from_secs(5);

impl<A: ClientApp> ClientEnd<A> {
    /// Takes a packet from the socket. An update handles it once it has crossed the emulated link.
    pub fn receive_from(&mut self, now: Duration, sender: SocketAddr, packet: &[u8]) {
        let payload = match &mut self.router {
            Some(router) => router.receive(now, sender, packet),
            None => Some(packet),
        };
        if let Some(payload) = payload {
            self.receive(now, payload);
        }
    }

    /// Returns the next packet that is due to be sent, with its destination.
    pub fn transmit_to(&mut self, now: Duration) -> Option<(SocketAddr, Vec<u8>)> {
        if let Some(own_packet) = self.router.as_mut().and_then(|router| router.poll_transmit()) {
            return Some(own_packet);
        }
        while let Some(packet) = self.transmit(now) {
            let routed = match &self.router {
                Some(router) => router.route(packet),
                None => self.remote().map(|remote| (remote, packet)),
            };
            if routed.is_some() {
                return routed;
            }
        }
        None
    }

    /// Whether the client dials by a hub, and so exchanges packets with several addresses.
    pub(crate) fn is_by_hub(&self) -> bool {
        self.router.is_some()
    }

    pub(super) fn route_kind(&self) -> RouteKind {
        self.router.as_ref().and_then(|router| router.kind()).unwrap_or_default()
    }

    /// Begins a dial that has a hub. A redial keeps the router's session and socket.
    pub(super) fn start_routing(&mut self, starts_at: Duration) {
        self.drop_attempt();
        let Some(dial) = &self.current_dial else { return };
        let Some(hub) = &dial.hub else { return };
        if let Some(router) = &mut self.router {
            router.restart();
        } else {
            let seed = dial.seed.unwrap_or_else(rand::random);
            let session = u64::from_le_bytes(std::array::from_fn(|index| seed[index]));
            let router = GuestRouter::new(hub.target.clone(), dial.addresses.clone(), session);
            self.router = Some(Box::new(router));
            self.socket_count += 1;
        }
        self.untried.clear();
        self.phase = Phase::Routing;
        self.dial_starts_at = starts_at;
    }

    /// Runs the router. Begins the attempt once a route is open, or ends a dial that finds none.
    pub(super) fn update_router(&mut self, now: Duration) {
        let is_active = !self.has_ended() && now >= self.dial_starts_at;
        let Some(router) = self.router.as_mut().filter(|_| is_active) else { return };
        router.update(now);
        let Some(dial) = self.current_dial.as_ref().filter(|_| self.phase == Phase::Routing) else {
            return;
        };
        if router.kind().is_some() {
            self.attempt = Attempt::new(self.epoch, now, dial, NOMINAL_ADDRESS);
            self.phase = Phase::Dialling;
            return;
        }
        let problem = router.problem(now).unwrap_or(RouteProblem::HubSilent);
        let patience = match problem {
            RouteProblem::HubSilent => IDLE_TIMEOUT,
            RouteProblem::Refused(_) => REFUSAL_PATIENCE,
        };
        if let Some(hub) = dial.hub.as_ref().filter(|_| now >= self.dial_starts_at + patience) {
            self.fail(now, &hub.explain(problem), CloseKind::Lost);
        }
    }

    /// A router that has no route wakes twice a second, which is how a dial notices its deadline.
    pub(super) fn next_router_wake(&self) -> Option<Duration> {
        let router = self.router.as_ref().filter(|_| !self.has_ended())?;
        let has_first_route = self.phase == Phase::Routing && router.kind().is_some();
        let wake = earliest([router.next_wake(), has_first_route.then_some(Duration::ZERO)])?;
        Some(wake.max(self.dial_starts_at))
    }

    /// Explains a lost connection by the hub, if the hub is what has failed.
    pub(super) fn explain_hub_problem(&self, now: Duration) -> Option<String> {
        let router = self.router.as_ref().filter(|_| self.route_kind() == RouteKind::Relayed)?;
        let hub = self.current_dial.as_ref()?.hub.as_ref()?;
        Some(hub.explain(router.problem(now)?))
    }
}
