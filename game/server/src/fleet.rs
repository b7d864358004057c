//! What a server knows of its siblings, and the letters between them.

mod choice;
mod hand_overs;
mod status;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use gloam_netcode::push_bounded;
use gloam_netcode::transport::Identity;
use gloam_protocol::{
    FAILED_HAND_OVER_MEMORY, FailedHandOver, HandOverFailure, Mode, Online, Reply, Ticket,
};

use self::hand_overs::RecentHandOvers;
pub(crate) use self::hand_overs::{Placement, QueuedGroup};
use crate::fleet_protocol::{FleetMessage, Heartbeat, HeartbeatRow, PlayerInfo, release};
use crate::storage::{Answer, Query, StoreReply, StoreRequest};
use crate::store_client::{StoreClient, StoreUser};

const POST_PERIOD: Duration = Duration::from_millis(200);
const POSTS_A_ROLL: u64 = 3;
/// A sibling whose beat stands still for this long is sent nobody.
const SILENCE: Duration = Duration::from_secs(2);
const LETTER_LIFE: Duration = Duration::from_secs(5);
const MAX_LETTERS: usize = 512;

/// A server's place in a fleet.
#[derive(Clone, Debug)]
pub struct Membership {
    pub name: String,
    /// See [`HeartbeatRow::number`].
    pub number: u64,
}

/// For the host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SiblingInfo {
    pub address: String,
    pub release: String,
    /// These three are unknown for one of another release.
    pub players: Option<u32>,
    pub is_draining: bool,
    pub has_other_packs: bool,
    /// How a player lately failed to get into it.
    pub hand_over_failure: Option<HandOverFailure>,
}

pub(crate) enum FleetEvent {
    Send(Identity, Reply),
    /// The player is to be redirected to a sibling.
    Redirect(Identity, Box<Ticket>),
    /// No countdown of the mode's queue may end before this time, since more players may be coming.
    HoldQueue(Mode, Duration),
    /// A sibling has sent this message.
    Message(FleetMessage),
}

/// Does nothing until the server [joins](Self::join) a fleet and has an [address](Self::set_address).
///
/// Call [`post_status`](Self::post_status) whenever it [is due](Self::is_due), and drain
/// [`poll_store`](Self::poll_store). After any call drain
/// [`poll_event`](Self::poll_event).
///
/// Nothing here is agreed on. What it knows may be stale, which costs a player a second hand-over
/// at worst: only the store's revisions and leases guard a character.
pub(crate) struct Fleet {
    membership: Option<Membership>,
    /// With whether it is on loopback.
    address: Option<(String, bool)>,
    content_hash: [u8; 32],
    store: StoreClient<()>,
    beat: u64,
    next_post: Duration,
    siblings: BTreeMap<u64, Sibling>,
    has_read: bool,
    outbox: VecDeque<(Duration, u64, FleetMessage)>,
    letters_written: u64,
    /// Of them, those that a posting has carried.
    letters_posted: u64,
    recent: RecentHandOvers,
    events: VecDeque<FleetEvent>,
}

struct Sibling {
    posting: HeartbeatRow,
    /// When its beat was last seen to move.
    beat_at: Option<Duration>,
    letters_read: u64,
    /// When each player was sent who may not be in its heartbeat yet.
    arrivals: VecDeque<Duration>,
    /// What the log has said of it.
    remark: &'static str,
    /// The last failed hand-over to it that a player reported, and when they did.
    failure: Option<(Duration, HandOverFailure)>,
}

impl Sibling {
    fn is_alive(&self, now: Duration) -> bool {
        self.beat_at.is_some_and(|at| now < at + SILENCE)
    }

    fn recent_failure(&self, now: Duration) -> Option<HandOverFailure> {
        let (reported_at, cause) = self.failure?;
        (now < reported_at + FAILED_HAND_OVER_MEMORY).then_some(cause)
    }
}

