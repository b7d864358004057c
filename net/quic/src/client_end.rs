//! The client's end of a connection: dialling, redialling and the emulated link. It does no I/O.

mod attempt;
mod dial;
mod dns_resolver;
mod hub_dial;
mod hub_routes;
mod link_stats;

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use gloam_hub::GuestRouter;
use gloam_link::{Link, LinkSpec};
use gloam_netcode::transport::{ClientAction, ClientApp, ClientEvent, CloseKind};

use self::attempt::{Attempt, explain_unreachable};
pub use self::dial::Dial;
pub use self::dns_resolver::DnsResolver;
pub use self::hub_dial::HubDial;
pub use self::link_stats::LinkStats;
use crate::channel::{Channel, Received};
use crate::close_cause::LocalFault;
use crate::timers::earliest;
use crate::transport_config::IDLE_TIMEOUT;

/// How long one of a server's addresses may stay silent before the client tries the next.
pub const ADDRESS_TIMEOUT: Duration = Duration::from_millis(1500);
/// The least time between two dials, so that a game which redials at each failure does not spin.
const MIN_DIAL_INTERVAL: Duration = Duration::from_millis(500);
const LOOKUP_POLL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Waiting for a call of [`ClientEnd::connect`].
    AwaitingDial,
    /// Resolving a host name. Polls the lookup again at this time.
    Resolving {
        poll_at: Duration,
    },
    /// Waiting for the [`GuestRouter`] to open its first route.
    Routing,
    /// Trying the server's addresses, one after another.
    Dialling,
    Connected,
    /// The connection or the dial is over. The game may still redial.
    Ended,
    /// [`ClientEnd::close`] was called, so the client never dials again.
    Closed,
}

/// Connects a [`ClientApp`] to a server, as a state machine that takes and gives UDP packets.
///
/// A driver passes each arriving packet to [`receive_from`](Self::receive_from), calls
/// [`update`](Self::update), and sends what [`transmit_to`](Self::transmit_to) returns. It repeats that
/// when a packet arrives, and at [`next_wake`](Self::next_wake). Packets pass through an emulated
/// [`Link`] in both directions.
///
/// A *dial* tries each of a server's addresses in turn, and each try is an *attempt*. A dial
/// with a hub makes one attempt, whose packets take whichever route its router has found.
pub struct ClientEnd<A> {
    /// The game's client.
    pub app: A,
    link: Link,
    /// The `Instant` that stands for time zero, real or virtual, because quinn counts in `Instant`s.
    epoch: Instant,
    phase: Phase,
    /// The dial that was given to [`Self::connect`]. A plain redial returns to it.
    original_dial: Option<Dial>,
    /// The original dial, or the dial to the server at `redirect`.
    current_dial: Option<Dial>,
    /// The address from the game's last `DialElsewhere`, until a plain redial.
    redirect: Option<String>,
    dial_starts_at: Duration,
    /// The addresses that this dial has yet to try.
    untried: VecDeque<SocketAddr>,
    /// The address that the next dial tries first: the last that worked, or else the next in turn.
    preferred_address: Option<SocketAddr>,
    attempt: Option<Attempt>,
    /// Set while the current dial has a hub.
    router: Option<Box<GuestRouter>>,
    socket_count: u64,
    /// The packets that were lost in earlier attempts.
    earlier_lost_packets: u64,
    /// Whether something has happened that needs an update at once, such as a failure to which the
    /// game may respond.
    is_update_due: bool,
    /// Scratch space into which quinn writes packets.
    buffer: Vec<u8>,
}

impl<A: ClientApp> ClientEnd<A> {
    /// Returns a client that sends nothing until [`connect`](Self::connect) is called.
    pub fn new(app: A, link: Link) -> Self {
        Self {
            app,
            link,
            epoch: Instant::now(),
            phase: Phase::AwaitingDial,
            original_dial: None,
            current_dial: None,
            redirect: None,
            dial_starts_at: Duration::ZERO,
            untried: VecDeque::new(),
            preferred_address: None,
            attempt: None,
            router: None,
            socket_count: 0,
            earlier_lost_packets: 0,
            is_update_due: false,
            buffer: Vec::new(),
        }
    }

    /// Starts to connect. The first packet is ready after the next update.
    pub fn connect(&mut self, now: Duration, dial: Dial) {
        self.original_dial = Some(dial.clone());
        self.current_dial = Some(dial);
        self.start_dial(now, now);
    }

    /// Whether the client is waiting for a call of [`connect`](Self::connect).
    pub(crate) fn needs_dial(&self) -> bool {
        self.phase == Phase::AwaitingDial
    }

