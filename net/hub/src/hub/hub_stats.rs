//! A hub's counters.

use crate::hub_refusal::HubRefusal;

/// A hub's counters. All but the first three are totals since the hub started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HubStats {
    /// The registered hosts.
    pub hosts: usize,
    /// The hosts that have asked to be listed.
    pub listed_hosts: usize,
    /// The guests for whom the relay is open.
    pub guests: usize,
    /// The bytes of UDP payload received.
    pub received_bytes: u64,
    /// The bytes of UDP payload sent.
    pub sent_bytes: u64,
    /// The packets that were relayed.
    pub relayed_packets: u64,
    /// The bytes of UDP payload that were relayed.
    pub relayed_bytes: u64,
    pub(super) junk: u64,
    pub(super) unknown_sessions: u64,
    pub(super) over_quota: u64,
    pub(super) over_request_rate: u64,
    /// The total for each [`HubRefusal`], indexed by its variant.
    pub(super) refusals: [u64; HubRefusal::ALL.len()],
}

impl HubStats {
    /// Returns each reason for refusing a request or a packet, as a metric's label, with its total.
    pub fn refusals(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        let dropped = [
            ("junk", self.junk),
            ("unknown_session", self.unknown_sessions),
            ("byte_quota", self.over_quota),
            ("request_rate", self.over_request_rate),
        ];
        HubRefusal::ALL.map(|(_, label)| label).into_iter().zip(self.refusals).chain(dropped)
    }
}
