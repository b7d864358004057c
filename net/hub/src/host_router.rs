//! A host's side of a hub: its registration, and the route to each guest who came by the hub.

mod registrant;
mod registration;
mod sessions;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use gloam_udp::{Addresses, Route, canonical, in_family_of};

use self::registrant::Registrant;
pub use self::registration::Registration;
pub use self::sessions::GuestOrigin;
use self::sessions::{Sessions, session_at, virtual_address};
use crate::address_proof::{CookieKey, MAX_PROOFS};
use crate::claim::HostKey;
use crate::invite_token::InviteToken;
use crate::message::Message;
use crate::relayed;
use crate::wire::Field;

/// Lies between a host's socket and its server.
///
/// The server sees each guest who came by the hub at a *virtual address*, which stays the same when
/// the guest moves between the relay and a direct path. All other packets pass through unchanged.
pub struct HostRouter {
    registrant: Registrant,
    sessions: Sessions,
    cookies: CookieKey,
    /// The address that the host's socket is bound to.
    local: SocketAddr,
    /// Scratch space for a relayed packet.
    buffer: Vec<u8>,
}

impl HostRouter {
    /// Returns a router that registers at its first update, and that no guest finds until it has a
    /// [token](Self::set_token) or a [status](Self::set_status).
    ///
    /// `instance` must differ between siblings that share `key`, and `seed` must be random.
    pub fn new(
        hub: Arc<dyn Addresses>,
        key: Box<dyn HostKey>,
        instance: u64,
        local: SocketAddr,
        seed: [u8; 32],
    ) -> Self {
        let cookies = CookieKey::new(seed);
        let nonce = u64::read(&mut &cookies.make(local, instance)[..]).unwrap_or_default();
        Self {
            registrant: Registrant::new(hub, key, instance, nonce),
            sessions: Sessions::default(),
            cookies,
            local,
            buffer: Vec::new(),
        }
    }

    /// Says whether the hub has accepted the host.
    pub fn registration(&self) -> Registration {
        self.registrant.registration
    }

    /// Sets the token by which guests find the host. Guests who are connected keep their routes.
    pub fn set_token(&mut self, token: InviteToken) {
        self.registrant.set_token(token);
    }

    /// Has the host listed with this status, from its next registration. A status of more than
    /// [`MAX_STATUS_BYTES`](crate::MAX_STATUS_BYTES) is ignored.
    pub fn set_status(&mut self, status: Option<Vec<u8>>) {
        self.registrant.set_status(status);
    }

    /// Tells the hub at the next update that the host is stopping. The relay stays open meanwhile.
    pub fn withdraw(&mut self) {
        self.registrant.withdraw();
    }

    /// Whether a packet from this address is from the hub.
    pub fn is_hub(&self, address: SocketAddr) -> bool {
        self.registrant.contact.is_hub(canonical(address))
    }

    /// Returns where a guest really is, if `address` is the virtual address of one.
    pub fn origin(&self, address: SocketAddr) -> Option<GuestOrigin> {
        self.sessions.origin(session_at(address)?)
    }

    /// Takes a packet from the socket. Returns what the server should receive, unless the packet was
    /// for the router, whose replies go to `send`.
    pub fn receive<'a>(
        &mut self,
        now: Duration,
        route: Route,
        packet: &'a [u8],
        send: &mut impl FnMut(Route, &[u8]),
    ) -> Option<(Route, &'a [u8])> {
        if self.is_hub(route.remote) {
            return self.receive_from_hub(now, route, packet, send);
        }
        if let Some(message) = Message::decode(packet) {
            self.answer_probe(now, route, message, send);
            return None;
        }
        match self.sessions.note_direct_packet(now, route) {
            Some(session) => Some((virtual_address(session).into(), packet)),
            // A real packet from a virtual address has a forged source.
            None => session_at(route.remote).is_none().then_some((route, packet)),
        }
    }

    /// Passes one of the server's packets to `send`, on its guest's route if it is for a guest.
    pub fn send(&mut self, route: Route, payload: &[u8], send: &mut impl FnMut(Route, &[u8])) {
        let Some(session) = session_at(route.remote) else {
            send(route, payload);
            return;
        };
        if let Some(direct) = self.sessions.direct_route(session) {
            send(direct, payload);
        } else if let Some(hub) = self.registrant.contact.chosen() {
            relayed::wrap(session, payload, &mut self.buffer);
            send(self.route_to(hub), &self.buffer);
        }
    }

    /// Registers again if that is due, and forgets the guests who have gone.
    pub fn update(&mut self, now: Duration, send: &mut impl FnMut(Route, &[u8])) {
        if self.next_wake() <= now {
            self.registrant.run_round(now);
            self.sessions.forget_idle(now);
            self.flush(send);
        }
    }

    /// Returns when [`update`](Self::update) next has work.
    pub fn next_wake(&self) -> Duration {
        self.registrant.next_round
    }

    fn route_to(&self, address: SocketAddr) -> Route {
        in_family_of(self.local, address).into()
    }

    fn flush(&mut self, send: &mut impl FnMut(Route, &[u8])) {
        while let Some((destination, packet)) = self.registrant.outbox.pop() {
            send(self.route_to(destination), &packet);
        }
    }

    fn receive_from_hub<'a>(
        &mut self,
        now: Duration,
        route: Route,
        packet: &'a [u8],
        send: &mut impl FnMut(Route, &[u8]),
    ) -> Option<(Route, &'a [u8])> {
        if let Some((session, payload)) = relayed::unwrap(packet) {
            if self.sessions.note_relayed_packet(now, session) {
                return Some((virtual_address(session).into(), payload));
            }
            // The introduction was lost, or this host has restarted. The hub will repeat it.
            let unknown = Message::Unknown { session }.encode();
            if unknown.len() <= packet.len() {
                send(route, &unknown);
            }
            return None;
        }
        match Message::decode(packet)? {
            Message::Introduce { nonce, session, addresses }
                if nonce == self.registrant.claim.nonce =>
            {
                self.sessions.introduce(now, session, addresses.first()?.ip());
                for &address in addresses.iter().take(MAX_PROOFS) {
                    send(self.route_to(address), &self.probe_reply(session, address, false));
                }
            }
            // The hub has restarted, or this host's address has changed.
            Message::Unknown { session } if self.sessions.contains(session) => {
                self.registrant.hurry();
            }
            message => {
                self.registrant.on_message(now, canonical(route.remote), message);
                self.flush(send);
            }
        }
        None
    }

    /// Answers only a guest whom the hub would also let through. The reply is the shorter packet.
    fn answer_probe(
        &mut self,
        now: Duration,
        route: Route,
        message: Message,
        send: &mut impl FnMut(Route, &[u8]),
    ) {
        let Message::Probe { session, key, token, cookie } = message else { return };
        let is_welcome = self.sessions.contains(session) || self.registrant.claim.admits(token);
        if key != self.registrant.fingerprint || !is_welcome {
            return;
        }
        let address = canonical(route.remote);
        let is_open = self.cookies.accepts(address, session, &cookie)
            && self.sessions.open_direct_path(now, session, route.remote);
        send(route, &self.probe_reply(session, address, is_open));
    }

    fn probe_reply(&self, session: u64, address: SocketAddr, is_open: bool) -> Vec<u8> {
        let instance = self.registrant.claim.instance;
        let cookie = self.cookies.make(address, session);
        Message::ProbeReply { session, instance, cookie, is_open }.encode()
    }
}
