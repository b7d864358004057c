//! The reports and searches that moderators see, and their acts on the way into the record.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use gloam_netcode::push_bounded;
use gloam_netcode::transport::Identity;
use gloam_protocol::{Desk, MAX_ON_DESK, OfflinePlayer, PlayerId, PlayerReport, Presence};
use gloam_rules::SeededRng;
use rand::RngExt;

use crate::storage::{Act, Answer, Query, StoreError, StoreReply, StoreRequest, StoredPlayer};
use crate::store_client::{StoreClient, StoreUser};

/// Acts that may wait for the database. Past it there are no more, since each must be recorded.
const MAX_UNRECORDED: usize = 256;

pub(crate) struct Moderation {
    dice: SeededRng,
    /// Oldest first, each with whom it is about.
    reports: VecDeque<(Identity, PlayerReport)>,
    /// For each moderator who is connected, their last search.
    present: BTreeMap<Identity, Search>,
    store: StoreClient<Errand>,
}

#[derive(Default)]
struct Search {
    text: String,
    online: Vec<Presence>,
    stored: Vec<StoredPlayer>,
}

/// What the store was asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Errand {
    Act,
    SearchBy(Identity),
}

pub(crate) enum ModerationEvent {
    /// The store has recorded the act, or refused it.
    Recorded(Box<Act>, Result<(), StoreError>),
    DeskChanged(Identity),
}

impl Moderation {
    pub fn new(dice: SeededRng) -> Self {
        let store = StoreClient::new(StoreUser::Moderation);
        Self { dice, reports: VecDeque::new(), present: BTreeMap::new(), store }
    }

    /// Says whether that is a change.
    pub fn set_present(&mut self, player: Identity, is_present: bool) -> bool {
        match is_present {
            true if self.present.contains_key(&player) => false,
            true => self.present.insert(player, Search::default()).is_none(),
            false => self.present.remove(&player).is_some(),
        }
    }

    pub fn present(&self) -> Vec<Identity> {
        self.present.keys().copied().collect()
    }

    pub fn desk(&self, moderator: Identity) -> Option<Desk> {
        let search = self.present.get(&moderator)?;
        let stored = search.stored.iter().map(|player| OfflinePlayer {
            id: player.owner.into(),
            name: player.name.clone(),
            is_banned: player.is_banned,
            is_muted: player.is_muted,
        });
        let is_online = |id| search.online.iter().any(|presence| presence.id == id);
        Some(Desk {
            reports: self.reports.iter().map(|(_, report)| report.clone()).collect(),
            found: search.online.clone(),
            offline: stored.filter(|player| !is_online(player.id)).collect(),
        })
    }

    /// Asks the store. Those who are online come through [`add_found`](Self::add_found).
    pub fn begin_search(&mut self, moderator: Identity, text: &str) {
        let Some(search) = self.present.get_mut(&moderator) else { return };
        *search = Search { text: text.to_owned(), ..Search::default() };
        self.store.ask(Errand::SearchBy(moderator), Query::Find { text: text.to_owned() });
    }

    pub fn add_found(&mut self, moderator: Identity, players: Vec<Presence>) {
        self.present.entry(moderator).and_modify(|search| {
            search.online.extend(players);
            search.online.truncate(MAX_ON_DESK);
        });
    }

    pub fn file(&mut self, of: Identity, report: PlayerReport) {
        push_bounded(&mut self.reports, MAX_ON_DESK, (of, report));
    }

    pub fn find_on_desk(&self, id: PlayerId) -> Option<Identity> {
        self.on_desk().map(|(player, _)| player).find(|&player| PlayerId::from(player) == id)
    }

    pub fn name_on_desk(&self, player: Identity) -> Option<String> {
        self.on_desk().find(|(known, _)| *known == player).map(|(_, name)| name.to_owned())
    }

    /// Those who were reported, and those whom a search found in the store.
    fn on_desk(&self) -> impl Iterator<Item = (Identity, &str)> {
        let reported = self.reports.iter().map(|(player, report)| (*player, report.name.as_str()));
        let stored = self.present.values().flat_map(|search| &search.stored);
        reported.chain(stored.map(|player| (player.owner, player.name.as_str())))
    }

    /// The id of a new act.
    pub fn begin_act(&mut self) -> Result<u64, &'static str> {
        let unrecorded = self.store.waiting().filter(|query| matches!(query, Query::Act(_)));
        let has_room = unrecorded.count() < MAX_UNRECORDED;
        has_room.then(|| self.dice.random()).ok_or("The database has yet to record earlier acts.")
    }

    pub fn record(&mut self, act: Act) {
        self.store.ask(Errand::Act, Query::Act(act.into()));
    }

    pub fn update(&mut self, now: Duration) {
        // A search is given up in an outage, and then shows only those who are online.
        self.store.retry(now, |errand| errand != Errand::Act);
    }

    pub fn poll_store(&mut self) -> Option<StoreRequest> {
        self.store.poll()
    }

    pub fn awaits(&self, reply: &StoreReply) -> bool {
        self.store.awaits(reply.id)
    }

    pub fn handle_store(&mut self, now: Duration, reply: StoreReply) -> Option<ModerationEvent> {
        match self.store.handle(now, reply)? {
            (_, Query::Act(act), result) => Some(ModerationEvent::Recorded(act, result.map(drop))),
            (Errand::SearchBy(moderator), Query::Find { text }, Ok(Answer::Players(players))) => {
                let search = self.present.get_mut(&moderator);
                search.filter(|search| search.text == text)?.stored = players;
                Some(ModerationEvent::DeskChanged(moderator))
            }
            _ => None,
        }
    }

    pub fn is_saving(&self) -> bool {
        self.store.is_waiting()
    }
}