impl Fleet {
    pub fn new() -> Self {
        Self {
            membership: None,
            address: None,
            content_hash: [0; 32],
            store: StoreClient::new(StoreUser::Fleet),
            beat: 0,
            next_post: Duration::ZERO,
            siblings: BTreeMap::new(),
            has_read: false,
            outbox: VecDeque::new(),
            letters_written: 0,
            letters_posted: 0,
            recent: RecentHandOvers::default(),
            events: VecDeque::new(),
        }
    }

    pub fn join(&mut self, membership: Membership) {
        self.membership = Some(membership);
    }

    pub fn set_address(&mut self, address: String, is_on_loopback: bool) {
        self.address = Some((address, is_on_loopback));
    }

    /// Posts no more, so that its siblings soon send it nobody.
    pub fn shut_down(&mut self) {
        self.address = None;
    }

    pub fn membership(&self) -> Option<&Membership> {
        self.membership.as_ref()
    }

    pub fn write(&mut self, now: Duration, letter: FleetMessage) {
        if self.membership.is_some() {
            self.letters_written += 1;
            push_bounded(&mut self.outbox, MAX_LETTERS, (now, self.letters_written, letter));
        }
    }

    pub fn next_wake(&self) -> Option<Duration> {
        let is_listed = self.membership.is_some() && self.address.is_some();
        is_listed.then_some(self.next_post)
    }

    /// A posting that failed is not repeated, since the next is newer.
    pub fn is_due(&mut self, now: Duration) -> bool {
        if self.next_wake().is_none_or(|at| now < at) {
            return false;
        }
        self.next_post = now + POST_PERIOD;
        self.store.retry(now, |()| true);
        !self.store.is_waiting()
    }

    /// Whether this posting is to list every player, which only `admin` reads.
    fn wants_roll(&self) -> bool {
        self.beat.is_multiple_of(POSTS_A_ROLL)
    }

    fn post(&mut self, now: Duration, heartbeat: Heartbeat, roll: Option<Vec<PlayerInfo>>) {
        let (Some(Membership { name, number }), Some((address, is_on_loopback))) =
            (self.membership.clone(), self.address.clone())
        else {
            return;
        };
        let is_old =
            |it: &mut (Duration, u64, _)| it.1 <= self.letters_posted && it.0 + LETTER_LIFE < now;
        while self.outbox.pop_front_if(is_old).is_some() {}
        self.beat += 1;
        self.letters_posted = self.letters_written;
        self.content_hash = heartbeat.content_hash;
        let letters =
            self.outbox.iter().map(|(_, number, letter)| (*number, letter.clone())).collect();
        let heartbeat = Some(Heartbeat { is_on_loopback, letters, ..heartbeat });
        let own = HeartbeatRow { number, beat: self.beat, release: release(), address, heartbeat };
        self.store.ask((), Query::PublishHeartbeat { fleet: name, own: own.into(), players: roll });
    }

    pub fn poll_store(&mut self) -> Option<StoreRequest> {
        self.store.poll()
    }

    pub fn awaits(&self, reply: &StoreReply) -> bool {
        self.store.awaits(reply.id)
    }

    pub fn handle_store(&mut self, now: Duration, reply: StoreReply) {
        let Some((.., Ok(Answer::Siblings(postings)))) = self.store.handle(now, reply) else {
            return;
        };
        let mut known = std::mem::take(&mut self.siblings);
        for posting in postings {
            let sibling = self.read(now, known.remove(&posting.number), posting);
            self.siblings.insert(sibling.posting.number, sibling);
        }
        self.has_read = true;
    }

    pub fn poll_event(&mut self) -> Option<FleetEvent> {
        self.events.pop_front()
    }

