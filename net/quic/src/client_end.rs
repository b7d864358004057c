//! The client's end of a connection, above the link model, with no I/O.

mod addresses;
mod attempt;
mod dial;
mod dns_resolver;

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use gloam_link::{Link, LinkSpec, PathStats};
use gloam_netcode::transport::{ClientAction, ClientApp, ClientEvent, CloseKind};

use crate::channel::Received;
use crate::close_cause::LocalFault;
use crate::timers::earliest;
use crate::transport_config::TIMEOUT;
pub use addresses::Addresses;
use attempt::{Attempt, not_there};
pub use dial::Dial;
pub use dns_resolver::DnsResolver;

/// How long one of several addresses may stay silent before the next gets its turn.
pub const ADDRESS_TIMEOUT: Duration = Duration::from_millis(1500);
/// The least time between two dials, so that a game which redials at each failure does not spin.
const DIAL_SPACING: Duration = Duration::from_millis(500);
const LOOKUP_POLL_PERIOD: Duration = Duration::from_millis(20);

/// Totals since the client started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinkStats {
    /// Wire packets and bytes to the server, and what the link model did to them.
    pub up: PathStats,
    /// The same from the server. `sent` counts what reached this machine.
    pub down: PathStats,
    /// QUIC's smoothed estimate.
    pub rtt: Duration,
    /// Packets to the server that QUIC found to be lost, in the model or on the real network.
    pub lost_packets: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// For [`ClientEnd::connect`].
    Waiting,
    /// A name, and looks again at this time.
    LookingUp(Duration),
    Dialling,
    Connected,
    /// Until the game redials.
    Ended,
    /// For good.
    Left,
}

/// Joins a [`ClientApp`] to UDP packets.
pub struct ClientEnd<A> {
    pub app: A,
    link: Link,
    /// quinn counts in `Instant`s. This one stands for time zero, real or virtual.
    epoch: Instant,
    phase: Phase,
    dial: Option<Dial>,
    /// The first, which a redial goes back to.
    home: Option<Dial>,
    /// What `dial` was made from, if it is not that one.
    elsewhere: Option<String>,
    dialled_at: Duration,
    /// The addresses that are waiting for a turn.
    untried: VecDeque<SocketAddr>,
    /// Where the next dial begins: the address that worked, or else the next in turn.
    first_choice: Option<SocketAddr>,
    attempt: Option<Attempt>,
    attempts: u64,
    /// On earlier connections.
    lost_packets: u64,
    /// The game has heard of a failure, and may have an answer to it.
    update_due: bool,
    buffer: Vec<u8>,
}

impl<A: ClientApp> ClientEnd<A> {
    /// Sends nothing until [`Self::connect`].
    pub fn new(app: A, link: Link) -> Self {
        Self {
            app,
            link,
            epoch: Instant::now(),
            phase: Phase::Waiting,
            dial: None,
            home: None,
            elsewhere: None,
            dialled_at: Duration::ZERO,
            untried: VecDeque::new(),
            first_choice: None,
            attempt: None,
            attempts: 0,
            lost_packets: 0,
            update_due: false,
            buffer: Vec::new(),
        }
    }

    pub fn connect(&mut self, now: Duration, dial: Dial) {
        self.home = Some(dial.clone());
        self.dial = Some(dial);
        self.start_dial(now, now);
    }

    /// Whether it has yet to be told whom to call.
    pub(crate) fn needs_dial(&self) -> bool {
        self.phase == Phase::Waiting
    }

    /// The address that packets should go to, and come from.
    pub fn remote(&self) -> Option<SocketAddr> {
        self.attempt.as_ref().map(|attempt| attempt.remote)
    }

    /// Counts the connections begun. Each should have a socket of its own.
    pub(crate) fn attempts(&self) -> u64 {
        self.attempts
    }

    /// The system says that [`Self::remote`] cannot be reached. Anyone can forge that, so it counts
    /// only from the first packet until the server has answered.
    pub fn unreachable(&mut self, now: Duration, cause: &str) {
        let is_unanswered = |attempt: &Attempt| attempt.has_sent() && !attempt.answered();
        if self.phase == Phase::Dialling && self.attempt.as_ref().is_some_and(is_unanswered) {
            self.try_next_address(now, cause);
        }
    }

    /// Packets leave from another address from now on.
    pub(crate) fn moved(&mut self) {
        if let Some(attempt) = self.attempt.as_mut().filter(|attempt| attempt.channel.is_open()) {
            attempt.channel.connection.local_address_changed();
            self.update_due = true;
        }
    }

    /// Tells the game that the connection is over, or that there will be none.
    pub(crate) fn fail(&mut self, now: Duration, reason: &str, kind: CloseKind) {
        if !self.has_ended() {
            self.phase = Phase::Ended;
            self.update_due = true;
            self.app.handle(now, ClientEvent::Closed { reason, kind });
        }
    }

