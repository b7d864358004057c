//! Routes events between the server's parts.

mod admin;
mod draining;
mod handing_over;
mod letters;
mod moderating;
mod social;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::Stamp;
use gloam_netcode::transport::{Identity, Incoming, Outgoing, PeerId, ServerApp};
use gloam_protocol::{Mode, Reply, Request, Whereabouts};
use gloam_rules::seeded;
use gloam_rules::taming::Resolver;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

pub use self::admin::{Occupancy, Reach};
pub use self::draining::{FAREWELL, SAVE_LIMIT};
use self::handing_over::RecentHandOvers;
use crate::accounts::{AccountEvent, Accounts};
use crate::chat::Chat;
use crate::connections::{ConnectionEvent, Connections};
use crate::entrant::Exit;
use crate::fleet::{Fleet, Membership};
use crate::guests::GuestPolicy;
use crate::idlers::Idlers;
use crate::load::Load;
use crate::lobby::Lobby;
use crate::matchmaker::{Matchmaker, MatchmakerEvent};
use crate::moderation::Moderation;
use crate::rooms::{MapWorker, RoomEvent, Rooms};
use crate::storage::{StoreReply, StoreRequest};
use crate::tick_clock::TickClock;
use crate::vacancies::RoomId;
use crate::visits::Visits;
use crate::{Config, Counters, RunningGames};

/// Each server of a fleet numbers its rooms from its own multiple of this.
const ROOMS_A_SERVER: u64 = 1_000_000_000;

/// The game's server. It holds parts that know nothing of each other, and routes their events.
///
/// Feed it with [`handle`](ServerApp::handle) and [`handle_store`](Self::handle_store), and call
/// [`update`](ServerApp::update) by [`next_wake`](ServerApp::next_wake). After those, and after any
/// of a host's commands, drain [`poll`](ServerApp::poll) and [`poll_store`](Self::poll_store).
///
/// Every call routes until no part has an event left, so between calls the parts agree on where
/// each player is. A request gets one answer, after all that it caused. No call waits.
pub struct Server {
    config: Arc<Config>,
    clock: TickClock,
    counters: Counters,
    connections: Connections,
    accounts: Accounts,
    lobby: Lobby,
    chat: Chat,
    matchmaker: Matchmaker,
    rooms: Rooms,
    moderation: Moderation,
    visits: Visits,
    idlers: Idlers,
    load: Load,
    fleet: Fleet,
    hand_overs: RecentHandOvers,
    /// When a drain closed the last room.
    drained_at: Option<Duration>,
}

impl Server {
    pub fn new(config: Config) -> Self {
        let config = Arc::new(config);
        // A cipher, so that the terrain seeds that clients see tell nothing of the secret ones.
        let mut seeds = StdRng::seed_from_u64(config.seed);
        let own_seed = config.seed ^ config.nonce;
        Self {
            clock: TickClock::new(config.first_tick),
            counters: Counters::default(),
            connections: Connections::new(config.clone()),
            accounts: Accounts::new(config.clone(), seeded(seeds.random())),
            lobby: Lobby::new(config.clone(), StdRng::seed_from_u64(!own_seed)),
            chat: Chat::default(),
            matchmaker: Matchmaker::new(config.clone()),
            rooms: Rooms::new(config.clone(), seeds),
            moderation: Moderation::new(seeded(own_seed.rotate_left(1))),
            visits: Visits::new(),
            idlers: Idlers::default(),
            load: Load::default(),
            fleet: Fleet::new(),
            hand_overs: RecentHandOvers::default(),
            drained_at: None,
            config,
        }
    }

    /// Settles the turns of people's fights, in every round of Extraction.
    pub fn set_judge(&mut self, judge: Box<dyn Resolver + Send>) {
        self.rooms.set_judge(judge);
    }

    /// Caves are dug there, and no longer during a tick.
    pub fn set_workshop(&mut self, workshop: MapWorker) {
        self.rooms.set_workshop(workshop);
    }

