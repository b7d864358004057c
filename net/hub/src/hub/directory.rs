//! The hosts that are registered at a hub, and the list of those that asked to be shown.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_udp::Route;

use super::block_list::BlockList;
use super::bucket_counts::BucketCounts;
use super::hub_limits::HubLimits;
use crate::claim::Claim;
use crate::hub_refusal::HubRefusal;
use crate::invite_token::InviteToken;
use crate::listed_server::{ListedServer, place_of};
use crate::message::Message;
use crate::wire::{Field, MAX_MESSAGE_BYTES};

/// A host that has been silent for this long is forgotten. It has missed three registrations.
const HOST_TIMEOUT: Duration = Duration::from_secs(15);
/// The most hosts that share one key.
const MAX_SIBLINGS: usize = 256;
/// The size of a page that holds no server.
const EMPTY_PAGE_BYTES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct HostId {
    pub key: Identity,
    pub instance: u64,
}

impl HostId {
    pub fn of(claim: &Claim) -> Self {
        Self { key: claim.key(), instance: claim.instance }
    }
}

pub(super) struct Entry {
    pub route: Route,
    /// The host's proved addresses, of which there is at least one.
    pub addresses: Vec<SocketAddr>,
    pub claim: Claim,
    pub round_trip_ms: u16,
    pub heard_at: Duration,
}

#[derive(Default)]
pub(super) struct Directory {
    entries: BTreeMap<HostId, Entry>,
    listed: BTreeSet<HostId>,
    counts: BucketCounts,
}

impl Directory {
    pub fn hosts(&self) -> usize {
        self.entries.len()
    }

    pub fn listed_hosts(&self) -> usize {
        self.listed.len()
    }

    pub fn get(&self, id: HostId) -> Option<&Entry> {
        self.entries.get(&id)
    }

    /// Adds a host, or replaces its entry.
    pub fn insert(
        &mut self,
        id: HostId,
        entry: Entry,
        limits: &HubLimits,
    ) -> Result<(), HubRefusal> {
        let old_route = self.get(id).map(|old| old.route);
        if old_route.is_none() && self.entries.len() >= limits.hosts {
            return Err(HubRefusal::Full);
        }
        if old_route.is_none() && self.siblings(id.key).count() >= MAX_SIBLINGS {
            return Err(HubRefusal::HostFull);
        }
        self.counts.replace(old_route, entry.route, limits.hosts_per_address)?;
        if entry.claim.status.is_some() {
            self.listed.insert(id);
        } else {
            self.listed.remove(&id);
        }
        self.entries.insert(id, entry);
        Ok(())
    }

    /// Returns the host that a guest asks for. Of several siblings it is the one that was heard
    /// last, which is the least likely to have died.
    pub fn find(
        &self,
        key: Identity,
        token: Option<InviteToken>,
        instance: Option<u64>,
    ) -> Option<(HostId, &Entry)> {
        let fitting = self.siblings(key).filter(|(id, entry)| {
            entry.claim.admits(token) && instance.is_none_or(|wanted| wanted == id.instance)
        });
        fitting.max_by_key(|(_, entry)| entry.heard_at).map(|(id, entry)| (*id, entry))
    }

    /// Returns the first page of the listed servers whose places are from `first` to `last`.
    pub fn page(&self, nonce: u64, first: u64, last: u64) -> Message {
        let mut first_key = Identity([0; 32]);
        first_key.0[..8].copy_from_slice(&first.to_be_bytes());
        let from_first = self.listed.range(HostId { key: first_key, instance: 0 }..);

        let mut servers: Vec<ListedServer> = Vec::new();
        let mut page_bytes = EMPTY_PAGE_BYTES;
        let mut next = None;
        for id in from_first.take_while(|id| place_of(id.key) <= last) {
            if servers.last().is_some_and(|previous| previous.key == id.key) {
                continue;
            }
            let entry = &self.entries[id];
            let server = ListedServer {
                key: id.key,
                address: entry.addresses[0],
                round_trip_ms: entry.round_trip_ms,
                status: entry.claim.status.clone().unwrap_or_default(),
            };
            page_bytes += server.to_bytes().len();
            if page_bytes > MAX_MESSAGE_BYTES {
                // Keys that share their place must not make the list go round in a circle.
                next = Some(place_of(id.key).max(first.saturating_add(1)));
                break;
            }
            servers.push(server);
        }
        Message::Page { nonce, first, next, total: self.listed.len() as u32, servers }
    }

    /// Removes the hosts that are silent or blocked.
    pub fn sweep(&mut self, now: Duration, blocked: &BlockList) {
        self.entries.retain(|id, entry| {
            let is_blocked = blocked.has_key(id.key) || blocked.has_any_of(&entry.addresses);
            let stays = now < entry.heard_at + HOST_TIMEOUT && !is_blocked;
            if !stays {
                self.listed.remove(id);
                self.counts.remove(entry.route);
            }
            stays
        });
    }

    fn siblings(&self, key: Identity) -> impl Iterator<Item = (&HostId, &Entry)> {
        self.entries.range(HostId { key, instance: 0 }..=HostId { key, instance: u64::MAX })
    }
}