    /// Says goodbye at the next update, and dials no more. The server keeps the seat of a player who
    /// `may_return`.
    pub fn close(&mut self, reason: &str, may_return: bool) {
        self.phase = Phase::Left;
        if let Some(attempt) = &mut self.attempt {
            attempt.channel.close(reason.to_owned(), may_return);
        }
    }

    /// The same, for a program that is about to exit. The goodbye skips the simulated lag and
    /// loss, since nobody would be left to repeat it.
    pub(crate) fn leave(&mut self, reason: &str, may_return: bool) {
        self.close(reason, may_return);
        self.set_link(LinkSpec::PERFECT);
    }

    /// Whether the handshake ended, and the connection has not.
    pub fn is_connected(&self) -> bool {
        self.phase == Phase::Connected
    }

    /// Whether there is no connection, and none on the way.
    pub fn has_ended(&self) -> bool {
        matches!(self.phase, Phase::Ended | Phase::Left)
    }

    fn has_left(&self) -> bool {
        self.phase == Phase::Left
    }

    /// Whether the connection is over and its last packet has left the link model.
    pub fn is_finished(&self) -> bool {
        self.has_ended() && self.link.up.next_arrival().is_none()
    }

    pub fn link(&self) -> LinkSpec {
        self.link.spec()
    }

    pub fn set_link(&mut self, spec: LinkSpec) {
        self.link.set_spec(spec);
    }

    pub fn stats(&self) -> LinkStats {
        let path = self.attempt.as_ref().map(|attempt| attempt.channel.connection.stats().path);
        LinkStats {
            up: self.link.up.stats(),
            down: self.link.down.stats(),
            rtt: path.map_or(Duration::ZERO, |path| path.rtt),
            lost_packets: self.lost_packets + path.map_or(0, |path| path.lost_packets),
        }
    }

    /// Takes one packet from the network into the link model.
    pub fn receive(&mut self, now: Duration, packet: &[u8]) {
        self.link.down.send(now, packet);
    }

    /// The next packet to come out of the link model for the network.
    pub fn transmit(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.link.up.receive(now)
    }

    pub(crate) fn next_transmit(&self) -> Option<Duration> {
        self.link.up.next_arrival()
    }

    pub(crate) fn next_delivery(&self) -> Option<Duration> {
        self.link.down.next_arrival()
    }

    /// Runs QUIC and the game. Call [`Self::transmit`] afterwards.
    pub fn update(&mut self, now: Duration) {
        while let Some(packet) = self.link.down.receive(now) {
            if let Some(attempt) = self.attempt.as_mut().filter(|attempt| attempt.start <= now) {
                attempt.receive(self.epoch + now, &packet, &mut self.buffer);
                self.deliver(now);
            }
        }
        if self.next_lookup().is_some_and(|at| at <= now) {
            self.start_dial(now, now);
        }
        if self.turn_ends().is_some_and(|end| end <= now) {
            self.untried.extend(self.remote());
            self.try_next_address(now, "there was no answer");
        }
        if let Some(attempt) = &mut self.attempt
            && attempt.timeout.is_some_and(|timeout| timeout <= now)
        {
            attempt.channel.handle_timeout(self.epoch + now);
            self.deliver(now);
        }
        self.update_due = false;
        if let Some(attempt) = self.attempt.as_ref().filter(|attempt| attempt.channel.is_open()) {
            self.app.handle(now, ClientEvent::Path(attempt.channel.path()));
        }
        self.app.update(now);
        while self.phase != Phase::Waiting
            && let Some(request) = self.app.poll()
        {
            self.apply(now, request);
        }
        self.flush(now);
    }

    pub fn next_wake(&self) -> Option<Duration> {
        if self.update_due {
            return Some(Duration::ZERO);
        }
        let timeout = self.attempt.as_ref().and_then(|attempt| attempt.timeout);
        let dialling = self.turn_ends().or(self.next_lookup());
        earliest([timeout, dialling, self.link.next_arrival(), self.app.next_wake()])
    }

    fn next_lookup(&self) -> Option<Duration> {
        if let Phase::LookingUp(at) = self.phase { Some(at) } else { None }
    }

    fn turn_ends(&self) -> Option<Duration> {
        let may_move_on = self.phase == Phase::Dialling && !self.untried.is_empty();
        let attempt = self.attempt.as_ref().filter(|_| may_move_on)?;
        (!attempt.answered()).then_some(attempt.start + ADDRESS_TIMEOUT)
    }

    fn is_about_to_dial(&self) -> bool {
        self.phase == Phase::Dialling && !self.attempt.as_ref().is_some_and(Attempt::has_sent)
    }

