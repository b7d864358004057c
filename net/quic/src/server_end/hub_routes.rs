//! Puts a [`HostRouter`] between a server and its socket, if the server uses a hub.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use gloam_hub::{GuestOrigin, HostRouter, InviteToken, Registration, relayed_payload};
use gloam_netcode::transport::ServerApp;
use gloam_udp::{Addresses, Route};

use super::ServerEnd;

impl<A: ServerApp> ServerEnd<A> {
    /// Has the server register at a hub from the next update on, and stay registered. Guests find it
    /// there by an [invite's token](Self::set_invite_token), or by its game's listing.
    ///
    /// `local` is the address that the server's socket is bound to, and `seed` must be random.
    pub fn register(&mut self, hub: Arc<dyn Addresses>, local: SocketAddr, seed: [u8; 32]) {
        let secret = self.credentials.derive_secret("hub instance");
        let instance = u64::from_le_bytes(std::array::from_fn(|index| secret[index]));
        let key = Box::new(self.credentials.clone());
        self.router = Some(Box::new(HostRouter::new(hub, key, instance, local, seed)));
    }

    /// Replaces the token by which invited guests find the server at its hub, if it has one.
    pub fn set_invite_token(&mut self, token: InviteToken) {
        if let Some(router) = &mut self.router {
            router.set_token(token);
        }
    }

    /// Says whether the hub has accepted the server, or returns `None` if the server uses no hub.
    pub fn registration(&self) -> Option<Registration> {
        self.router.as_deref().map(HostRouter::registration)
    }

    /// Whether a packet has a long header, which only handshakes use (RFC 9000, section 17.2).
    pub(crate) fn is_handshake(&self, route: Route, packet: &[u8]) -> bool {
        let payload = match &self.router {
            Some(router) if router.is_hub(route.remote) => relayed_payload(packet),
            _ => Some(packet),
        };
        payload.and_then(<[u8]>::first).is_some_and(|first| first & 0x80 != 0)
    }

    /// Returns the address that bans and limits should see for the client at `remote`.
    pub(super) fn true_address(&self, remote: SocketAddr) -> IpAddr {
        origin_of(&self.router, remote).map_or(remote.ip().to_canonical(), |guest| guest.address)
    }

    pub(super) fn update_router(&mut self, now: Duration, send: &mut impl FnMut(Route, &[u8])) {
        if let Some(router) = &mut self.router
            && router.next_wake() <= now
        {
            router.set_status(self.app.listing(self.admission.limits.connections));
            router.update(now, send);
        }
    }
}

/// Returns where the client at `remote` really is, if it came by the hub.
#[inline]
pub(super) fn origin_of(
    router: &Option<Box<HostRouter>>,
    remote: SocketAddr,
) -> Option<GuestOrigin> {
    router.as_ref()?.origin(remote)
}

/// Passes a packet to `send`, through the router if there is one.
#[inline]
pub(super) fn send(
    router: &mut Option<Box<HostRouter>>,
    route: Route,
    packet: &[u8],
    send: &mut impl FnMut(Route, &[u8]),
) {
    match router {
        None => send(route, packet),
        Some(router) => router.send(route, packet, send),
    }
}
