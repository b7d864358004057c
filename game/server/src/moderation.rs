//! The reports that moderators see, and their acts on the way into the record.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use gloam_netcode::push_bounded;
use gloam_netcode::transport::Identity;
use gloam_protocol::{Desk, MAX_ON_DESK, PlayerId, PlayerReport, Presence};
use gloam_rules::SeededRng;
use rand::RngExt;

use crate::storage::{Act, Query, StoreError, StoreReply, StoreRequest};
use crate::store_client::{StoreClient, StoreUser};

/// Acts that may wait for the database. Past it there are no more, since each must be recorded.
const MAX_UNRECORDED: usize = 256;

pub(crate) struct Moderation {
    dice: SeededRng,
    /// Oldest first, each with whom it is about.
    reports: VecDeque<(Identity, PlayerReport)>,
    /// For each moderator who is connected, what their last search found.
    present: BTreeMap<Identity, Vec<Presence>>,
    store: StoreClient<()>,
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
            true => self.present.insert(player, Vec::new()).is_none(),
            false => self.present.remove(&player).is_some(),
        }
    }

    pub fn present(&self) -> Vec<Identity> {
        self.present.keys().copied().collect()
    }

    pub fn desk(&self, moderator: Identity) -> Option<Desk> {
        let found = self.present.get(&moderator)?.clone();
        Some(Desk { reports: self.reports.iter().map(|it| it.1.clone()).collect(), found })
    }

    pub fn begin_search(&mut self, moderator: Identity) {
        self.present.entry(moderator).and_modify(Vec::clear);
    }

    pub fn add_found(&mut self, moderator: Identity, players: Vec<Presence>) {
        self.present.entry(moderator).and_modify(|found| {
            found.extend(players);
            found.truncate(MAX_ON_DESK);
        });
    }

    pub fn file(&mut self, of: Identity, report: PlayerReport) {
        push_bounded(&mut self.reports, MAX_ON_DESK, (of, report));
    }

    pub fn find_reported(&self, id: PlayerId) -> Option<Identity> {
        self.reports.iter().map(|it| it.0).find(|&player| PlayerId::from(player) == id)
    }

    /// The id of a new act.
    pub fn begin_act(&mut self) -> Result<u64, &'static str> {
        let has_room = self.store.waiting().len() < MAX_UNRECORDED;
        has_room.then(|| self.dice.random()).ok_or("The database has yet to record earlier acts.")
    }

    pub fn record(&mut self, act: Act) {
        self.store.ask((), Query::Act(act.into()));
    }

    pub fn update(&mut self, now: Duration) {
        self.store.retry(now, |()| false);
    }

    pub fn poll_store(&mut self) -> Option<StoreRequest> {
        self.store.poll()
    }

    pub fn awaits(&self, reply: &StoreReply) -> bool {
        self.store.awaits(reply.id)
    }

    /// Gives an act once it is recorded or refused.
    pub fn handle_store(
        &mut self,
        now: Duration,
        reply: StoreReply,
    ) -> Option<(Act, Result<(), StoreError>)> {
        match self.store.handle(now, reply)? {
            ((), Query::Act(act), result) => Some((*act, result.map(drop))),
            _ => None,
        }
    }

    pub fn is_saving(&self) -> bool {
        self.store.is_waiting()
    }
}
