//! Each player's character, where they are, and all that is asked of the store.

mod account;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, VecDeque};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{
    ContentHash, Mode, PlayerId, QueueStatus, Rate, Reply, Request, RunSummary, Whereabouts,
};
use gloam_rules::SeededRng;
use gloam_rules::taming::Name;

use self::account::Account;
use crate::Config;
use crate::counters::Refusal;
use crate::entrant::{Entrant, Exit};
use crate::rate_limiter::RateLimiter;
use crate::storage::{CharacterId, Query, StoreReply, StoreRequest, Visit};
use crate::store_client::{StoreClient, StoreUser};
use crate::welcome::Welcome;

#[derive(Debug, PartialEq)]
pub(crate) enum AccountEvent {
    Send(Identity, Reply),
    Welcome(Identity, Arc<Welcome>),
    /// Players in camp now have other rules than the rooms that are running.
    WelcomeRevised,
    /// The account waits for [`Accounts::handle_queue_answer`].
    JoinQueue(Mode, Entrant),
    LeaveQueue(Identity),
    /// The account waits for [`Accounts::handle_follow_answer`].
    Follow(Identity, PlayerId),
    RunSaved(Identity, RunSummary),
    /// The player's new connection is to take over their seat.
    Resume(Identity),
    /// A save failed for good, so the character is out of date. The player must lose their seat,
    /// and connect again to open it afresh.
    SaveRefused(Identity, String),
    Refused(Refusal),
    /// A character was opened or closed, or its player has another address.
    Visit(Visit),
}

/// An account for each identity that is connected, has a seat, or waits for the store.
///
/// A player's calls come in the order [`connect`](Self::connect), [`request`](Self::request),
/// [`disconnect`](Self::disconnect). Each [`enter_room`](Self::enter_room) has one
/// [`exit_room`](Self::exit_room), connected or not. Call [`update`](Self::update) for the retries.
/// After any call drain [`poll_event`](Self::poll_event) and [`poll_store`](Self::poll_store).
///
/// An account does one job at a time, each from the character as last saved, and its player hears
/// of a change only once the store has it. It outlives its connection until its jobs are done, so a
/// player who returns finds every result in place.
pub(crate) struct Accounts {
    accounts: BTreeMap<Identity, Account>,
    context: Context,
}

/// What all accounts share.
struct Context {
    now: Duration,
    config: Arc<Config>,
    newest_welcome: Arc<Welcome>,
    dice: SeededRng,
    new_identities: RateLimiter,
    /// Holds at most one request for each account.
    store: StoreClient<Identity>,
    events: VecDeque<AccountEvent>,
}

impl Accounts {
    pub fn new(config: Arc<Config>, dice: SeededRng) -> Self {
        let context = Context {
            now: Duration::ZERO,
            newest_welcome: Arc::new(Welcome::new(&config)),
            new_identities: new_identity_limiter(&config),
            config,
            dice,
            store: StoreClient::new(StoreUser::Accounts),
            events: VecDeque::new(),
        };
        Self { accounts: BTreeMap::new(), context }
    }

    pub fn connect(&mut self, now: Duration, player: Identity, address: IpAddr) {
        self.accounts.entry(player).or_insert_with(|| Account::new(player));
        self.change(now, player, |account, context| account.connect(address, context));
    }

    pub fn disconnect(&mut self, now: Duration, player: Identity) {
        self.change(now, player, |account, _| account.disconnect());
    }

    pub fn request(&mut self, now: Duration, player: Identity, address: IpAddr, request: Request) {
        self.change(now, player, |account, context| account.request(address, request, context));
    }

    pub fn handle_queue_answer(
        &mut self,
        now: Duration,
        player: Identity,
        answer: Result<QueueStatus, String>,
    ) {
        self.change(now, player, |account, context| account.on_queue_answer(answer, context));
    }

    pub fn handle_follow_answer(
        &mut self,
        now: Duration,
        player: Identity,
        answer: Result<(), String>,
    ) {
        self.change(now, player, |account, context| account.end_wait(answer, context));
    }

    /// For a player whose queue has closed.
    pub fn return_to_camp(&mut self, now: Duration, player: Identity) {
        self.change(now, player, Account::return_to_camp);
    }