    /// Takes a player's word that a sibling did not let them in, and warns the host.
    ///
    /// Anyone can say that, so the sibling only becomes the last choice for other players. The log
    /// gets a line for each sibling at most once in [`FAILED_HAND_OVER_MEMORY`].
    fn note_failure(&mut self, now: Duration, failure: FailedHandOver) {
        let sibling = self.siblings.get_mut(&failure.sibling);
        let Some(sibling) = sibling.filter(|sibling| sibling.is_alive(now)) else { return };
        if sibling.recent_failure(now).is_none() {
            let address = &sibling.posting.address;
            tracing::warn!(
                address,
                cause = failure.cause.advice(),
                "a hand-over to a sibling failed"
            );
        }
        sibling.failure = Some((now, failure.cause));
    }

    pub fn has_siblings(&self, now: Duration) -> bool {
        self.heartbeats(now).next().is_some()
    }

    pub fn online(&self, now: Duration) -> impl Iterator<Item = &Online> {
        self.heartbeats(now).map(|(_, heartbeat)| &heartbeat.online)
    }

    pub fn siblings(&self, now: Duration) -> Vec<SiblingInfo> {
        let info = |sibling: &Sibling| {
            let heartbeat = sibling.posting.heartbeat.as_ref();
            SiblingInfo {
                address: sibling.posting.address.clone(),
                release: sibling.posting.release.clone(),
                players: heartbeat.map(|heartbeat| heartbeat.online.count),
                is_draining: heartbeat.is_some_and(|heartbeat| heartbeat.is_draining),
                has_other_packs: heartbeat
                    .is_some_and(|heartbeat| heartbeat.content_hash != self.content_hash),
                hand_over_failure: sibling.recent_failure(now),
            }
        };
        self.alive(now).map(info).collect()
    }

    fn read(
        &mut self,
        now: Duration,
        known: Option<Sibling>,
        mut posting: HeartbeatRow,
    ) -> Sibling {
        let letters = posting
            .heartbeat
            .as_mut()
            .map(|it| std::mem::take(&mut it.letters))
            .unwrap_or_default();
        let newest = letters.last().map_or(0, |letter| letter.0);
        let mut sibling = match known {
            Some(known) if known.posting.beat == posting.beat => return known,
            Some(known) => Sibling { posting, beat_at: Some(now), ..known },
            None => {
                // What was written before this server started is not for it.
                let letters_read = if self.has_read { 0 } else { newest };
                Sibling {
                    posting,
                    beat_at: None,
                    letters_read,
                    arrivals: VecDeque::new(),
                    remark: "",
                    failure: None,
                }
            }
        };
        let unread = letters.into_iter().filter(|(number, _)| *number > sibling.letters_read);
        self.events.extend(unread.map(|(_, message)| FleetEvent::Message(message)));
        sibling.letters_read = sibling.letters_read.max(newest);
        sibling.arrivals.retain(|&at| at + SILENCE > now);
        self.remark_on(&mut sibling);
        sibling
    }

    fn remark_on(&self, Sibling { posting, beat_at, remark, .. }: &mut Sibling) {
        const FITS: &str = "found a sibling";
        let new = match &posting.heartbeat {
            _ if beat_at.is_none() => return,
            None => "a sibling is of another release, and is sent nobody",
            Some(it) if it.content_hash != self.content_hash => {
                "a sibling's packs differ from this server's, so their queues stay apart"
            }
            Some(_) => FITS,
        };
        let HeartbeatRow { address, release, .. } = posting;
        match std::mem::replace(remark, new) {
            old if old == new => {}
            _ if new == FITS => tracing::info!(address, "{new}"),
            _ => tracing::warn!(address, release, "{new}"),
        }
    }

    fn alive(&self, now: Duration) -> impl Iterator<Item = &Sibling> {
        self.siblings.values().filter(move |sibling| sibling.is_alive(now))
    }

    /// Of those that are alive and of this release, oldest first.
    fn heartbeats(&self, now: Duration) -> impl Iterator<Item = (&Sibling, &Heartbeat)> {
        self.alive(now).filter_map(|sibling| Some((sibling, sibling.posting.heartbeat.as_ref()?)))
    }
}
