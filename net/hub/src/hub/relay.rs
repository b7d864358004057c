//! The relay, which forwards packets between a registered host and a guest who has joined it.

use std::collections::{HashMap, HashSet};
use std::net::SocketAddr;
use std::time::Duration;

use gloam_netcode::transport::MAX_SILENCE;
use gloam_udp::Route;

use super::allowance::Allowance;
use super::block_list::BlockList;
use super::bucket_counts::BucketCounts;
use super::directory::{Directory, HostId};
use super::hub_limits::HubLimits;
use crate::hub_refusal::HubRefusal;

/// A guest may use this much of their rate at once, which is enough to download a game's content.
const GUEST_BURST: Duration = Duration::from_secs(30);
const TOTAL_BURST: Duration = Duration::from_secs(2);
/// A packet counts against a quota with its IP and UDP headers, so that tiny ones are limited too.
const HEADER_BYTES: u64 = 48;

/// The two ends between which one session's packets are forwarded.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub host_id: HostId,
    pub host: Route,
    pub guest: Route,
}

struct Channel {
    ends: Ends,
    guest_addresses: Vec<SocketAddr>,
    /// Only the guest keeps a channel open, so a host cannot flood an address that has gone quiet.
    guest_heard_at: Duration,
    allowance: Allowance,
}

pub(super) enum Forwarding {
    To(Route),
    OverQuota,
    /// The session is not open, or the sender is neither of its ends.
    Unknown,
}

#[derive(Default)]
pub(super) struct Relay {
    by_session: HashMap<u64, Channel>,
    sessions_by_host: HashMap<HostId, HashSet<u64>>,
    counts: BucketCounts,
    allowance: Allowance,
}

impl Relay {
    pub fn guests(&self) -> usize {
        self.by_session.len()
    }

    pub fn host_route(&self, session: u64) -> Option<Route> {
        Some(self.by_session.get(&session)?.ends.host)
    }

    /// Returns the host of a session, and the addresses of its guest.
    pub fn introduction(&self, session: u64) -> Option<(HostId, Vec<SocketAddr>)> {
        let channel = self.by_session.get(&session)?;
        Some((channel.ends.host_id, channel.guest_addresses.clone()))
    }

    /// Opens a session, or gives an open one its new ends.
    pub fn open(
        &mut self,
        now: Duration,
        session: u64,
        ends: Ends,
        guest_addresses: Vec<SocketAddr>,
        limits: &HubLimits,
    ) -> Result<(), HubRefusal> {
        let old = self.by_session.get(&session);
        let allowance = old.map(|channel| channel.allowance).unwrap_or_default();
        let old_ends = old.map(|channel| channel.ends);
        match old_ends {
            None if self.by_session.len() >= limits.guests => return Err(HubRefusal::Full),
            Some(old) if old.host_id.key != ends.host_id.key => return Err(HubRefusal::NotFound),
            _ => {}
        }
        let is_new_to_host = old_ends.is_none_or(|old| old.host_id != ends.host_id);
        let guests_of_host = self.sessions_by_host.get(&ends.host_id).map_or(0, HashSet::len);
        if is_new_to_host && guests_of_host >= limits.guests_per_host {
            return Err(HubRefusal::HostFull);
        }
        self.counts.replace(
            old_ends.map(|old| old.guest),
            ends.guest,
            limits.guests_per_address,
        )?;

        if let Some(sessions) = old_ends.and_then(|old| self.sessions_by_host.get_mut(&old.host_id))
        {
            sessions.remove(&session);
        }
        self.sessions_by_host.entry(ends.host_id).or_default().insert(session);
        let channel = Channel { ends, guest_addresses, guest_heard_at: now, allowance };
        self.by_session.insert(session, channel);
        Ok(())
    }

    /// Has a host's guests follow it to `route`.
    pub fn set_host_route(&mut self, id: HostId, route: Route) {
        for session in self.sessions_by_host.get(&id).into_iter().flatten() {
            if let Some(channel) = self.by_session.get_mut(session) {
                channel.ends.host = route;
            }
        }
    }

    /// Decides where a packet of this size goes.
    pub fn forward(
        &mut self,
        now: Duration,
        from: SocketAddr,
        session: u64,
        packet_bytes: usize,
        limits: &HubLimits,
    ) -> Forwarding {
        let Some(channel) = self.by_session.get_mut(&session) else { return Forwarding::Unknown };
        let destination = if from == channel.ends.guest.remote {
            channel.guest_heard_at = now;
            channel.ends.host
        } else if from == channel.ends.host.remote {
            channel.ends.guest
        } else {
            return Forwarding::Unknown;
        };
        let bytes = packet_bytes as u64 + HEADER_BYTES;
        let is_allowed = channel.allowance.take(now, bytes, limits.guest_bytes_per_s, GUEST_BURST)
            && self.allowance.take(now, bytes, limits.relay_bytes_per_s, TOTAL_BURST);
        if is_allowed { Forwarding::To(destination) } else { Forwarding::OverQuota }
    }

    /// Closes each session whose host has gone, or whose guest is silent or blocked.
    pub fn sweep(&mut self, now: Duration, directory: &Directory, blocked: &BlockList) {
        self.by_session.retain(|session, channel| {
            let Ends { host_id, guest, .. } = channel.ends;
            let stays = now < channel.guest_heard_at + MAX_SILENCE
                && directory.get(host_id).is_some()
                && !blocked.has_any_of(&channel.guest_addresses);
            if !stays {
                self.counts.remove(guest);
                if let Some(sessions) = self.sessions_by_host.get_mut(&host_id) {
                    sessions.remove(session);
                }
            }
            stays
        });
        self.sessions_by_host.retain(|_, sessions| !sessions.is_empty());
    }
}
