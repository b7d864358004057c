//! The account of each player: their loaded character, whether they are in camp, a queue or a room,
//! and the requests that load and save the character.

mod account;
mod held_results;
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
use self::held_results::HeldResults;
use crate::Config;
use crate::counters::Refusal;
use crate::entrant::{Entrant, Exit};
use crate::rate_limiter::RateLimiter;
use crate::storage::{CharacterId, Query, StoreReply, StoreRequest, Visit};
use crate::store_client::{StoreClient, StoreUser};
use crate::welcome::Welcome;

/// What the accounts need the rest of the server to do or to know.
#[derive(Debug, PartialEq)]
pub(crate) enum AccountEvent {
    Send(Identity, Reply),
    /// Send the player this welcome, which holds the rules that they play by.
    Welcome(Identity, Arc<Welcome>),
    /// A reload has changed the rules, so players in camp have other rules than the running rooms.
    WelcomeRevised,
    /// The player asks to join a queue. Their account waits for [`Accounts::handle_queue_answer`].
    JoinQueue(Mode, Box<Entrant>),
    LeaveQueue(Identity),
    /// The player asks to spectate a friend. Their account waits for
    /// [`Accounts::handle_follow_answer`].
    Follow(Identity, PlayerId),
    /// The store has confirmed the result of the player's run.
    RunSaved(Identity, RunSummary),
    /// The player has reconnected during a round, and the new connection must take over their seat.
    Resume(Identity),
    /// A save has failed permanently, for this reason, so the loaded character is out of date. The
    /// player must lose their seat and connect again, which loads the character anew.
    SaveRefused(Identity, String),
    /// A request was refused because of a limit. This is for the server's counters.
    Refused(Refusal),
    /// A character was opened or closed, or its player's address has changed.
    Visit(Visit),
}

/// Holds an account for each identity that is connected, has a seat, or waits for the store.
///
/// For each connection, call [`connect`](Self::connect), then [`request`](Self::request) any number
/// of times, and then [`disconnect`](Self::disconnect). Follow each [`enter_room`](Self::enter_room)
/// with one [`exit_room`](Self::exit_room), whether or not the player is still connected. Call
/// [`update`](Self::update) regularly, for the retries. After any call, drain
/// [`poll_event`](Self::poll_event) and [`poll_store`](Self::poll_store).
///
/// An account runs one job at a time. Each job starts from the character as it was last saved, and
/// the player hears of a change only once the store has confirmed it. An account outlives its
/// connection until its jobs are done, so a player who returns finds every result saved.
pub(crate) struct Accounts {
    accounts: BTreeMap<Identity, Account>,
    context: Context,
}

/// The state that all accounts share. It is passed to each call of an [`Account`].
struct Context {
    /// The time of the present call.
    now: Duration,
    config: Arc<Config>,
    /// The welcome with the rules of the present config.
    newest_welcome: Arc<Welcome>,
    rng: SeededRng,
    /// Limits how many identities may create their first character from one address.
    new_identity_limiter: RateLimiter,
    accepts_travellers: bool,
    held_results: HeldResults,
    /// Each account has at most one request here, which is tagged with its identity.
    store: StoreClient<Identity>,
    events: VecDeque<AccountEvent>,
}

impl Accounts {
    pub fn new(config: Arc<Config>, rng: SeededRng) -> Self {
        let context = Context {
            now: Duration::ZERO,
            newest_welcome: Arc::new(Welcome::new(&config)),
            new_identity_limiter: new_identity_limiter(&config),
            config,
            rng,
            accepts_travellers: false,
            held_results: HeldResults::default(),
            store: StoreClient::new(StoreUser::Accounts),
            events: VecDeque::new(),
        };
        Self { accounts: BTreeMap::new(), context }
    }

    pub fn accept_travellers(&mut self) {
        self.context.accepts_travellers = true;
    }

    pub fn connect(&mut self, now: Duration, player: Identity, address: IpAddr) {
        self.accounts.entry(player).or_insert_with(|| Account::new(player));
        self.with_account(now, player, |account, context| account.connect(address, context));
    }

    pub fn disconnect(&mut self, now: Duration, player: Identity) {
        self.with_account(now, player, |account, _| account.disconnect());
    }

    pub fn request(&mut self, now: Duration, player: Identity, address: IpAddr, request: Request) {
        self.with_account(now, player, |account, context| {
            account.request(address, request, context)
        });
    }

    /// Takes the answer to [`AccountEvent::JoinQueue`]. An error is the refusal that the player reads.
    pub fn handle_queue_answer(
        &mut self,
        now: Duration,
        player: Identity,
        answer: Result<QueueStatus, String>,
    ) {
        self.with_account(now, player, |account, context| account.on_queue_answer(answer, context));
    }

