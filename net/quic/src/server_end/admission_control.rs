//! Decides which clients may begin a handshake, and which may stay when it has finished.
//!
//! Anyone can forge a packet's source address. So a connection counts against its address only once
//! a Retry or a whole handshake has validated that address. It then keeps counting against the same
//! address wherever it migrates, or one address could collect any number of connections.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use gloam_netcode::transport::address_bucket;

use super::refusal::Refusal;
use super::server_limits::ServerLimits;

/// Keeps one address from using up all the handshakes of a second.
const HANDSHAKES_PER_ADDRESS_PER_S: usize = 32;

/// What to do with a client's first packet.
pub(super) enum Verdict {
    /// Begin the handshake.
    Begin(Permit),
    /// Send a Retry, which the client must echo to validate its address.
    Retry,
    /// Refuse the connection. That costs no handshake, but QUIC then cannot tell the client why.
    Refuse(Refusal),
    /// Send nothing. The client repeats its packet, and there may be room by then.
    Ignore,
}

/// Records how one connection is counted. It must be returned to [`AdmissionControl::release`].
pub(super) struct Permit {
    /// The address that the connection counts against, or `None` if it is exempt.
    bucket: Option<IpAddr>,
    is_counted_in_bucket: bool,
    /// Whether it counts as a connection. Until then it counts as a handshake.
    is_admitted: bool,
}

impl Permit {
    pub fn is_admitted(&self) -> bool {
        self.is_admitted
    }
}

/// Counts connections and handshakes, and holds them to the [`ServerLimits`].
#[derive(Default)]
pub(super) struct AdmissionControl {
    pub limits: ServerLimits,
    /// Whether the server is shutting down, and so refuses every new client.
    pub is_stopping: bool,
    pub connections: usize,
    /// The handshakes in progress.
    pub handshakes: usize,
    /// How many permits count against each address. An address with none has no entry.
    permits_by_bucket: BTreeMap<IpAddr, usize>,
    this_second: HandshakesInSecond,
}

/// Counts the handshakes that were begun in one second of the clock.
#[derive(Default)]
struct HandshakesInSecond {
    second: u64,
    total: usize,
    by_bucket: BTreeMap<IpAddr, usize>,
}

impl AdmissionControl {
    pub fn new(limits: ServerLimits) -> Self {
        Self { limits, ..Self::default() }
    }

    /// Decides on a client's first packet. Its address `is_validated` if it has echoed a Retry.
    pub fn judge_first_packet(
        &mut self,
        now: Duration,
        address: IpAddr,
        is_validated: bool,
    ) -> Verdict {
        if self.is_stopping {
            return Verdict::Refuse(Refusal::Stopping);
        }
        if self.this_second.second != now.as_secs() {
            self.this_second = HandshakesInSecond { second: now.as_secs(), ..Default::default() };
        }
        let handshake_load = self.handshakes.max(self.this_second.total);
        if !is_validated && handshake_load >= self.limits.handshakes_before_retry {
            return Verdict::Retry;
        }
        let bucket = address_bucket(address);
        let mut permit = Permit { bucket, is_counted_in_bucket: false, is_admitted: false };
        // The limit on all connections is not checked here. A client of a full server still gets a
        // handshake, because only then can it be told the reason.
        if is_validated && !self.has_room_in_bucket(&permit) {
            return Verdict::Refuse(Refusal::AddressFull);
        }
        if handshake_load >= self.limits.handshakes {
            return Verdict::Ignore;
        }
        if is_validated && let Some(bucket) = bucket {
            let begun = self.this_second.by_bucket.entry(bucket).or_default();
            if *begun == HANDSHAKES_PER_ADDRESS_PER_S {
                return Verdict::Ignore;
            }
            *begun += 1;
            self.count_in_bucket(&mut permit);
        }
        self.this_second.total += 1;
        self.handshakes += 1;
        Verdict::Begin(permit)
    }

    /// Admits a client whose handshake has finished, if there is room.
    pub fn admit(&mut self, permit: &mut Permit) -> Result<(), Refusal> {
        if self.connections >= self.limits.connections {
            return Err(Refusal::Full);
        }
        if !self.has_room_in_bucket(permit) {
            return Err(Refusal::AddressFull);
        }
        self.count_in_bucket(permit);
        permit.is_admitted = true;
        self.handshakes -= 1;
        self.connections += 1;
        Ok(())
    }

    /// Stops counting a connection or a handshake that is over.
    pub fn release(&mut self, permit: Permit) {
        if permit.is_admitted {
            self.connections -= 1;
        } else {
            self.handshakes -= 1;
        }
        if permit.is_counted_in_bucket
            && let Some(bucket) = permit.bucket
            && let Some(permits) = self.permits_by_bucket.get_mut(&bucket)
        {
            *permits -= 1;
            if *permits == 0 {
                self.permits_by_bucket.remove(&bucket);
            }
        }
    }

    /// Explains a refusal by [`Self::admit`] to the player.
    pub fn explain(&self, refusal: Refusal) -> String {
        match refusal {
            Refusal::AddressFull => format!(
                "The server takes at most {} connections from one address, and yours has them. \
                 Close one, or ask the host to raise the limit.",
                self.limits.connections_per_address
            ),
            _ => "The server is full. Try again later.".to_owned(),
        }
    }

    /// Whether the permit's address is exempt, counts the permit already, or is under its limit.
    fn has_room_in_bucket(&self, permit: &Permit) -> bool {
        let Some(bucket) = permit.bucket else { return true };
        let permits = self.permits_by_bucket.get(&bucket).copied().unwrap_or(0);
        permit.is_counted_in_bucket || permits < self.limits.connections_per_address
    }

    fn count_in_bucket(&mut self, permit: &mut Permit) {
        if !permit.is_counted_in_bucket
            && let Some(bucket) = permit.bucket
        {
            permit.is_counted_in_bucket = true;
            *self.permits_by_bucket.entry(bucket).or_default() += 1;
        }
    }
}
