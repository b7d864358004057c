//! What every client of a hub needs: the hub's address, and proofs of the client's own addresses.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use gloam_udp::{Addresses, canonical};

use crate::address_proof::AddressProof;
use crate::message::{HELLO_PADDING_BYTES, Message};

/// A hub that has left a request unanswered for this long counts as down.
pub(crate) const HUB_TIMEOUT: Duration = Duration::from_secs(3);
/// How often a name lookup is polled.
pub(crate) const LOOKUP_POLL_INTERVAL: Duration = Duration::from_millis(20);
/// The most addresses of one name that are tried.
pub(crate) const MAX_ADDRESSES: usize = 4;
/// The most messages that wait for a driver. More are dropped, as by a full socket.
const MAX_WAITING_MESSAGES: usize = 1024;

/// Encoded messages that wait to be sent, each with its destination.
#[derive(Default)]
pub(crate) struct Outbox(VecDeque<(SocketAddr, Vec<u8>)>);

impl Outbox {
    pub fn push(&mut self, destination: SocketAddr, message: &Message) {
        if self.0.len() < MAX_WAITING_MESSAGES {
            self.0.push_back((destination, message.encode()));
        }
    }

    pub fn pop(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        self.0.pop_front()
    }
}

/// Greets all of a hub's addresses, and sends requests to the one that answers first. An answer over
/// the other IP version proves a second address, to which a direct path may be possible too.
pub(crate) struct HubContact {
    nonce: u64,
    source: Arc<dyn Addresses>,
    addresses: Vec<SocketAddr>,
    chosen: Option<SocketAddr>,
    /// The proof from the chosen address.
    proof: Option<AddressProof>,
    other_proof: Option<AddressProof>,
    unanswered_since: Option<Duration>,
}

impl HubContact {
    pub fn new(source: Arc<dyn Addresses>, nonce: u64) -> Self {
        Self {
            nonce,
            source,
            addresses: Vec::new(),
            chosen: None,
            proof: None,
            other_proof: None,
            unanswered_since: None,
        }
    }

    pub fn is_hub(&self, address: SocketAddr) -> bool {
        self.chosen == Some(address) || self.addresses.contains(&address)
    }

    /// Returns the address to which requests and relayed packets go.
    pub fn chosen(&self) -> Option<SocketAddr> {
        self.chosen
    }

    /// Whether the first lookup of the hub's name is still running.
    pub fn is_resolving(&self) -> bool {
        self.source.is_pending()
    }

    pub fn is_silent(&self, now: Duration) -> bool {
        self.unanswered_since.is_some_and(|since| now >= since + HUB_TIMEOUT)
    }

    /// Returns the proofs for a request, or `None` until the hub has answered a greeting.
    pub fn proofs(&self) -> Option<Vec<AddressProof>> {
        Some([self.proof?].into_iter().chain(self.other_proof).collect())
    }

    /// Asks for the proofs that a request does not renew by itself. Call this before each request.
    pub fn greet(&mut self, now: Duration, outbox: &mut Outbox) {
        if self.is_silent(now) {
            // The hub may have moved, or this machine may have lost one IP version.
            self.source.refresh();
            self.proof = None;
            self.other_proof = None;
        }
        self.unanswered_since.get_or_insert(now);
        self.addresses =
            self.source.current().into_iter().take(MAX_ADDRESSES).map(canonical).collect();
        let hello = Message::Hello { nonce: self.nonce, padding: [0; HELLO_PADDING_BYTES] };
        for &address in &self.addresses {
            if self.proof.is_none() || self.is_of_other_version(address) {
                outbox.push(address, &hello);
            }
        }
    }

    /// Takes a challenge from one of the hub's addresses. Returns whether the proofs have changed,
    /// in which case the request should be sent again.
    pub fn on_challenge(&mut self, from: SocketAddr, proof: AddressProof) -> bool {
        if self.proof.is_none() {
            self.chosen = Some(from);
        }
        if self.chosen == Some(from) {
            self.proof.replace(proof) != Some(proof)
        } else {
            self.is_of_other_version(from) && self.other_proof.replace(proof) != Some(proof)
        }
    }

    /// Notes that no request is waiting for an answer.
    pub fn stop_waiting(&mut self) {
        self.unanswered_since = None;
    }

    fn is_of_other_version(&self, address: SocketAddr) -> bool {
        self.chosen.is_some_and(|chosen| chosen.is_ipv4() != address.is_ipv4())
    }
}
