//! The hub, as a state machine that takes and gives UDP packets. It does no I/O.

mod allowance;
mod block_list;
mod bucket_counts;
mod directory;
mod hub_limits;
mod hub_stats;
mod relay;
mod request_limiter;

use std::net::SocketAddr;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_udp::{Route, canonical};

pub use self::block_list::BlockList;
use self::directory::{Directory, HostId};
pub use self::hub_limits::HubLimits;
pub use self::hub_stats::HubStats;
use self::relay::{Forwarding, Relay};
use self::request_limiter::{Cost, RequestLimiter};
use crate::address_proof::{AddressProof, CookieKey, MAX_PROOFS};
use crate::claim::{Claim, MAX_STATUS_BYTES};
use crate::hub_refusal::HubRefusal;
use crate::message::Message;
use crate::relayed::{self, MAX_RELAYED_BYTES};

/// A cookie is valid in the period in which it was made, and in the next.
const COOKIE_PERIOD_S: u64 = 60;
/// How often silent hosts and guests are forgotten.
const SWEEP_INTERVAL: Duration = Duration::from_secs(1);

/// A request whose sender has proved its address.
struct Sender {
    route: Route,
    /// The proved addresses, beginning with the one that the request came from.
    addresses: Vec<SocketAddr>,
}

/// Lists hosts, introduces guests to them, and relays between the two.
///
/// An address that has not been proved is sent no more than it sent, and nothing is stored for it.
/// A hub keeps nothing across a restart, since hosts and guests then ask again by themselves.
pub struct Hub {
    limits: HubLimits,
    blocked: BlockList,
    cookies: CookieKey,
    directory: Directory,
    relay: Relay,
    requests: RequestLimiter,
    stats: HubStats,
    next_sweep: Duration,
}

impl Hub {
    /// Returns an empty hub. `secret` must be random, since it is the key of the hub's cookies.
    pub fn new(limits: HubLimits, secret: [u8; 32]) -> Self {
        Self {
            limits,
            blocked: BlockList::default(),
            cookies: CookieKey::new(secret),
            directory: Directory::default(),
            relay: Relay::default(),
            requests: RequestLimiter::default(),
            stats: HubStats::default(),
            next_sweep: Duration::ZERO,
        }
    }

    /// Replaces the block list, and drops the hosts and the guests whom it covers.
    pub fn set_blocked(&mut self, now: Duration, blocked: BlockList) {
        self.blocked = blocked;
        self.sweep(now);
    }

    /// Returns the hub's counters.
    pub fn stats(&self) -> HubStats {
        HubStats {
            hosts: self.directory.hosts(),
            listed_hosts: self.directory.listed_hosts(),
            guests: self.relay.guests(),
            ..self.stats
        }
    }

    /// Handles one packet, and passes the packets that it causes to `send`.
    pub fn receive(
        &mut self,
        now: Duration,
        route: Route,
        packet: &[u8],
        mut send: impl FnMut(Route, &[u8]),
    ) {
        self.stats.received_bytes += packet.len() as u64;
        let mut sent_bytes = 0;
        let mut send = |route: Route, packet: &[u8]| {
            sent_bytes += packet.len() as u64;
            send(route, packet);
        };
        let reply_to_unproved = match relayed::unwrap(packet) {
            Some((session, _)) if packet.len() <= MAX_RELAYED_BYTES => {
                self.forward(now, route, session, packet, &mut send)
            }
            _ => self.handle_message(now, route, packet, &mut send),
        };
        if let Some(reply) = reply_to_unproved.as_ref().map(Message::encode)
            && reply.len() <= packet.len()
        {
            send(route, &reply);
        }
        self.stats.sent_bytes += sent_bytes;
    }

    /// Forgets the hosts and the guests who have fallen silent. Call it about once a second.
    pub fn update(&mut self, now: Duration) {
        if now >= self.next_sweep {
            self.sweep(now);
        }
    }

    fn sweep(&mut self, now: Duration) {
        self.next_sweep = now + SWEEP_INTERVAL;
        self.directory.sweep(now, &self.blocked);
        self.relay.sweep(now, &self.directory, &self.blocked);
        self.requests.sweep(now);
    }

    /// Returns the reply, if the packet cannot be forwarded for its sender.
    fn forward(
        &mut self,
        now: Duration,
        route: Route,
        session: u64,
        packet: &[u8],
        send: &mut impl FnMut(Route, &[u8]),
    ) -> Option<Message> {
        match self.relay.forward(now, route.remote, session, packet.len(), &self.limits) {
            Forwarding::To(destination) => {
                self.stats.relayed_packets += 1;
                self.stats.relayed_bytes += packet.len() as u64;
                send(destination, packet);
            }
            Forwarding::OverQuota => self.stats.over_quota += 1,
            Forwarding::Unknown => {
                self.stats.unknown_sessions += 1;
                return Some(Message::Unknown { session });
            }
        }
        None
    }