    /// Returns the address with which the driver should exchange packets now.
    pub fn remote(&self) -> Option<SocketAddr> {
        self.attempt.as_ref().map(|attempt| attempt.remote)
    }

    /// Returns how many sockets the client has needed, which is one for each attempt or router. The
    /// driver opens a new socket whenever this changes.
    pub(crate) fn socket_count(&self) -> u64 {
        self.socket_count
    }

    /// Reports that the operating system cannot reach [`remote`](Self::remote), so that the client
    /// tries its next address.
    ///
    /// Anyone can forge the ICMP message behind such a report. So it is ignored unless the attempt
    /// has sent a packet and the server has not answered yet.
    pub fn report_unreachable(&mut self, now: Duration, cause: &str) {
        if self.phase == Phase::Dialling
            && self.router.is_none()
            && let Some(attempt) = &self.attempt
            && attempt.has_sent()
            && !attempt.was_answered()
        {
            self.try_next_address(now, cause);
        }
    }

    /// Reports that packets leave from another local address from now on.
    pub(crate) fn report_new_local_address(&mut self) {
        if let Some(attempt) = &mut self.attempt
            && attempt.channel.is_open()
        {
            attempt.channel.connection.local_address_changed();
            self.is_update_due = true;
        }
    }

    /// Tells the game that the connection or the dial is over, unless it knows already.
    pub(crate) fn fail(&mut self, now: Duration, reason: &str, kind: CloseKind) {
        if !self.has_ended() {
            self.phase = Phase::Ended;
            self.is_update_due = true;
            self.app.handle(now, ClientEvent::Closed { reason, kind });
        }
    }

    /// Closes the connection at the next update, and never dials again. The server is told `reason`,
    /// and that the close is [temporary](CloseKind::Temporary) if the player `may_return`.
    pub fn close(&mut self, reason: &str, may_return: bool) {
        self.phase = Phase::Closed;
        if let Some(channel) = self.channel_mut() {
            channel.close(reason.to_owned(), may_return);
        }
    }

    /// Like [`close`](Self::close), for a program that is about to exit. The closing packet skips
    /// the emulated delay and loss, because the program will not stay to repeat it.
    pub(crate) fn close_for_exit(&mut self, reason: &str, may_return: bool) {
        self.close(reason, may_return);
        self.set_link(LinkSpec::PERFECT);
    }

    /// Whether the handshake has finished and the connection has not ended.
    pub fn is_connected(&self) -> bool {
        self.phase == Phase::Connected
    }

    /// Whether there is neither a connection nor a dial in progress.
    pub fn has_ended(&self) -> bool {
        matches!(self.phase, Phase::Ended | Phase::Closed)
    }

    /// Whether the connection has ended and its last packet has left the emulated link.
    pub fn is_finished(&self) -> bool {
        self.has_ended() && self.link.up.next_arrival().is_none()
    }

    /// Returns the conditions of the emulated link.
    pub fn link(&self) -> LinkSpec {
        self.link.spec()
    }

    /// Changes the conditions of the emulated link.
    pub fn set_link(&mut self, spec: LinkSpec) {
        self.link.set_spec(spec);
    }

    /// Returns the client's traffic counters.
    pub fn stats(&self) -> LinkStats {
        let path = self.attempt.as_ref().map(|attempt| attempt.channel.connection.stats().path);
        LinkStats {
            up: self.link.up.stats(),
            down: self.link.down.stats(),
            rtt: path.map_or(Duration::ZERO, |path| path.rtt),
            lost_packets: self.earlier_lost_packets + path.map_or(0, |path| path.lost_packets),
        }
    }

    /// Puts a QUIC packet from the server on the emulated link. An update handles it once it is due.
    pub fn receive(&mut self, now: Duration, packet: &[u8]) {
        self.link.down.send(now, packet);
    }

    /// Returns the next QUIC packet that has crossed the emulated link and is due to be sent.
    pub fn transmit(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.link.up.receive(now)
    }

    /// Returns when [`transmit`](Self::transmit) next has a packet.
    pub(crate) fn next_transmit(&self) -> Option<Duration> {
        self.link.up.next_arrival()
    }

    /// Returns when the next received packet will have crossed the emulated link.
    pub(crate) fn next_delivery(&self) -> Option<Duration> {
        self.link.down.next_arrival()
    }