    /// For a server that has had no player yet. It takes effect once it [has an address](Self::set_address).
    pub fn join_fleet(&mut self, membership: Membership) {
        self.rooms.number_from(RoomId(membership.number * ROOMS_A_SERVER + 1));
        self.fleet.join(membership);
    }

    /// Where its siblings are to send players: `host:port#fingerprint`.
    pub fn set_address(&mut self, address: String, is_on_loopback: bool) {
        self.fleet.set_address(address, is_on_loopback);
    }

    /// Makes it a game that a player hosts. Call it again when that player's networks change.
    pub fn set_guest_policy(&mut self, policy: GuestPolicy) {
        self.connections.set_guest_policy(policy);
    }

    /// Whether a player at this address must give a password or an invite's secret.
    pub fn needs_password(&self, address: IpAddr) -> bool {
        self.connections.needs_password(address.to_canonical())
    }

    /// The share of the time that its thread has lately been at work. Near 1, it takes on no more.
    pub fn set_load(&mut self, busy_share: f32) {
        self.load.busy_share = busy_share;
    }

    /// The one way in for tests, the lab and the gallery, which arrange games by hand.
    pub fn staging(&mut self) -> RunningGames<'_> {
        self.rooms.staging()
    }

    pub fn handle_store(&mut self, now: Duration, reply: StoreReply) {
        if self.fleet.awaits(&reply) {
            self.fleet.handle_store(now, reply);
        } else if self.visits.awaits(&reply) {
            self.visits.handle_store(now, reply);
        } else if self.moderation.awaits(&reply) {
            self.on_moderation_reply(now, reply);
        } else {
            self.accounts.handle_store(now, reply);
        }
        self.route(now);
    }

    pub fn poll_store(&mut self) -> Option<StoreRequest> {
        self.accounts
            .poll_store()
            .or_else(|| self.moderation.poll_store())
            .or_else(|| self.visits.poll_store())
            .or_else(|| self.fleet.poll_store())
    }

    /// Whether it holds nothing for anyone.
    pub fn is_idle(&self) -> bool {
        self.connections.is_idle()
            && self.accounts.is_idle()
            && self.lobby.is_idle()
            && self.rooms.is_idle()
            && !self.moderation.is_saving()
    }

    fn tick(&mut self, now: Duration) {
        // Snapshots of ticks that are being made up for would be stale before they left.
        let is_current = now < self.clock.next_due();
        self.rooms.tick(self.clock.tick(), is_current);
        self.route(now);
        if is_current {
            for mode in Mode::ALL {
                let musters = |player| social::muster(&self.lobby, &self.rooms, mode, player);
                let mut vacancies = self.rooms.vacancies(mode);
                vacancies.new_room.take_if(|_| !self.load.allows_a_room(now));
                self.matchmaker.serve(now, mode, vacancies, &musters);
                self.route(now);
            }
        }
        self.tend_lobby(now);
        self.counters.ticks += 1;
    }

    /// The parts are asked in the order in which they answer each other, so that all that one
    /// event causes is done before the next event of the same part.
    fn route(&mut self, now: Duration) {
        loop {
            if let Some(event) = self.accounts.poll_event() {
                self.route_from_accounts(now, event);
            } else if let Some(event) = self.rooms.poll_event() {
                self.route_from_rooms(now, event);
            } else if let Some(event) = self.matchmaker.poll_event() {
                self.route_from_matchmaker(now, event);
            } else if let Some((player, reply)) = self.lobby.poll_reply() {
                self.connections.send(player, &reply);
            } else if let Some(player) = self.lobby.poll_departure() {
                self.rooms.leave_party(player);
            } else if let Some(event) = self.connections.poll_event() {
                self.route_from_connections(now, event);
            } else if let Some(letter) = self.fleet.poll_letter() {
                self.read_letter(now, letter);
            } else {
                return;
            }
        }
    }

    fn route_from_connections(&mut self, now: Duration, event: ConnectionEvent) {
        match event {
            ConnectionEvent::Joined { player, address } => {
                tracing::info!(identity = %player, %address, "player joined");
                if !self.find_place(now, player) {
                    return;
                }
                self.counters.joins += 1;
                self.idlers.note_activity(now, player);
                self.review_moderator(player);
                if self.config.wants_stamps {
                    self.connections.send(player, &Reply::WantStamps);
                }
                self.lobby.connect(player);
                self.accounts.connect(now, player, address);
                self.name_siblings(now, player);
                if !self.config.motd.is_empty() && !self.rooms.is_inside(player) {
                    self.connections.send(player, &Reply::Announcement(self.config.motd.clone()));
                }
            }
            ConnectionEvent::PasswordAccepted(player) => {
                self.connections.send(player, &Reply::Done);
            }
            ConnectionEvent::Request { player, address, request } => {
                self.idlers.note_activity(now, player);
                self.route_request(now, player, address, request);
            }
            ConnectionEvent::Left { player, address, grace, reason } => {
                let name = self.accounts.name_and_whereabouts(player).and_then(|it| it.0);
                tracing::info!(identity = %player, name, %address, reason, "player left");
                self.chat.disconnect(player, name);
                self.accounts.disconnect(now, player);
                self.lobby.disconnect(now, player, grace);
                self.idlers.forget(player);
                self.hand_overs.forget_avoided(player);
                self.moderation.set_present(player, false);
                self.matchmaker.leave(player);
                self.rooms.disconnect(now, player, grace);
            }
            ConnectionEvent::Refused(cause) => self.counters.refuse(cause),
        }
    }

    fn route_request(
        &mut self,
        now: Duration,
        player: Identity,
        address: IpAddr,
        request: Request,
    ) {
        let result = match request {
            Request::InRoom(request) if self.rooms.is_inside(player) => {
                return self.rooms.request(player, request);
            }
            Request::LeaveRun if self.rooms.is_inside(player) => {
                return self.rooms.request_leave(player);
            }
            Request::Pause(is_paused) => {
                self.rooms.pause(player, is_paused && self.config.solo);
                Ok(())
            }
            Request::Party(request) => self.party_request(now, player, request),
            Request::Say(channel, said) => self.speak(now, player, channel, said),
            Request::Report(of) => self.report(now, player, of),
            Request::Moderate(request) => self.moderate(now, player, request),
            request => return self.accounts.request(now, player, address, request),
        };
        self.connections.send(player, &Reply::answer(result));
    }

    fn route_from_accounts(&mut self, now: Duration, event: AccountEvent) {
        match event {
            AccountEvent::Send(player, reply) => self.connections.send(player, &reply),
            AccountEvent::Welcome(player, welcome) => self.connections.welcome(player, &welcome),
            AccountEvent::WelcomeRevised => self.rooms.end_backfill(),
            AccountEvent::JoinQueue(mode, entrant) => {
                let player = entrant.player;
                let musters = |player| social::muster(&self.lobby, &self.rooms, mode, player);
                let answer = (self.matchmaker.check_open(mode))
                    .and_then(|()| self.rooms.check_entry(mode, &entrant))
                    .map(|()| self.matchmaker.join(now, mode, entrant, &musters));
                self.note_queued(now, player, mode);
                self.accounts.handle_queue_answer(now, player, answer);
            }
            AccountEvent::LeaveQueue(player) => self.matchmaker.leave(player),
            AccountEvent::Follow(player, friend) => {
                let answer = self.follow(now, player, friend);
                self.accounts.handle_follow_answer(now, player, answer);
            }
            AccountEvent::RunSaved(player, summary) => self.lobby.note_run(player, Some(summary)),
            AccountEvent::Resume(player) => self.connect_to_room(player),
            AccountEvent::SaveRefused(player, reason) => {
                self.rooms.release(player);
                self.connections.reconnect(player, reason);
            }
            AccountEvent::Refused(cause) => self.counters.refuse(cause),
            AccountEvent::Visit(visit) => self.visits.note(visit),
        }
    }

    fn route_from_matchmaker(&mut self, now: Duration, event: MatchmakerEvent) {
        match event {
            MatchmakerEvent::Send(player, reply) => self.connections.send(player, &reply),
            MatchmakerEvent::Start(mode, entrants) => {
                self.load.note_room(now);
                self.rooms.open(mode, &entrants);
            }
            MatchmakerEvent::Backfill(mode, room, entrants) => {
                self.rooms.backfill(mode, room, &entrants)
            }
            MatchmakerEvent::Dismissed(player) => self.accounts.return_to_camp(now, player),
        }
    }

    fn route_from_rooms(&mut self, now: Duration, event: RoomEvent) {
        match event {
            RoomEvent::Send(player, reply) => self.connections.send(player, &reply),
            RoomEvent::Snapshot(player, bytes) => {
                self.connections.send_snapshot(player, bytes, Stamp::new(self.clock.tick(), now))
            }
            RoomEvent::Seated { player, mode, is_run } => {
                if is_run {
                    self.lobby.note_run(player, None);
                }
                self.accounts.enter_room(now, player, mode, is_run);
                self.name_siblings(now, player);
                self.connect_to_room(player);
            }
            RoomEvent::Redirected(player) => self.connect_to_room(player),
            RoomEvent::Exited(player, exit) => {
                if let (
                    Exit::RunEnded { .. } | Exit::Finished(..),
                    Some((_, Whereabouts::Playing(mode))),
                ) = (&exit, self.accounts.name_and_whereabouts(player))
                {
                    self.counters.finished[mode as usize] += 1;
                }
                self.note_exit(now, player);
                self.accounts.exit_room(now, player, exit);
            }
            RoomEvent::BotSaid(audience, line) => self.deliver(now, audience, line),
            RoomEvent::BadInput(player, error) => self.connections.refuse_input(player, &error),
            RoomEvent::Voided => self.counters.rooms_voided += 1,
        }
    }

    fn connect_to_room(&mut self, player: Identity) {
        if let Some(path) = self.connections.path(player) {
            self.rooms.connect(player, path, self.clock.tick());
        }
    }

    /// Removes a player from the server and from their party. A run in progress is void.
    fn eject(&mut self, player: Identity, reason: String) {
        self.rooms.release(player);
        if !self.connections.kick(player, reason) {
            self.lobby.forget(player);
        }
    }
}

