//! What a server knows of the other servers of its fleet, which are called its siblings.
//!
//! Servers never connect to each other. Each publishes a heartbeat to the shared database, and
//! reads those of its siblings. Messages between servers travel inside the heartbeats.

mod choice;
mod hand_over_group;
mod hand_overs;
mod membership;
mod sibling;
mod sibling_info;
mod status;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use gloam_netcode::push_bounded;
use gloam_netcode::transport::Identity;
use gloam_protocol::{Mode, Online, Reply, Ticket};

pub(crate) use self::hand_overs::LoginDecision;
use self::hand_overs::RecentHandOvers;
pub use self::membership::Membership;
use self::sibling::Sibling;
pub use self::sibling_info::SiblingInfo;
use crate::fleet_protocol::{FleetMessage, Heartbeat, HeartbeatRow, PlayerInfo, release};
use crate::storage::{Answer, Query, StoreReply, StoreRequest};
use crate::store_client::{StoreClient, StoreUser};

const HEARTBEAT_PERIOD: Duration = Duration::from_millis(200);
/// The list of players is long and only admin commands read it, so only every third heartbeat has
/// it.
const HEARTBEATS_PER_PLAYER_LIST: u64 = 3;
/// How long a message is repeated in the heartbeats, so that a slow sibling does not miss it.
const MESSAGE_LIFETIME: Duration = Duration::from_secs(5);
const MAX_QUEUED_MESSAGES: usize = 512;

pub(crate) enum FleetEvent {
    Send(Identity, Reply),
    /// The player is to be redirected to a sibling.
    Redirect(Identity, Box<Ticket>),
    /// No countdown of the mode's queue may end before this time, since more players may be coming.
    HoldQueue(Mode, Duration),
    /// A sibling has sent this message.
    Message(FleetMessage),
}

/// This server's part in a fleet. It does nothing until the server [joins](Self::join) a fleet and
/// has an [address](Self::set_address).
///
/// Call [`publish_heartbeat`](Self::publish_heartbeat) whenever a heartbeat [is due](Self::is_due). After any
/// call drain [`poll_event`](Self::poll_event) and [`poll_store`](Self::poll_store).
///
/// The servers need no consensus. If a heartbeat is out of date, the worst case is that a player is
/// redirected twice. Only the store's revisions and leases protect a character.
pub(crate) struct Fleet {
    membership: Option<Membership>,
    /// The address that players dial.
    address: Option<String>,
    is_on_loopback: bool,
    content_hash: [u8; 32],
    store: StoreClient<()>,
    beat: u64,
    next_heartbeat_at: Duration,
    /// The siblings by number, so the oldest is first.
    siblings: BTreeMap<u64, Sibling>,
    /// Whether the siblings' rows have been read at least once.
    has_read_rows: bool,
    outbox: VecDeque<OutgoingMessage>,
    messages_queued: u64,
    /// How many of the queued messages have been in a heartbeat.
    messages_published: u64,
    recent: RecentHandOvers,
    events: VecDeque<FleetEvent>,
}

struct OutgoingMessage {
    queued_at: Duration,
    number: u64,
    message: FleetMessage,
}

impl Fleet {
    pub fn new() -> Self {
        Self {
            membership: None,
            address: None,
            is_on_loopback: false,
            content_hash: [0; 32],
            store: StoreClient::new(StoreUser::Fleet),
            beat: 0,
            next_heartbeat_at: Duration::ZERO,
            siblings: BTreeMap::new(),
            has_read_rows: false,
            outbox: VecDeque::new(),
            messages_queued: 0,
            messages_published: 0,
            recent: RecentHandOvers::default(),
            events: VecDeque::new(),
        }
    }

    pub fn join(&mut self, membership: Membership) {
        self.membership = Some(membership);
    }

    pub fn set_address(&mut self, address: String, is_on_loopback: bool) {
        self.address = Some(address);
        self.is_on_loopback = is_on_loopback;
    }

    /// Stops the heartbeats, so that the siblings soon send no more players here.
    pub fn shut_down(&mut self) {
        self.address = None;
    }

    pub fn membership(&self) -> Option<&Membership> {
        self.membership.as_ref()
    }

    /// Queues a message for the siblings. It leaves with the next heartbeat.
    pub fn send_to_siblings(&mut self, now: Duration, message: FleetMessage) {
        if self.membership.is_some() {
            self.messages_queued += 1;
            let outgoing =
                OutgoingMessage { queued_at: now, number: self.messages_queued, message };
            push_bounded(&mut self.outbox, MAX_QUEUED_MESSAGES, outgoing);
        }
    }

