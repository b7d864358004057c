//! Who may begin a handshake, and who may stay once it has ended.
//!
//! Anyone can forge a packet's source, so an address is charged only once a Retry or a whole
//! handshake has proved it. A connection stays charged to that address wherever it moves.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use gloam_netcode::transport::address_bucket;

use super::server_stats::Refusal;

/// So that one address cannot use up every handshake of a second.
const HANDSHAKES_PER_ADDRESS_PER_S: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct ServerLimits {
    pub connections: usize,
    /// IPv6 addresses count by their /64, and loopback is exempt.
    pub connections_per_address: usize,
    /// With this many in progress, or begun in this second, a client is not answered.
    pub handshakes: usize,
    /// With this many in progress, or begun in this second, a client must first prove its address.
    pub handshakes_before_retry: usize,
}

impl Default for ServerLimits {
    fn default() -> Self {
        Self {
            connections: 4096,
            connections_per_address: 64,
            handshakes: 512,
            handshakes_before_retry: 64,
        }
    }
}

/// The answer to a client's first packet.
pub(super) enum Verdict {
    Begin(Permit),
    Retry,
    /// Costs no handshake, but QUIC then carries no words.
    Refuse(Refusal),
    /// The client repeats its packet, and may find room then.
    Ignore,
}

/// One connection's place in the counts. It must go back to [`AdmissionControl::release`].
pub(super) struct Permit {
    bucket: Option<IpAddr>,
    charged: bool,
    admitted: bool,
}

impl Permit {
    pub fn is_admitted(&self) -> bool {
        self.admitted
    }
}

#[derive(Default)]
pub(super) struct AdmissionControl {
    pub stopping: bool,
    pub connections: usize,
    pub handshakes: usize,
    pub limits: ServerLimits,
    held: BTreeMap<IpAddr, usize>,
    second: Second,
}

/// The handshakes begun in one second of the clock.
#[derive(Default)]
struct Second {
    number: u64,
    begun: usize,
    begun_by: BTreeMap<IpAddr, usize>,
}

impl AdmissionControl {
    pub fn new(limits: ServerLimits) -> Self {
        Self { limits, ..Self::default() }
    }

    pub fn judge(&mut self, now: Duration, address: IpAddr, proved: bool) -> Verdict {
        if self.second.number != now.as_secs() {
            self.second = Second { number: now.as_secs(), ..Second::default() };
        }
        let load = self.handshakes.max(self.second.begun);
        let mut permit =
            Permit { bucket: address_bucket(address), charged: false, admitted: false };
        if self.stopping {
            return Verdict::Refuse(Refusal::Stopping);
        }
        if !proved && load >= self.limits.handshakes_before_retry {
            return Verdict::Retry;
        }
        // One who finds it full gets a handshake all the same, so as to be told that in words.
        if proved && let Err(refusal) = self.check_address(&permit) {
            return Verdict::Refuse(refusal);
        }
        if load >= self.limits.handshakes {
            return Verdict::Ignore;
        }
        if proved && let Some(bucket) = permit.bucket {
            let begun = self.second.begun_by.entry(bucket).or_default();
            if *begun == HANDSHAKES_PER_ADDRESS_PER_S {
                return Verdict::Ignore;
            }
            *begun += 1;
            self.charge(&mut permit);
        }
        self.second.begun += 1;
        self.handshakes += 1;
        Verdict::Begin(permit)
    }

    /// Decides on a client whose handshake has ended, and who can therefore be told a reason.
    pub fn admit(&mut self, permit: &mut Permit) -> Result<(), Refusal> {
        if self.connections >= self.limits.connections {
            return Err(Refusal::Full);
        }
        self.check_address(permit)?;
        self.charge(permit);
        permit.admitted = true;
        self.handshakes -= 1;
        self.connections += 1;
        Ok(())
    }

    pub fn release(&mut self, permit: Permit) {
        *if permit.admitted { &mut self.connections } else { &mut self.handshakes } -= 1;
        if let Some(bucket) = permit.bucket.filter(|_| permit.charged)
            && let Some(held) = self.held.remove(&bucket).filter(|held| *held > 1)
        {
            self.held.insert(bucket, held - 1);
        }
    }

    /// What [`Self::admit`]'s refusal means, for the player.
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

    fn check_address(&self, permit: &Permit) -> Result<(), Refusal> {
        let Some(bucket) = permit.bucket.filter(|_| !permit.charged) else {
            return Ok(());
        };
        if self.held.get(&bucket).copied().unwrap_or(0) >= self.limits.connections_per_address {
            return Err(Refusal::AddressFull);
        }
        Ok(())
    }

    fn charge(&mut self, permit: &mut Permit) {
        if let Some(bucket) = permit.bucket
            && !std::mem::replace(&mut permit.charged, true)
        {
            *self.held.entry(bucket).or_default() += 1;
        }
    }
}
