//! One QUIC connection as a game sees it: datagrams, and a stream of messages each way.

use std::collections::VecDeque;
use std::time::Instant;

use bytes::Bytes;
use gloam_netcode::transport::{Incoming, MAX_REPLY_BYTES, MAX_REQUEST_BYTES, Outgoing};
use quinn_proto::{
    Connection, ConnectionError, ConnectionHandle, Dir, Endpoint, Event, ReadError, StreamEvent,
    StreamId, Transmit, VarInt, WriteError,
};
use rustls::pki_types::CertificateDer;

use crate::framing::{Deframer, frame};
use crate::settings::TIMEOUT;
use crate::trust::Fingerprint;

/// Longer close reasons are cut, so that they fit one packet.
const MAX_REASON_BYTES: usize = 600;
const STREAM_ENDED: &str = "the stream of messages was ended early";

/// Why a connection ended, when the game did not ask for it.
pub(crate) enum Ending {
    Lost(ConnectionError),
    /// This end closed it, because the peer broke a limit.
    Fault(String),
}

enum State {
    Handshaking {
        deadline: Instant,
    },
    Open,
    /// Closes as soon as what is queued has had one chance to leave.
    Closing {
        reason: String,
    },
    Closed,
}

pub(crate) struct Channel {
    pub connection: Connection,
    handle: ConnectionHandle,
    state: State,
    ending: Option<Ending>,
    reader: Option<StreamId>,
    writer: Option<StreamId>,
    deframer: Deframer,
    /// Framed messages that QUIC's windows have no room for yet.
    outbox: VecDeque<Bytes>,
    outbox_bytes: usize,
    outbox_limit_bytes: usize,
}

impl Channel {
    pub fn new(now: Instant, handle: ConnectionHandle, connection: Connection) -> Self {
        let (message_limit_bytes, outbox_limit_bytes) = if connection.side().is_server() {
            (MAX_REQUEST_BYTES, 2 * MAX_REPLY_BYTES)
        } else {
            (MAX_REPLY_BYTES, 256 * MAX_REQUEST_BYTES)
        };
        Self {
            connection,
            handle,
            state: State::Handshaking { deadline: now + TIMEOUT },
            ending: None,
            reader: None,
            writer: None,
            deframer: Deframer::new(message_limit_bytes),
            outbox: VecDeque::new(),
            outbox_bytes: 0,
            outbox_limit_bytes,
        }
    }

    pub fn is_open(&self) -> bool {
        matches!(self.state, State::Open)
    }

