//! One QUIC connection as a game sees it: datagrams, and a stream of messages each way.

use std::collections::VecDeque;
use std::time::Instant;

use bytes::Bytes;
use gloam_netcode::transport::{MAX_REPLY_BYTES, MAX_REQUEST_BYTES, MAX_SILENCE, PathState};
use quinn_proto::{
    Connection, ConnectionError, ConnectionEvent, ConnectionHandle, Dir, Endpoint, Event,
    ReadError, StreamEvent, StreamId, Transmit, WriteError,
};
use rustls::pki_types::CertificateDer;

use crate::close_cause::{CloseCause, LocalFault, close_code, readable};
use crate::coalescer::Coalescer;
use crate::congestion::limit_stream;
use crate::fingerprint::Fingerprint;
use crate::framing::{Deframer, frame};
use crate::transport_config::TIMEOUT;

/// How much may wait to be sent, besides the largest message.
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
    /// Closes as soon as what is queued has had one chance to leave.
    Closing {
        reason: String,
        may_return: bool,
    },
    Closed,
}

pub(crate) struct Channel {
    pub connection: Connection,
    handle: ConnectionHandle,
    state: State,
    heard_at: Instant,
    close_cause: Option<CloseCause>,
    reader: Option<StreamId>,
    writer: Option<StreamId>,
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
            heard_at: now,
            close_cause: None,
            reader: None,
            writer: None,
            deframer: Deframer::new(message_limit_bytes),
            outbox: VecDeque::new(),
            outbox_bytes: 0,
            coalescer: Coalescer::default(),
        }
    }

    pub fn is_open(&self) -> bool {
        matches!(self.state, State::Open)
    }

    pub fn path(&self) -> PathState {
        let stats = self.connection.stats();
        PathState {
            round_trip: stats.path.rtt,
            least_round_trip: stats.path.min_rtt,
            lost_packets: stats.path.lost_packets,
            sent_packets: stats.udp_tx.datagrams,
            sent_bytes: stats.udp_tx.bytes,
            received_bytes: stats.udp_rx.bytes,
        }
    }

    pub fn lost_packets(&self) -> u64 {
        self.connection.stats().path.lost_packets
    }

    /// Gives the key that the peer proved, once, when the handshake ends.
    pub fn finish_handshake(&mut self) -> Option<Fingerprint> {
        while matches!(self.state, State::Handshaking { .. }) {
            match self.connection.poll()? {
                Event::Connected => {
                    let fingerprint = self.peer_fingerprint();
                    match fingerprint {
                        Some(_) => self.state = State::Open,
                        None => {
                            self.fail(LocalFault::Other("the peer showed no certificate".into()))
                        }
                    }
                    return fingerprint;
                }
                Event::ConnectionLost { reason } => self.lose(reason),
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
                Event::ConnectionLost { reason } => self.lose(reason),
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

    pub fn take_close_cause(&mut self) -> Option<CloseCause> {
        self.close_cause.take()
    }

    fn lose(&mut self, error: ConnectionError) {
        self.state = State::Closed;
        self.close_cause = Some(CloseCause::Quic(error));
    }

    fn peer_fingerprint(&self) -> Option<Fingerprint> {
        let chain = self.connection.crypto_session().peer_identity()?;
        Fingerprint::of(chain.downcast_ref::<Vec<CertificateDer>>()?.first()?).ok()
    }

    fn read_messages(&mut self, game: &mut impl FnMut(Received<'_>)) -> Result<(), LocalFault> {
        self.reader = self.reader.or_else(|| self.connection.streams().accept(Dir::Uni));
        let Some(id) = self.reader else { return Ok(()) };
        let mut stream = self.connection.recv_stream(id);
        let mut chunks = stream.read(true).map_err(|_| LocalFault::BrokenStream)?;
        loop {
            match chunks.next(usize::MAX) {
                Ok(Some(chunk)) => {
                    self.deframer.feed(&chunk.bytes, |message| game(Received::Message(message)))?
                }
                Err(ReadError::Blocked) => return Ok(()),
                Ok(None) | Err(ReadError::Reset(_)) => return Err(LocalFault::BrokenStream),
            }
        }
    }

    /// Queues a message for the next flush. During the handshake it waits for the connection.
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
        if let Err(error) = self.connection.datagrams().send(datagram, true) {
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

    /// Closes, and tells both the peer and the game why.
    pub fn fail(&mut self, fault: LocalFault) {
        self.state = State::Closing { reason: fault.to_string(), may_return: fault.may_pass() };
        self.close_cause = Some(CloseCause::LocalFault(fault));
    }

    pub fn handle_packet(&mut self, now: Instant, packet: ConnectionEvent) {
        self.heard_at = now;
        self.connection.handle_event(packet);
    }

    pub fn handle_timeout(&mut self, now: Instant) {
        self.connection.handle_timeout(now);
        if self.deadline().is_some_and(|deadline| deadline <= now) {
            self.close_cause = Some(CloseCause::Quic(ConnectionError::TimedOut));
            let reason = "the connection timed out".to_owned();
            self.state = State::Closing { reason, may_return: true };
        }
    }

    pub fn next_timeout(&mut self) -> Option<Instant> {
        let held_until = self.coalescer.next_timeout().filter(|_| self.is_open());
        [self.connection.poll_timeout(), held_until, self.deadline()].into_iter().flatten().min()
    }

    /// QUIC's idle timer alone would let a peer drag a handshake out for ever. It also grows with
    /// the round trip, to minutes if the last one measured was a freeze.
    fn deadline(&self) -> Option<Instant> {
        match self.state {
            State::Handshaking { began_at } => {
                // On a slow link, QUIC's backoff may not repeat a lost packet within the timeout.
                let is_heard = self.connection.stats().frame_rx.acks > 0;
                Some(began_at + if is_heard { MAX_SILENCE } else { TIMEOUT })
            }
            State::Open => Some(self.heard_at + MAX_SILENCE),
            State::Closing { .. } | State::Closed => None,
        }
    }

    /// Sends every packet that is ready.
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
        if !self.coalescer.lets_through(now, has_messages || !self.is_open()) {
            return;
        }
        loop {
            buffer.clear();
            if let Some(transmit) = self.connection.poll_transmit(now, 1, buffer) {
                send(&transmit, &buffer[..transmit.size]);
            } else if let State::Closing { reason, may_return } = &self.state {
                let reason = Bytes::from(readable(reason.as_bytes()));
                self.connection.close(now, close_code(*may_return), reason);
                self.state = State::Closed;
                self.outbox = VecDeque::new();
                self.outbox_bytes = 0;
            } else {
                return;
            }
        }
    }

    fn is_backlog_full(&self) -> bool {
        let excess_bytes = self.outbox_bytes.saturating_sub(MAX_BACKLOG_BYTES);
        excess_bytes > 0 && self.outbox.iter().all(|message| message.len() < excess_bytes)
    }

    fn write_messages(&mut self) {
        if self.outbox.is_empty() || self.connection.is_handshaking() {
            return;
        }
        self.writer = self.writer.or_else(|| self.connection.streams().open(Dir::Uni));
        let Some(id) = self.writer else { return };
        limit_stream(&mut self.connection);
        while let Some(message) = self.outbox.front_mut() {
            match self.connection.send_stream(id).write_chunks(std::slice::from_mut(message)) {
                Ok(written) => self.outbox_bytes -= written.bytes,
                Err(WriteError::Stopped(_)) if matches!(self.state, State::Open) => {
                    return self.fail(LocalFault::BrokenStream);
                }
                Err(_) => return,
            }
            self.outbox.pop_front_if(|rest| rest.is_empty());
        }
    }
}