    /// Takes the answer to [`AccountEvent::Follow`]. An error is the refusal that the player reads.
    pub fn handle_follow_answer(
        &mut self,
        now: Duration,
        player: Identity,
        answer: Result<(), String>,
    ) {
        self.with_account(now, player, |account, context| {
            account.on_answer_from_server(answer, context)
        });
    }

    /// Sends a player back to camp after their queue has closed.
    pub fn return_to_camp(&mut self, now: Duration, player: Identity) {
        self.with_account(now, player, Account::return_to_camp);
    }

    /// Notes that the player has taken a seat. If the round is a run, the character is saved as being
    /// in a run, so that no other server opens it meanwhile.
    pub fn enter_room(&mut self, now: Duration, player: Identity, mode: Mode, is_run: bool) {
        self.with_account(now, player, |account, _| account.enter_room(mode, is_run));
    }

    /// Notes that the player has left their seat, and saves the result, if there is one.
    pub fn exit_room(&mut self, now: Duration, player: Identity, exit: Exit) {
        self.with_account(now, player, |account, context| account.exit_room(exit, context));
    }

    pub fn handle_store(&mut self, now: Duration, reply: StoreReply) {
        if let Some((player, query, result)) = self.context.store.handle(now, reply) {
            self.with_account(now, player, |account, context| {
                account.on_store_result(query, result, context)
            });
        }
    }

    /// Retries the store's failed requests. Those of players who have left are dropped, except saves.
    pub fn update(&mut self, now: Duration) {
        let is_gone = |player| !self.accounts.get(&player).is_some_and(Account::is_connected);
        for player in self.context.store.retry(now, is_gone) {
            self.with_account(now, player, |account, _| account.abandon_job());
        }
    }

    pub fn poll_event(&mut self) -> Option<AccountEvent> {
        self.context.events.pop_front()
    }

    pub fn poll_store(&mut self) -> Option<StoreRequest> {
        self.context.store.poll()
    }

    /// Takes a new config. If the rules have changed, players outside rooms get a new welcome.
    pub fn reload(&mut self, config: Arc<Config>) {
        let context = &mut self.context;
        if config.new_identities_per_hour != context.config.new_identities_per_hour {
            context.new_identity_limiter = new_identity_limiter(&config);
        }
        if let Some(welcome) = context.newest_welcome.revised(&config) {
            context.newest_welcome = Arc::new(welcome);
            context.events.push_back(AccountEvent::WelcomeRevised);
            for account in self.accounts.values_mut() {
                account.update_welcome(context);
            }
        }
        context.config = config;
    }

    /// Forgets every connection and seat, without any events. Pending saves still finish.
    pub fn shut_down(&mut self) {
        for account in self.accounts.values_mut() {
            account.shut_down();
        }
        self.accounts.retain(|_, account| !account.is_unused());
    }

    /// Returns `None` if the player has no account. The name is `None` until they choose a character.
    pub fn name_and_whereabouts(&self, player: Identity) -> Option<(Option<&str>, Whereabouts)> {
        let account = self.accounts.get(&player)?;
        Some((account.name(), account.whereabouts()))
    }

    /// The address of the player's last connection that has ended.
    pub fn last_address(&self, player: Identity) -> Option<IpAddr> {
        self.accounts.get(&player)?.last_address
    }

    /// The id and name of the character that is loaded for the player.
    pub fn character(&self, player: Identity) -> Option<(CharacterId, Name)> {
        let character = self.accounts.get(&player)?.character()?;
        Some((character.id, character.name.clone()))
    }

    /// Applies a rename that is already stored to the loaded character, and tells the player.
    pub fn rename(&mut self, now: Duration, player: Identity, id: CharacterId, name: Name) {
        self.with_account(now, player, |account, context| account.rename(id, name, context));
    }

    /// Whether the player is outside any room and has no job in progress. This server then has
    /// nothing left to save for them, so they may be handed over to another.
    pub fn is_settled(&self, player: Identity) -> bool {
        self.accounts.get(&player).is_none_or(Account::is_settled)
    }

    pub fn content_hash(&self) -> ContentHash {
        self.context.newest_welcome.content_hash()
    }

    pub fn pending_saves(&self) -> usize {
        self.context.store.waiting().filter(|query| matches!(query, Query::Save(_))).count()
    }

    /// Whether any account waits for the store, for a save or for anything else.
    pub fn is_saving(&self) -> bool {
        self.context.store.is_waiting()
    }

    pub fn is_idle(&self) -> bool {
        self.accounts.is_empty()
    }

    /// Applies `change` to the player's account, if they have one. Then runs the account's jobs until
    /// one has to wait, reports a changed visit, and drops the account if it is no longer needed.
    fn with_account(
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
        let concerns_a_character = before.character.is_some() || after.character.is_some();
        if after != before && concerns_a_character {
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