    /// Handles the packets and timers that are due, updates the game, and carries out its actions.
    /// Call [`transmit`](Self::transmit) afterwards.
    pub fn update(&mut self, now: Duration) {
        self.handle_packets(now);
        self.update_router(now);
        self.handle_timers(now);
        self.is_update_due = false;
        let route = self.route_kind();
        if let Some(attempt) = &self.attempt
            && attempt.channel.is_open()
        {
            self.app.handle(now, ClientEvent::Path(attempt.channel.path(route)));
        }
        self.app.update(now);
        // Until there is a dial, the game's actions stay in its queue.
        while self.phase != Phase::AwaitingDial
            && let Some(action) = self.app.poll()
        {
            self.apply(now, action);
        }
        self.flush(now);
    }

    /// Returns when [`update`](Self::update) next has work, if no packet arrives first.
    pub fn next_wake(&self) -> Option<Duration> {
        if self.is_update_due {
            return Some(Duration::ZERO);
        }
        earliest([
            self.attempt.as_ref().and_then(|attempt| attempt.next_timeout),
            self.address_deadline(),
            self.next_lookup_poll(),
            self.next_router_wake(),
            self.link.next_arrival(),
            self.app.next_wake(),
        ])
    }

    fn channel_mut(&mut self) -> Option<&mut Channel> {
        self.attempt.as_mut().map(|attempt| &mut attempt.channel)
    }

    fn handle_packets(&mut self, now: Duration) {
        while let Some(packet) = self.link.down.receive(now) {
            if let Some(attempt) = &mut self.attempt
                && attempt.starts_at <= now
            {
                attempt.receive(self.epoch + now, &packet, &mut self.buffer);
                self.deliver_events(now);
            }
        }
    }

    fn handle_timers(&mut self, now: Duration) {
        if self.next_lookup_poll().is_some_and(|poll_at| poll_at <= now) {
            self.start_dial(now, now);
        }
        if self.address_deadline().is_some_and(|deadline| deadline <= now) {
            // The silent address is tried again after the others.
            self.untried.extend(self.remote());
            self.try_next_address(now, "there was no answer");
        }
        if let Some(attempt) = &mut self.attempt
            && attempt.next_timeout.is_some_and(|timeout| timeout <= now)
        {
            attempt.channel.handle_timeout(self.epoch + now);
            self.deliver_events(now);
        }
    }

    fn next_lookup_poll(&self) -> Option<Duration> {
        match self.phase {
            Phase::Resolving { poll_at } => Some(poll_at),
            _ => None,
        }
    }

    /// Returns when to give up on the current address, if it is silent and there is another.
    fn address_deadline(&self) -> Option<Duration> {
        let attempt = self.attempt.as_ref()?;
        let may_move_on =
            self.phase == Phase::Dialling && !self.untried.is_empty() && !attempt.was_answered();
        may_move_on.then_some(attempt.starts_at + ADDRESS_TIMEOUT)
    }

    /// Whether a dial has been set up whose first packet is still to be sent.
    fn is_about_to_dial(&self) -> bool {
        let has_sent = self.attempt.as_ref().is_some_and(Attempt::has_sent);
        matches!(self.phase, Phase::Routing | Phase::Dialling) && !has_sent
    }

    /// Sets up a dial whose first packet is sent at `starts_at`.
    fn start_dial(&mut self, now: Duration, starts_at: Duration) {
        if self.phase == Phase::Closed {
            return;
        }
        let Some(dial) = &self.current_dial else {
            self.phase = Phase::AwaitingDial;
            return;
        };
        if dial.hub.is_some() {
            self.start_routing(starts_at);
            return;
        }
        self.router = None;
        if dial.addresses.is_pending() {
            self.phase = Phase::Resolving { poll_at: now + LOOKUP_POLL_INTERVAL };
            self.attempt = None;
            return;
        }
        self.untried = dial.addresses.current().into();
        let is_preferred = |address: &SocketAddr| Some(*address) == self.preferred_address;
        if let Some(index) = self.untried.iter().position(is_preferred) {
            self.untried.rotate_left(index);
        }
        self.phase = Phase::Dialling;
        self.dial_starts_at = starts_at;
        self.try_next_address(now, "it has no address");
    }

    /// Begins an attempt on the next address. If no address or no time is left, the dial fails and
    /// the player is told `last_failure`.
    fn try_next_address(&mut self, now: Duration, last_failure: &str) {
        self.drop_attempt();
        let Some(dial) = &self.current_dial else { return };
        while now < self.dial_starts_at + IDLE_TIMEOUT
            && let Some(remote) = self.untried.pop_front()
        {
            self.attempt = Attempt::new(self.epoch, now.max(self.dial_starts_at), dial, remote);
            if self.attempt.is_some() {
                self.preferred_address = self.untried.front().copied();
                self.socket_count += 1;
                return;
            }
        }
        let reason = explain_unreachable(dial.trust.server(), last_failure);
        self.fail(now, &reason, CloseKind::Lost);
    }