    pub fn next_wake(&self) -> Option<Duration> {
        let is_listed = self.membership.is_some() && self.address.is_some();
        is_listed.then_some(self.next_heartbeat_at)
    }

    /// Returns whether to publish a heartbeat now, and schedules the next. A heartbeat that the
    /// store failed to take is not retried, because the next one replaces it.
    pub fn is_due(&mut self, now: Duration) -> bool {
        if self.next_wake().is_none_or(|at| now < at) {
            return false;
        }
        self.next_heartbeat_at = now + HEARTBEAT_PERIOD;
        self.store.retry(now, |()| true);
        !self.store.is_waiting()
    }

    /// Whether the next heartbeat comes with the list of players.
    fn is_player_list_due(&self) -> bool {
        self.beat.is_multiple_of(HEARTBEATS_PER_PLAYER_LIST)
    }

    fn publish(&mut self, now: Duration, heartbeat: Heartbeat, players: Option<Vec<PlayerInfo>>) {
        let Some(Membership { name, number }) = self.membership.clone() else { return };
        let Some(address) = self.address.clone() else { return };
        let has_expired = |outgoing: &mut OutgoingMessage| {
            outgoing.number <= self.messages_published
                && outgoing.queued_at + MESSAGE_LIFETIME < now
        };
        while self.outbox.pop_front_if(has_expired).is_some() {}
        self.beat += 1;
        self.messages_published = self.messages_queued;
        self.content_hash = heartbeat.content_hash;
        let messages = self
            .outbox
            .iter()
            .map(|outgoing| (outgoing.number, outgoing.message.clone()))
            .collect();
        let heartbeat =
            Some(Heartbeat { is_on_loopback: self.is_on_loopback, messages, ..heartbeat });
        let own = HeartbeatRow { number, beat: self.beat, release: release(), address, heartbeat };
        self.store.ask((), Query::PublishHeartbeat { fleet: name, own: own.into(), players });
    }

    pub fn poll_store(&mut self) -> Option<StoreRequest> {
        self.store.poll()
    }

    pub fn awaits(&self, reply: &StoreReply) -> bool {
        self.store.awaits(reply.id)
    }

    pub fn handle_store(&mut self, now: Duration, reply: StoreReply) {
        let Some((.., Ok(Answer::Siblings(rows)))) = self.store.handle(now, reply) else {
            return;
        };
        let mut known = std::mem::take(&mut self.siblings);
        for row in rows {
            let sibling = self.read_row(now, known.remove(&row.number), row);
            self.siblings.insert(sibling.row.number, sibling);
        }
        self.has_read_rows = true;
    }

    pub fn poll_event(&mut self) -> Option<FleetEvent> {
        self.events.pop_front()
    }

    /// Whether any sibling is alive and of this release.
    pub fn has_siblings(&self, now: Duration) -> bool {
        self.heartbeats(now).next().is_some()
    }

    /// Returns each sibling's list of online players.
    pub fn online(&self, now: Duration) -> impl Iterator<Item = &Online> {
        self.heartbeats(now).map(|(_, heartbeat)| &heartbeat.online)
    }

    pub fn siblings(&self, now: Duration) -> Vec<SiblingInfo> {
        let info = |sibling: &Sibling| {
            let heartbeat = sibling.row.heartbeat.as_ref();
            SiblingInfo {
                address: sibling.row.address.clone(),
                release: sibling.row.release.clone(),
                players: heartbeat.map(|heartbeat| heartbeat.online.count),
                is_draining: heartbeat.is_some_and(|heartbeat| heartbeat.is_draining),
                has_other_packs: heartbeat
                    .is_some_and(|heartbeat| heartbeat.content_hash != self.content_hash),
                hand_over_failure: sibling.recent_failure(now),
            }
        };
        self.alive(now).map(info).collect()
    }

    fn alive(&self, now: Duration) -> impl Iterator<Item = &Sibling> {
        self.siblings.values().filter(move |sibling| sibling.is_alive(now))
    }

    /// Returns the siblings that are alive and of this release, oldest first, with their
    /// heartbeats.
    fn heartbeats(&self, now: Duration) -> impl Iterator<Item = (&Sibling, &Heartbeat)> {
        self.alive(now).filter_map(|sibling| Some((sibling, sibling.row.heartbeat.as_ref()?)))
    }
}