    /// Gives the game everything that has arrived, except the end: see [`Self::take_ending`].
    pub fn deliver(&mut self, mut game: impl FnMut(Incoming<'_>)) {
        if self.is_open() {
            game(Incoming::RoundTrip(self.connection.rtt()));
        }
        while let Some(event) = self.connection.poll() {
            match (event, &self.state) {
                (Event::Connected, State::Handshaking { .. }) => self.open(&mut game),
                (Event::ConnectionLost { reason }, State::Handshaking { .. } | State::Open) => {
                    self.state = State::Closed;
                    self.ending = Some(Ending::Lost(reason));
                }
                (Event::DatagramReceived, State::Open) => {
                    while let Some(datagram) = self.connection.datagrams().recv() {
                        game(Incoming::Datagram(&datagram));
                    }
                }
                (
                    Event::Stream(StreamEvent::Opened { .. } | StreamEvent::Readable { .. }),
                    State::Open,
                ) => {
                    if let Err(fault) = self.read_messages(&mut game) {
                        self.fail(fault);
                    }
                }
                _ => {}
            }
        }
    }

    pub fn take_ending(&mut self) -> Option<Ending> {
        self.ending.take()
    }

    fn open(&mut self, game: &mut impl FnMut(Incoming<'_>)) {
        let Some(fingerprint) = self.peer_fingerprint() else {
            return self.fail("the peer showed no certificate".to_owned());
        };
        self.state = State::Open;
        game(Incoming::RoundTrip(self.connection.rtt()));
        game(Incoming::Connected(fingerprint.0));
    }

    fn peer_fingerprint(&self) -> Option<Fingerprint> {
        let chain = self.connection.crypto_session().peer_identity()?;
        Fingerprint::of(chain.downcast_ref::<Vec<CertificateDer>>()?.first()?).ok()
    }

    fn read_messages(&mut self, game: &mut impl FnMut(Incoming<'_>)) -> Result<(), String> {
        self.reader = self.reader.or_else(|| self.connection.streams().accept(Dir::Uni));
        let Some(id) = self.reader else { return Ok(()) };
        let mut stream = self.connection.recv_stream(id);
        let mut chunks = stream.read(true).map_err(|_| STREAM_ENDED)?;
        loop {
            match chunks.next(usize::MAX) {
                Ok(Some(chunk)) => self
                    .deframer
                    .feed(&chunk.bytes, |message| game(Incoming::Message(message)))
                    .map_err(|too_long| too_long.to_string())?,
                Err(ReadError::Blocked) => return Ok(()),
                Ok(None) | Err(ReadError::Reset(_)) => return Err(STREAM_ENDED.to_owned()),
            }
        }
    }

    /// Does what the game asks. Messages may be queued before the handshake ends.
    pub fn apply(&mut self, request: Outgoing) {
        match (request, &self.state) {
            (_, State::Closing { .. } | State::Closed) => {}
            (Outgoing::Datagram(_), State::Handshaking { .. }) => {}
            (Outgoing::Datagram(datagram), State::Open) => {
                if let Err(error) = self.connection.datagrams().send(datagram.into(), true) {
                    self.fail(format!("cannot send a datagram: {error}"));
                }
            }
            (Outgoing::Message(message), _) => {
                let framed = frame(&message);
                self.outbox_bytes += framed.len();
                self.outbox.push_back(framed.into());
                if self.outbox_bytes > self.outbox_limit_bytes {
                    self.fail("too many messages are waiting to be read".to_owned());
                }
            }
            (Outgoing::Close { reason }, _) => self.state = State::Closing { reason },
        }
    }

    /// Closes, and tells both the peer and the game why.
    pub fn fail(&mut self, reason: String) {
        self.ending = Some(Ending::Fault(reason.clone()));
        self.state = State::Closing { reason };
    }

    pub fn handle_timeout(&mut self, now: Instant) {
        self.connection.handle_timeout(now);
        // QUIC's idle timer alone would let a peer drag a handshake out for ever.
        if matches!(self.state, State::Handshaking { deadline } if deadline <= now) {
            self.ending = Some(Ending::Lost(ConnectionError::TimedOut));
            self.state = State::Closing { reason: "the handshake took too long".to_owned() };
        }
    }

    pub fn next_timeout(&mut self) -> Option<Instant> {
        let timeout = self.connection.poll_timeout();
        match self.state {
            State::Handshaking { deadline } => Some(timeout.unwrap_or(deadline).min(deadline)),
            _ => timeout,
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
        self.write_messages();
        loop {
            buffer.clear();
            if let Some(transmit) = self.connection.poll_transmit(now, 1, buffer) {
                send(&transmit, &buffer[..transmit.size]);
            } else if let State::Closing { reason } = &self.state {
                let reason = Bytes::from(readable(reason.as_bytes()));
                self.connection.close(now, VarInt::from_u32(0), reason);
                self.state = State::Closed;
                self.outbox.clear();
            } else {
                return;
            }
        }
    }

    fn write_messages(&mut self) {
        if self.outbox.is_empty() || self.connection.is_handshaking() {
            return;
        }
        self.writer = self.writer.or_else(|| self.connection.streams().open(Dir::Uni));
        let Some(id) = self.writer else { return };
        while let Some(message) = self.outbox.front_mut() {
            match self.connection.send_stream(id).write_chunks(std::slice::from_mut(message)) {
                Ok(written) => self.outbox_bytes -= written.bytes,
                Err(WriteError::Stopped(_)) if matches!(self.state, State::Open) => {
                    return self.fail(STREAM_ENDED.to_owned());
                }
                Err(_) => return,
            }
            self.outbox.pop_front_if(|rest| rest.is_empty());
        }
    }
}

impl Ending {
    /// In words, for an established connection. `peer` is "the server" or "the client".
    pub fn describe(&self, peer: &str) -> String {
        match self {
            Self::Fault(reason) => reason.clone(),
            Self::Lost(ConnectionError::ApplicationClosed(close)) if close.reason.is_empty() => {
                format!("{peer} closed the connection")
            }
            Self::Lost(ConnectionError::ApplicationClosed(close)) => readable(&close.reason),
            Self::Lost(ConnectionError::TimedOut) => {
                format!("nothing was heard from {peer} for {} s", TIMEOUT.as_secs())
            }
            Self::Lost(ConnectionError::Reset) => {
                format!("{peer} has restarted, or has ended this connection")
            }
            Self::Lost(error) => {
                format!("the connection failed: {}", readable(error.to_string().as_bytes()))
            }
        }
    }
}

/// A peer's words go to logs and terminals, so they are cut short and lose control characters.
fn readable(reason: &[u8]) -> String {
    let mut text = String::from_utf8_lossy(reason).replace(char::is_control, " ");
    text.truncate(text.floor_char_boundary(MAX_REASON_BYTES));
    text
}
