//! Wraps one QUIC connection, at either end, in what a game needs: datagrams, and one stream of
//! messages in each direction.

use std::collections::VecDeque;
use std::time::Instant;

use bytes::Bytes;
use gloam_netcode::transport::{
    MAX_REPLY_BYTES, MAX_REQUEST_BYTES, MAX_SILENCE, PathState, RouteKind,
};
use quinn_proto::{
    Connection, ConnectionError, ConnectionEvent, ConnectionHandle, Dir, Endpoint, Event,
    ReadError, StreamEvent, StreamId, Transmit, WriteError,
};
use rustls::pki_types::CertificateDer;

use crate::close_cause::{CloseCause, LocalFault, close_code, sanitize_reason};
use crate::coalescer::Coalescer;
use crate::congestion::limit_stream;
use crate::fingerprint::Fingerprint;
use crate::framing::{Deframer, frame};
use crate::transport_config::IDLE_TIMEOUT;

/// The most bytes that may wait in the outbox, not counting its largest message. A peer that lets
/// more pile up is disconnected.
const MAX_BACKLOG_BYTES: usize = 128 * 1024;

/// Data that the peer has sent.
pub(crate) enum Received<'a> {
    Message(&'a [u8]),
    Datagram(&'a [u8]),
}

enum State {
    Handshaking {
        began_at: Instant,
    },
    Open,
    /// The next flush sends what is queued, as far as QUIC's windows allow, and then closes.
    Closing {
        reason: String,
        may_return: bool,
    },
    Closed,
}

/// One connection. Its owner gives it packets and timeouts, takes what has arrived with
/// [`poll_handshake`](Self::poll_handshake) and [`deliver`](Self::deliver), queues what the game
/// sends, and then calls [`flush`](Self::flush).
pub(crate) struct Channel {
    pub connection: Connection,
    handle: ConnectionHandle,
    state: State,
    last_packet_at: Instant,
    /// Why the connection ended, until the owner takes it. A close that the game asked for has none.
    close_cause: Option<CloseCause>,
    incoming_stream: Option<StreamId>,
    outgoing_stream: Option<StreamId>,
    deframer: Deframer,
    /// Framed messages that QUIC's windows have no room for yet.
    outbox: VecDeque<Bytes>,
    outbox_bytes: usize,
    coalescer: Coalescer,
}

impl Channel {
    pub fn new(now: Instant, handle: ConnectionHandle, connection: Connection) -> Self {
        let is_server = connection.side().is_server();
        let message_limit_bytes = if is_server { MAX_REQUEST_BYTES } else { MAX_REPLY_BYTES };
        Self {
            connection,
            handle,
            state: State::Handshaking { began_at: now },
            last_packet_at: now,
            close_cause: None,
            incoming_stream: None,
            outgoing_stream: None,
            deframer: Deframer::new(message_limit_bytes),
            outbox: VecDeque::new(),
            outbox_bytes: 0,
            coalescer: Coalescer::default(),
        }
    }

    pub fn is_open(&self) -> bool {
        matches!(self.state, State::Open)
    }

    /// Returns QUIC's current measurements of the network path, which is of the kind `route`.
    pub fn path(&self, route: RouteKind) -> PathState {
        let stats = self.connection.stats();
        PathState {
            round_trip: stats.path.rtt,
            least_round_trip: stats.path.min_rtt,
            lost_packets: stats.path.lost_packets,
            sent_packets: stats.udp_tx.datagrams,
            sent_bytes: stats.udp_tx.bytes,
            received_bytes: stats.udp_rx.bytes,
            route,
        }
    }

    pub fn lost_packets(&self) -> u64 {
        self.connection.stats().path.lost_packets
    }

    /// Returns the fingerprint of the peer's key if the handshake has just finished, and otherwise
    /// `None`. The channel is open from then on.
    pub fn poll_handshake(&mut self) -> Option<Fingerprint> {
        while matches!(self.state, State::Handshaking { .. }) {
            match self.connection.poll()? {
                Event::Connected => {
                    let Some(fingerprint) = self.peer_fingerprint() else {
                        self.fail(LocalFault::Other("the peer showed no certificate".to_owned()));
                        return None;
                    };
                    self.state = State::Open;
                    return Some(fingerprint);
                }
                Event::ConnectionLost { reason } => self.note_lost(reason),
                _ => {}
            }
        }
        None
    }

    /// Passes each message and datagram that has arrived to `game`. The end of the connection is
    /// reported by [`Self::take_close_cause`] instead.
    pub fn deliver(&mut self, mut game: impl FnMut(Received<'_>)) {
        while self.is_open()
            && let Some(event) = self.connection.poll()
        {
            match event {
                Event::ConnectionLost { reason } => self.note_lost(reason),
                Event::DatagramReceived => {
                    while let Some(datagram) = self.connection.datagrams().recv() {
                        game(Received::Datagram(&datagram));
                    }
                }
                Event::Stream(StreamEvent::Opened { .. } | StreamEvent::Readable { .. }) => {
                    if let Err(fault) = self.read_messages(&mut game) {
                        self.fail(fault);
                    }
                }
                _ => {}
            }
        }
    }

    /// Returns why the connection ended, once. Returns `None` if the game asked for the close.
    pub fn take_close_cause(&mut self) -> Option<CloseCause> {
        self.close_cause.take()
    }

    fn note_lost(&mut self, error: ConnectionError) {
        self.state = State::Closed;
        self.close_cause = Some(CloseCause::Quic(error));
    }

    fn peer_fingerprint(&self) -> Option<Fingerprint> {
        let chain = self.connection.crypto_session().peer_identity()?;
        Fingerprint::of(chain.downcast_ref::<Vec<CertificateDer>>()?.first()?).ok()
    }

    fn read_messages(&mut self, game: &mut impl FnMut(Received<'_>)) -> Result<(), LocalFault> {
        if self.incoming_stream.is_none() {
            self.incoming_stream = self.connection.streams().accept(Dir::Uni);
        }
        let Some(id) = self.incoming_stream else { return Ok(()) };
        let mut stream = self.connection.recv_stream(id);
        let mut chunks = stream.read(true).map_err(|_| LocalFault::BrokenStream)?;
        loop {
            match chunks.next(usize::MAX) {
                Ok(Some(chunk)) => {
                    self.deframer.feed(&chunk.bytes, |message| game(Received::Message(message)))?;
                }
                Err(ReadError::Blocked) => return Ok(()),
                Ok(None) | Err(ReadError::Reset(_)) => return Err(LocalFault::BrokenStream),
            }
        }
    }

    /// Queues a message for the next flush. During the handshake, the message waits until that ends.
    pub fn send_message(&mut self, message: &[u8]) {
        if !self.is_ending() {
            let framed = frame(message);
            self.outbox_bytes += framed.len();
            self.outbox.push_back(framed.into());
        }
    }

    /// Queues a datagram for the next flush. It is dropped unless the connection is open.
    pub fn send_datagram(&mut self, datagram: Bytes) {
        if !self.is_open() {
            return;
        }
        self.coalescer.note_datagram();
        let drop_oldest_if_full = true;
        if let Err(error) = self.connection.datagrams().send(datagram, drop_oldest_if_full) {
            self.fail(LocalFault::Other(format!("cannot send a datagram: {error}")));
        }
    }

    /// Closes the connection at the next flush, and tells the peer why.
    pub fn close(&mut self, reason: String, may_return: bool) {
        if !self.is_ending() {
            self.state = State::Closing { reason, may_return };
        }
    }

    fn is_ending(&self) -> bool {
        matches!(self.state, State::Closing { .. } | State::Closed)
    }

    /// Whether a flush would send nothing, because QUIC's own frames wait for the next datagram.
    pub fn is_waiting_for_datagram(&self, now: Instant) -> bool {
        self.is_open() && self.outbox.is_empty() && self.coalescer.is_holding(now)
    }

    /// Closes the connection at the next flush, and tells both the peer and the game why.
    pub fn fail(&mut self, fault: LocalFault) {
        self.state = State::Closing { reason: fault.to_string(), may_return: fault.is_temporary() };
        self.close_cause = Some(CloseCause::LocalFault(fault));
    }

    pub fn handle_packet(&mut self, now: Instant, packet: ConnectionEvent) {
        self.last_packet_at = now;
        self.connection.handle_event(packet);
    }

    /// Runs QUIC's timers, and ends the connection if its [deadline](Self::deadline) has passed.
    pub fn handle_timeout(&mut self, now: Instant) {
        self.connection.handle_timeout(now);
        if self.deadline().is_some_and(|deadline| deadline <= now) {
            self.close_cause = Some(CloseCause::Quic(ConnectionError::TimedOut));
            let reason = "the connection timed out".to_owned();
            self.state = State::Closing { reason, may_return: true };
        }
    }

    /// Returns when to call [`Self::handle_timeout`] and then flush.
    pub fn next_timeout(&mut self) -> Option<Instant> {
        let held_until = self.coalescer.next_timeout().filter(|_| self.is_open());
        [self.connection.poll_timeout(), held_until, self.deadline()].into_iter().flatten().min()
    }

    /// Returns when to give up on the peer, whatever QUIC's idle timer says.
    ///
    /// That timer alone would let a peer prolong a handshake for ever. It also grows with the
    /// round-trip time, to minutes if a freeze was measured as a round trip.
    fn deadline(&self) -> Option<Instant> {
        match self.state {
            State::Handshaking { began_at } => {
                // A peer that has acknowledged something gets longer, because on a slow link QUIC's
                // backoff may not repeat a lost packet within the idle timeout.
                let has_acknowledged = self.connection.stats().frame_rx.acks > 0;
                let allowed = if has_acknowledged { MAX_SILENCE } else { IDLE_TIMEOUT };
                Some(began_at + allowed)
            }
            State::Open => Some(self.last_packet_at + MAX_SILENCE),
            State::Closing { .. } | State::Closed => None,
        }
    }

    /// Passes every packet that is ready to `send`, unless only QUIC's own frames are ready and the
    /// [`Coalescer`] holds them. `buffer` is scratch space for the packets.
    pub fn flush(
        &mut self,
        now: Instant,
        endpoint: &mut Endpoint,
        buffer: &mut Vec<u8>,
        mut send: impl FnMut(&Transmit, &[u8]),
    ) {
        while let Some(event) = self.connection.poll_endpoint_events() {
            if let Some(reply) = endpoint.handle_event(self.handle, event) {
                self.connection.handle_event(reply);
            }
        }
        let has_messages = !self.outbox.is_empty();
        self.write_messages();
        if self.is_backlog_full() && self.is_open() {
            self.fail(LocalFault::NotReading);
        }
        let is_urgent = has_messages || !self.is_open();
        if !is_urgent && self.coalescer.is_holding(now) {
            return;
        }
        self.coalescer.note_send(now);
        loop {
            buffer.clear();
            if let Some(transmit) = self.connection.poll_transmit(now, 1, buffer) {
                send(&transmit, &buffer[..transmit.size]);
            } else if let State::Closing { reason, may_return } = &self.state {
                // The close comes last, because quinn sends no more data once it is closed.
                let reason = Bytes::from(sanitize_reason(reason.as_bytes()));
                self.connection.close(now, close_code(*may_return), reason);
                self.state = State::Closed;
                self.outbox = VecDeque::new();
                self.outbox_bytes = 0;
            } else {
                return;
            }
        }
    }

    /// Whether the outbox is over [`MAX_BACKLOG_BYTES`] even without its largest message.
    fn is_backlog_full(&self) -> bool {
        let excess_bytes = self.outbox_bytes.saturating_sub(MAX_BACKLOG_BYTES);
        excess_bytes > 0 && self.outbox.iter().all(|message| message.len() < excess_bytes)
    }

    /// Moves messages from the outbox to the stream, as far as QUIC's windows allow.
    fn write_messages(&mut self) {
        if self.outbox.is_empty() || self.connection.is_handshaking() {
            return;
        }
        if self.outgoing_stream.is_none() {
            self.outgoing_stream = self.connection.streams().open(Dir::Uni);
        }
        let Some(id) = self.outgoing_stream else { return };
        limit_stream(&mut self.connection);
        while let Some(message) = self.outbox.front_mut() {
            match self.connection.send_stream(id).write_chunks(std::slice::from_mut(message)) {
                Ok(written) => self.outbox_bytes -= written.bytes,
                Err(WriteError::Stopped(_)) if matches!(self.state, State::Open) => {
                    self.fail(LocalFault::BrokenStream);
                    return;
                }
                Err(_) => return,
            }
            self.outbox.pop_front_if(|unwritten| unwritten.is_empty());
        }
    }
}