    /// A run is saved as begun, so that no other server opens the character meanwhile.
    pub fn enter_room(&mut self, now: Duration, player: Identity, mode: Mode, is_run: bool) {
        self.change(now, player, |account, _| account.enter_room(mode, is_run));
    }

    pub fn exit_room(&mut self, now: Duration, player: Identity, exit: Exit) {
        self.change(now, player, |account, context| account.exit_room(exit, context));
    }

    pub fn handle_store(&mut self, now: Duration, reply: StoreReply) {
        if let Some((player, query, result)) = self.context.store.handle(now, reply) {
            self.change(now, player, |account, context| account.on_stored(query, result, context));
        }
    }

    pub fn update(&mut self, now: Duration) {
        let is_gone = |player| !self.accounts.get(&player).is_some_and(Account::is_connected);
        for player in self.context.store.retry(now, is_gone) {
            self.change(now, player, |account, _| account.give_up_job());
        }
    }

    pub fn poll_event(&mut self) -> Option<AccountEvent> {
        self.context.events.pop_front()
    }

    pub fn poll_store(&mut self) -> Option<StoreRequest> {
        self.context.store.poll()
    }

    pub fn reload(&mut self, config: Arc<Config>) {
        let context = &mut self.context;
        if config.new_identities_per_hour != context.config.new_identities_per_hour {
            context.new_identities = new_identity_limiter(&config);
        }
        if let Some(welcome) = context.newest_welcome.revised(&config) {
            context.newest_welcome = Arc::new(welcome);
            context.events.push_back(AccountEvent::WelcomeRevised);
            self.accounts.values_mut().for_each(|account| _ = account.update_welcome(context));
        }
        context.config = config;
    }

    /// Forgets every connection and seat, with no events. Saves go on.
    pub fn shut_down(&mut self) {
        self.accounts.values_mut().for_each(Account::shut_down);
        self.accounts.retain(|_, account| !account.is_unused());
    }

    /// There is no name until a character is chosen.
    pub fn name_and_whereabouts(&self, player: Identity) -> Option<(Option<&str>, Whereabouts)> {
        let account = self.accounts.get(&player)?;
        Some((account.name(), account.whereabouts()))
    }

    /// Where a player was when their link dropped.
    pub fn last_address(&self, player: Identity) -> Option<IpAddr> {
        self.accounts.get(&player)?.last_address
    }

    pub fn character(&self, player: Identity) -> Option<(CharacterId, Name)> {
        self.accounts.get(&player)?.character().map(|it| (it.id, it.name.clone()))
    }

    /// For a name that the store has already.
    pub fn rename(&mut self, now: Duration, player: Identity, id: CharacterId, name: Name) {
        self.change(now, player, |account, context| account.rename(id, name, context));
    }

    /// Whether the store has all that this server will ever save for them, so that they may go on
    /// to another.
    pub fn is_settled(&self, player: Identity) -> bool {
        self.accounts.get(&player).is_none_or(Account::is_settled)
    }

    pub fn content_hash(&self) -> ContentHash {
        self.context.newest_welcome.content_hash()
    }

    pub fn pending_saves(&self) -> usize {
        self.context.store.waiting().filter(|query| matches!(query, Query::Save(_))).count()
    }

    pub fn is_saving(&self) -> bool {
        self.context.store.is_waiting()
    }

    pub fn is_idle(&self) -> bool {
        self.accounts.is_empty()
    }

    /// Afterwards the account runs what jobs it can, and is dropped if nothing needs it.
    fn change(
        &mut self,
        now: Duration,
        player: Identity,
        change: impl FnOnce(&mut Account, &mut Context),
    ) {
        let Some(account) = self.accounts.get_mut(&player) else { return };
        self.context.now = now;
        let before = account.visit();
        change(account, &mut self.context);
        account.run_jobs(&mut self.context);
        let after = account.visit();
        if after != before && after.character.or(before.character).is_some() {
            self.context.events.push_back(AccountEvent::Visit(after));
        }
        if account.is_unused() {
            self.accounts.remove(&player);
        }
    }
}

fn new_identity_limiter(config: &Config) -> RateLimiter {
    RateLimiter::new(Rate::new(config.new_identities_per_hour, Duration::from_secs(3600)))
}