    fn drop_attempt(&mut self) {
        if let Some(previous) = self.attempt.take() {
            self.earlier_lost_packets += previous.channel.lost_packets();
        }
    }

    /// Tells the game of a finished handshake, and gives it the messages and datagrams that came.
    fn deliver_events(&mut self, now: Duration) {
        let route = self.route_kind();
        let Some(attempt) = &mut self.attempt else { return };
        let Some(dial) = &self.current_dial else { return };
        if let Some(fingerprint) = attempt.channel.poll_handshake() {
            let confirmation = match attempt.verifier.verdict() {
                Some(Ok(proof)) => dial.trust.confirm(proof),
                Some(Err(refusal)) => Err(refusal),
                None => Err("the server showed no certificate".to_owned()),
            };
            if let Err(refusal) = confirmation {
                attempt.channel.fail(LocalFault::Other("the certificate was refused".to_owned()));
                self.fail(now, &refusal, CloseKind::Final);
                return;
            }
            self.preferred_address = Some(attempt.remote);
            self.phase = Phase::Connected;
            self.app.handle(now, ClientEvent::Path(attempt.channel.path(route)));
            self.app.handle(now, ClientEvent::Connected(fingerprint.0));
        }
        if attempt.channel.is_open() {
            self.app.handle(now, ClientEvent::Path(attempt.channel.path(route)));
        }
        attempt.channel.deliver(|received| match received {
            Received::Message(bytes) => self.app.handle(now, ClientEvent::Message(bytes)),
            Received::Datagram(bytes) => self.app.handle(now, ClientEvent::Datagram(bytes)),
        });
    }

    fn apply(&mut self, now: Duration, action: ClientAction) {
        match action {
            ClientAction::Message(bytes) => {
                if let Some(channel) = self.channel_mut() {
                    channel.send_message(&bytes);
                }
            }
            ClientAction::Datagram(bytes) => {
                if let Some(channel) = self.channel_mut() {
                    channel.send_datagram(bytes.into());
                }
            }
            ClientAction::Close { reason, may_return } => {
                if self.phase != Phase::Closed {
                    self.phase = Phase::Ended;
                }
                if let Some(channel) = self.channel_mut() {
                    channel.close(reason, may_return);
                }
            }
            ClientAction::Redial => self.redial(now, None),
            ClientAction::DialElsewhere(address) => self.redial(now, Some(address)),
        }
    }

    /// Drops the connection, and dials the server at `redirect`, or else the original server.
    fn redial(&mut self, now: Duration, redirect: Option<String>) {
        if redirect != self.redirect
            && let Some(original) = &self.original_dial
        {
            let dial = match &redirect {
                Some(address) => original.redirected_to(address),
                None => Some(original.clone()),
            };
            if dial.is_none() {
                let reason = "the server sent you on to an address that cannot be read";
                self.fail(now, reason, CloseKind::Final);
                return;
            }
            self.current_dial = dial;
            self.redirect = redirect;
        } else if self.is_about_to_dial() {
            return;
        }
        if let Some(dial) = &self.current_dial {
            dial.addresses.refresh();
        }
        self.start_dial(now, now.max(self.dial_starts_at + MIN_DIAL_INTERVAL));
    }

    /// Puts the connection's packets on the emulated link, and tells the game if it has ended.
    fn flush(&mut self, now: Duration) {
        let Some(attempt) = &mut self.attempt else { return };
        let Some(dial) = &self.current_dial else { return };
        if now < attempt.starts_at {
            return;
        }
        let Attempt { channel, endpoint, .. } = attempt;
        channel.flush(self.epoch + now, endpoint, &mut self.buffer, |_, packet| {
            self.link.up.send(now, packet);
        });
        attempt.next_timeout = channel.next_timeout().map(|timeout| timeout - self.epoch);

        let Some(close_cause) = channel.take_close_cause() else { return };
        let refused_certificate = matches!(attempt.verifier.verdict(), Some(Err(_)));
        let kind = if refused_certificate { CloseKind::Final } else { close_cause.kind() };
        let was_established =
            self.phase == Phase::Connected && !attempt.was_reset_in_handshake(&close_cause);
        let reason = if was_established {
            close_cause.describe("the server")
        } else {
            attempt.explain_failure(&close_cause, dial)
        };
        let hub_problem = self.explain_hub_problem(now).filter(|_| kind == CloseKind::Lost);
        self.fail(now, &hub_problem.unwrap_or(reason), kind);
    }
}