impl ServerApp for Server {
    fn handle(&mut self, now: Duration, peer: PeerId, event: Incoming<'_>) {
        let has_seat = |player| self.rooms.has_seat(player);
        if let Some((player, path, datagram)) = self.connections.handle(now, peer, event, has_seat)
        {
            self.connections.stamp_input(now, peer, datagram, self.clock.tick());
            self.rooms.input(player, path, datagram, self.clock.ticks_since_last(now));
        }
        self.route(now);
    }

    fn update(&mut self, now: Duration) {
        if self.clock.has_lost_time(now) {
            self.rooms.excuse_absences(now);
        }
        while self.clock.advance(now) {
            self.tick(now);
        }
        self.accounts.update(now);
        self.connections.update(now);
        self.lobby.update(now);
        self.rooms.update(now);
        self.moderation.update(now);
        self.visits.update(now);
        self.route(now);
        if self.fleet.is_due(now) {
            self.tend_fleet(now);
        }
    }

    fn poll(&mut self) -> Option<(PeerId, Outgoing)> {
        self.connections.poll_transmit()
    }

    fn next_wake(&self) -> Option<Duration> {
        let tick = (!self.is_idle()).then(|| self.clock.next_due());
        tick.into_iter().chain(self.fleet.next_wake()).min()
    }

    fn hears(&self, from: IpAddr) -> bool {
        self.connections.hears(from)
    }
}