    /// Returns the reply, if the sender needs a new proof of its address.
    fn handle_message(
        &mut self,
        now: Duration,
        route: Route,
        packet: &[u8],
        send: &mut impl FnMut(Route, &[u8]),
    ) -> Option<Message> {
        let message = Message::decode(packet);
        let (nonce, proofs) = match &message {
            Some(Message::Hello { nonce, .. }) => (*nonce, &[][..]),
            Some(Message::Register { claim, .. }) => (claim.nonce, &claim.proofs[..]),
            Some(Message::Join { session, proofs, .. }) => (*session, &proofs[..]),
            Some(Message::List { nonce, proofs, .. }) => (*nonce, &proofs[..]),
            Some(Message::Unknown { session }) => {
                if self.relay.host_route(*session).is_some_and(|host| host.remote == route.remote) {
                    self.introduce(*session, send);
                }
                return None;
            }
            _ => {
                self.stats.junk += 1;
                return None;
            }
        };
        let Some(sender) = self.check_proofs(now, route, proofs) else {
            return Some(Message::Challenge { nonce, proof: self.proof_for(now, route) });
        };
        // A host gets its next proof early, since it will not stay for one when it withdraws.
        let renewal = match &message {
            Some(Message::Register { .. }) => Some(self.proof_for(now, route)),
            _ => None,
        };
        let renewal = renewal.filter(|proof| proof.cookie != proofs[0].cookie);
        let message = message?;
        if !self.requests.allows(now, route.remote.ip(), self.cost_of(route, &message)) {
            self.stats.over_request_rate += 1;
            return None;
        }
        match self.answer(now, sender, message, send) {
            Ok(Some(answer)) => send(route, &answer.encode()),
            Ok(None) => self.stats.junk += 1,
            Err(refusal) => {
                self.stats.refusals[refusal as usize] += 1;
                send(route, &Message::Refused { nonce, refusal }.encode());
            }
        }
        renewal.map(|proof| Message::Challenge { nonce, proof })
    }

    fn proof_for(&self, now: Duration, route: Route) -> AddressProof {
        let address = canonical(route.remote);
        AddressProof {
            address,
            cookie: self.cookies.make(address, now.as_secs() / COOKIE_PERIOD_S),
        }
    }

    fn check_proofs(&self, now: Duration, route: Route, proofs: &[AddressProof]) -> Option<Sender> {
        let period = now.as_secs() / COOKIE_PERIOD_S;
        let is_valid = |proof: &&AddressProof| {
            let accepts = |period| self.cookies.accepts(proof.address, period, &proof.cookie);
            accepts(period) || accepts(period.wrapping_sub(1))
        };
        let valid = proofs.iter().take(MAX_PROOFS).filter(is_valid);
        let addresses = Vec::from_iter(valid.map(|proof| proof.address));
        // The wire has no field for the zone of a link-local address.
        let source = SocketAddr::new(route.remote.ip().to_canonical(), route.remote.port());
        (addresses.first() == Some(&source)).then_some(Sender { route, addresses })
    }

    fn cost_of(&self, route: Route, message: &Message) -> Cost {
        let Message::Register { claim, .. } = message else { return Cost::Lookup };
        match self.directory.get(HostId::of(claim)) {
            Some(host) if host.route.remote == route.remote => Cost::Refresh,
            _ => Cost::Registration,
        }
    }

    /// Returns the answer to a request, or `None` if the request is malformed.
    fn answer(
        &mut self,
        now: Duration,
        sender: Sender,
        request: Message,
        send: &mut impl FnMut(Route, &[u8]),
    ) -> Result<Option<Message>, HubRefusal> {
        if self.blocked.has_any_of(&sender.addresses) {
            return Err(HubRefusal::Blocked);
        }
        match request {
            Message::Register { claim, signature, round_trip_ms }
                if claim.status.as_ref().is_none_or(|status| status.len() <= MAX_STATUS_BYTES) =>
            {
                let nonce = claim.nonce;
                self.register(now, sender, claim, &signature, round_trip_ms)?;
                Ok(Some(Message::Registered { nonce }))
            }
            Message::Join { session, key, token, instance, .. } => {
                let found = self.directory.find(key, token, instance);
                let (id, host) = found
                    .or_else(|| self.present_host(session, key))
                    .ok_or(HubRefusal::NotFound)?;
                let addresses = host.addresses.clone();
                let Sender { route, addresses: guest_addresses } = sender;
                let ends = relay::Ends { host_id: id, host: host.route, guest: route };
                self.relay.open(now, session, ends, guest_addresses, &self.limits)?;
                self.introduce(session, send);
                Ok(Some(Message::Joined { session, instance: id.instance, addresses }))
            }
            Message::List { nonce, first, last, .. } if first <= last => {
                Ok(Some(self.directory.page(nonce, first, last)))
            }
            _ => Ok(None),
        }
    }

    /// Returns the host of a session that is open, unless it has withdrawn. So a new invite does not
    /// cost a relayed guest their seat if they have to reconnect.
    fn present_host(&self, session: u64, key: Identity) -> Option<(HostId, &directory::Entry)> {
        let (id, _) = self.relay.introduction(session).filter(|(id, _)| id.key == key)?;
        Some((id, self.directory.get(id).filter(|host| host.claim.token.is_some())?))
    }

    fn register(
        &mut self,
        now: Duration,
        sender: Sender,
        claim: Claim,
        signature: &[u8],
        round_trip_ms: u16,
    ) -> Result<(), HubRefusal> {
        let id = HostId::of(&claim);
        if self.blocked.has_key(id.key) {
            return Err(HubRefusal::Blocked);
        }
        // A claim holds its sender's address, so a repeated one needs no second verification.
        let is_repeated = self.directory.get(id).is_some_and(|host| host.claim == claim);
        if !is_repeated && !claim.is_signed_by_its_key(signature) {
            return Err(HubRefusal::BadSignature);
        }
        let Sender { route, addresses } = sender;
        let host = directory::Entry { route, addresses, claim, round_trip_ms, heard_at: now };
        self.directory.insert(id, host, &self.limits)?;
        self.relay.set_host_route(id, route);
        Ok(())
    }

    /// Tells a host where the guest with this session is.
    fn introduce(&self, session: u64, send: &mut impl FnMut(Route, &[u8])) {
        if let Some((id, addresses)) = self.relay.introduction(session)
            && let Some(host) = self.directory.get(id)
        {
            let nonce = host.claim.nonce;
            send(host.route, &Message::Introduce { nonce, session, addresses }.encode());
        }
    }
}