    fn start_dial(&mut self, now: Duration, start: Duration) {
        match &self.dial {
            _ if self.has_left() => {}
            None => self.phase = Phase::Waiting,
            Some(dial) if dial.addresses.is_pending() => {
                self.phase = Phase::LookingUp(now + LOOKUP_POLL_PERIOD);
                self.attempt = None;
            }
            Some(dial) => {
                self.untried = dial.addresses.current().into();
                let first = self.untried.iter().position(|it| Some(*it) == self.first_choice);
                self.untried.rotate_left(first.unwrap_or(0));
                self.phase = Phase::Dialling;
                self.dialled_at = start;
                self.try_next_address(now, "it has no address");
            }
        }
    }

    /// `cause` says why the last address failed.
    fn try_next_address(&mut self, now: Duration, cause: &str) {
        self.lost_packets += self.attempt.take().map_or(0, |last| last.channel.lost_packets());
        let Some(dial) = &self.dial else { return };
        while now < self.dialled_at + TIMEOUT
            && let Some(remote) = self.untried.pop_front()
        {
            self.attempt = Attempt::new(self.epoch, now.max(self.dialled_at), dial, remote);
            if self.attempt.is_some() {
                self.first_choice = self.untried.front().copied();
                return self.attempts += 1;
            }
        }
        self.fail(now, &not_there(dial.trust.server_name(), cause), CloseKind::Lost);
    }

    fn deliver(&mut self, now: Duration) {
        let (Some(attempt), Some(dial)) = (&mut self.attempt, &self.dial) else { return };
        if let Some(fingerprint) = attempt.channel.finish_handshake() {
            let finding = attempt.verifier.finding();
            let finding = finding.unwrap_or_else(|| Err("the server showed no certificate".into()));
            if let Err(refusal) = finding.and_then(|proof| dial.trust.confirm(proof)) {
                attempt.channel.fail(LocalFault::Other("the certificate was refused".to_owned()));
                return self.fail(now, &refusal, CloseKind::Final);
            }
            self.first_choice = Some(attempt.remote);
            self.phase = Phase::Connected;
            self.app.handle(now, ClientEvent::Path(attempt.channel.path()));
            self.app.handle(now, ClientEvent::Connected(fingerprint.0));
        }
        if attempt.channel.is_open() {
            self.app.handle(now, ClientEvent::Path(attempt.channel.path()));
        }
        attempt.channel.deliver(|received| match received {
            Received::Message(bytes) => self.app.handle(now, ClientEvent::Message(bytes)),
            Received::Datagram(bytes) => self.app.handle(now, ClientEvent::Datagram(bytes)),
        });
    }

    fn apply(&mut self, now: Duration, action: ClientAction) {
        if matches!(action, ClientAction::Close { .. }) && !self.has_left() {
            self.phase = Phase::Ended;
        }
        let channel = self.attempt.as_mut().map(|attempt| &mut attempt.channel);
        match (action, channel) {
            (ClientAction::Redial, _) => self.redial(now, None),
            (ClientAction::DialElsewhere(address), _) => self.redial(now, Some(address)),
            (_, None) => {}
            (ClientAction::Message(bytes), Some(channel)) => channel.send_message(&bytes),
            (ClientAction::Datagram(bytes), Some(channel)) => channel.send_datagram(bytes.into()),
            (ClientAction::Close { reason, may_return }, Some(channel)) => {
                channel.close(reason, may_return);
            }
        }
    }

    fn redial(&mut self, now: Duration, elsewhere: Option<String>) {
        if elsewhere != self.elsewhere
            && let Some(home) = &self.home
        {
            let Some(dial) = elsewhere.as_ref().map_or(Some(home.clone()), |it| home.elsewhere(it))
            else {
                let reason = "the server sent you on to an address that cannot be read";
                return self.fail(now, reason, CloseKind::Final);
            };
            self.dial = Some(dial);
            self.elsewhere = elsewhere;
        } else if self.is_about_to_dial() {
            return;
        }
        self.dial.iter().for_each(|dial| dial.addresses.refresh());
        self.start_dial(now, now.max(self.dialled_at + DIAL_SPACING));
    }

    fn flush(&mut self, now: Duration) {
        let attempt = self.attempt.as_mut().filter(|attempt| attempt.start <= now);
        let (Some(attempt), Some(dial)) = (attempt, &self.dial) else { return };
        let Attempt { channel, endpoint, .. } = attempt;
        channel.flush(self.epoch + now, endpoint, &mut self.buffer, |_, packet| {
            self.link.up.send(now, packet);
        });
        attempt.timeout = channel.next_timeout().map(|timeout| timeout - self.epoch);
        let Some(close_cause) = channel.take_close_cause() else { return };
        let is_distrusted = matches!(attempt.verifier.finding(), Some(Err(_)));
        let kind = if is_distrusted { CloseKind::Final } else { close_cause.kind() };
        let reason = match self.phase {
            Phase::Connected if !attempt.was_forgotten_in_handshake(&close_cause) => {
                close_cause.describe("the server")
            }
            _ => attempt.explain_failure(&close_cause, dial.trust.server_name()),
        };
        self.fail(now, &reason, kind);
    }
}
