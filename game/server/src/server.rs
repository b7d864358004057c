//! Connections come and go, and the tick drives queues and rooms.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use gloam_netcode::transport::{Identity, Incoming, Outgoing, PeerId, ServerApp};
use gloam_protocol::{Message, Mode, Reply, Request, check_hello};
use gloam_rules::extraction::Round;
use gloam_rules::{SeededRng, seeded};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::Config;
use crate::account::{Account, Job, MAX_WAITING_JOBS, Place};
use crate::metronome::Metronome;
use crate::outbox::Outbox;
use crate::queue::Queue;
use crate::room::{Entrant, Room, RoomId};
use crate::session::{HELLO_TIMEOUT, Session};
use crate::storage::{RequestId, StoreRequest};

type Staging = Box<dyn FnMut(&mut Round) + Send>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    pub players: usize,
    pub rooms: usize,
}

pub struct Server {
    pub(crate) config: Config,
    /// Encoded once, since it is the same for all.
    welcome: Vec<u8>,
    metronome: Metronome,
    /// A cipher, so that the terrain seeds that clients see tell nothing of the secret ones.
    round_seeds: StdRng,
    pub(crate) dice: SeededRng,
    pub(crate) sessions: BTreeMap<PeerId, Session>,
    hello_deadlines: VecDeque<(Duration, PeerId)>,
    pub(crate) accounts: BTreeMap<Identity, Account>,
    pub(crate) queues: [Queue; Mode::ALL.len()],
    rooms: BTreeMap<RoomId, Room>,
    last_room: RoomId,
    staging: Option<Staging>,
    pub(crate) outbox: Outbox,
    pub(crate) last_request: RequestId,
    pub(crate) store_requests: VecDeque<StoreRequest>,
    pub(crate) awaiting_store: BTreeMap<RequestId, Identity>,
    pub(crate) store_retries: VecDeque<(Duration, Identity)>,
}

impl Server {
    pub fn new(config: Config) -> Self {
        let (tuning, content) = (config.tuning.clone(), config.content.clone());
        let mut round_seeds = StdRng::seed_from_u64(config.seed);
        Self {
            welcome: Reply::Welcome { tuning, content }.encode(),
            metronome: Metronome::new(config.first_tick),
            dice: seeded(round_seeds.random()),
            round_seeds,
            config,
            sessions: BTreeMap::new(),
            hello_deadlines: VecDeque::new(),
            accounts: BTreeMap::new(),
            queues: Mode::ALL.map(Queue::new),
            rooms: BTreeMap::new(),
            last_room: RoomId(0),
            staging: None,
            outbox: Outbox::default(),
            last_request: RequestId(0),
            store_requests: VecDeque::new(),
            awaiting_store: BTreeMap::new(),
            store_retries: VecDeque::new(),
        }
    }

    pub fn status(&self) -> Status {
        let players = self.sessions.values().filter(|session| session.greeted).count();
        Status { players, rooms: self.rooms.len() }
    }

    /// Whether the store has yet to answer a request.
    pub fn is_saving(&self) -> bool {
        !self.awaiting_store.is_empty()
    }

    /// Closes every connection. Runs in progress are left unfinished, as if the server had died.
    pub fn shut_down(&mut self, reason: &str) {
        self.rooms.clear();
        self.queues = Mode::ALL.map(Queue::new);
        self.accounts.values_mut().for_each(Account::detach);
        for peer in std::mem::take(&mut self.sessions).into_keys() {
            self.outbox.push(peer, Outgoing::Close { reason: reason.to_owned() });
        }
    }

    /// For tests and the lab, which arrange rounds by hand.
    pub fn rounds_mut(&mut self) -> impl Iterator<Item = &mut Round> {
        self.rooms.values_mut().map(Room::round_mut)
    }

    /// Arranges each new round before its first tick.
    pub fn set_staging(&mut self, staging: Staging) {
        self.staging = Some(staging);
    }

    pub(crate) fn kick(&mut self, now: Duration, peer: PeerId, reason: String) {
        tracing::info!(peer = peer.0, reason, "closing a connection");
        self.outbox.push(peer, Outgoing::Close { reason });
        self.on_closed(now, peer);
    }

    fn on_closed(&mut self, now: Duration, peer: PeerId) {
        let session = self.sessions.remove(&peer).filter(|session| session.greeted);
        let Some(owner) = session.map(|session| session.identity) else { return };
        let account = self.account(owner);
        account.detach();
        match account.place {
            Place::Queued(mode) => {
                account.place = Place::Idle;
                self.queues[mode as usize].leave(owner, now, &self.config);
            }
            Place::Playing(room) => self.leave_room(now, owner, room),
            Place::Idle | Place::Returning => {}
        }
        self.run_jobs(now, owner);
    }

    /// An error is a reason to close the connection.
    fn on_message(&mut self, now: Duration, peer: PeerId, message: &[u8]) -> Result<(), String> {
        let Some(session) = self.sessions.get_mut(&peer) else { return Ok(()) };
        let owner = session.identity;
        if !session.messages.allows(now) {
            return Err("Your game sent too many messages at once.".to_owned());
        }
        if !session.greeted {
            check_hello(message).map_err(|error| error.to_string())?;
            session.greeted = true;
            self.greet(now, peer, owner);
            return Ok(());
        }
        let request = Request::decode(message).map_err(|error| error.to_string())?;
        let account = self.account(owner);
        match (request, account.place) {
            (Request::Act(action), Place::Playing(id)) => {
                let result = self.rooms.get_mut(&id).map_or(Ok(()), |room| room.act(owner, action));
                self.report_room(now, id);
                self.outbox.answer(peer, result);
            }
            (Request::LeaveRun, Place::Playing(id)) => {
                self.leave_room(now, owner, id);
                self.outbox.answer(peer, Ok(()));
            }
            _ if account.jobs.len() >= MAX_WAITING_JOBS => {
                let reason = "The server is still saving your last changes. Try again in a moment.";
                self.outbox.answer(peer, Err(reason.to_owned()));
            }
            (request, _) => self.add_job(now, owner, Job::Request(request)),
        }
        Ok(())
    }

    fn greet(&mut self, now: Duration, peer: PeerId, owner: Identity) {
        if let Some(older) = self.account(owner).peer {
            self.kick(now, older, "You connected again from another window or machine.".to_owned());
        }
        self.account(owner).peer = Some(peer);
        self.outbox.push(peer, Outgoing::Message(self.welcome.clone()));
        self.add_job(now, owner, Job::Greet);
    }

    fn on_datagram(&mut self, now: Duration, peer: PeerId, datagram: &[u8]) -> Result<(), String> {
        let Some(session) = self.sessions.get_mut(&peer) else { return Ok(()) };
        let owner = session.identity;
        // Inputs still arrive for a while after a run has ended.
        if session.greeted
            && session.datagrams.allows(now)
            && let Some(Account { place: Place::Playing(id), .. }) = self.accounts.get(&owner)
            && let Some(room) = self.rooms.get_mut(id)
            && let Some(link) = room.link_mut(owner)
        {
            link.set_round_trip(session.round_trip);
            link.receive(datagram, self.metronome.ticks_since_last(now)).map_err(|error| {
                format!("Your game sent an input that cannot be read: {error}.")
            })?;
        }
        Ok(())
    }

    fn leave_room(&mut self, now: Duration, owner: Identity, id: RoomId) {
        if let Some(room) = self.rooms.get_mut(&id) {
            room.leave(owner);
        }
        self.report_room(now, id);
    }

    /// Passes on what happened in a room, and closes it once only bots are left.
    fn report_room(&mut self, now: Duration, id: RoomId) {
        let Some(room) = self.rooms.get_mut(&id) else { return };
        let ended = room.report(&mut self.outbox);
        if room.is_deserted() {
            tracing::info!(room = id.0, "round over");
            self.rooms.remove(&id);
        }
        for (owner, job) in ended {
            self.account(owner).place = Place::Returning;
            self.add_job(now, owner, job);
        }
    }

    fn tick(&mut self, now: Duration) {
        // Snapshots of ticks that are being made up for would be stale before they left.
        let is_current = now < self.metronome.next_due();
        let ids: Vec<RoomId> = self.rooms.keys().copied().collect();
        for id in ids {
            if let Some(room) = self.rooms.get_mut(&id) {
                room.tick();
                if is_current {
                    room.send_snapshots(self.metronome.tick(), &mut self.outbox);
                }
            }
            self.report_room(now, id);
        }
        if is_current {
            Mode::ALL.into_iter().for_each(|mode| self.serve_queue(now, mode));
        }
    }

    /// Starts at most one round, since making a cave takes a good part of a tick.
    fn serve_queue(&mut self, now: Duration, mode: Mode) {
        if self.rooms.len() < self.config.max_rooms
            && let Some(party) = self.queues[mode as usize].take_party(now, &self.config)
        {
            self.open_room(now, &party);
        }
        let queue = &mut self.queues[mode as usize];
        if let Some(status) = queue.take_news(now) {
            for peer in queue.waiting().iter().filter_map(|owner| self.accounts.get(owner)?.peer) {
                self.outbox.reply(peer, &Reply::Queued(status));
            }
        }
    }

    fn open_room(&mut self, now: Duration, party: &[Identity]) {
        let seed = self.round_seeds.random();
        let entrants: Vec<_> = party.iter().filter_map(|&owner| self.entrant(owner)).collect();
        let mut room = Room::open(&self.config, seed, self.metronome.tick(), &entrants);
        if let Some(staging) = &mut self.staging {
            staging(room.round_mut());
        }
        room.announce(self.metronome.tick(), &mut self.outbox);

        let id = RoomId(self.last_room.0 + 1);
        tracing::info!(room = id.0, players = party.len(), "round begins");
        self.last_room = id;
        self.rooms.insert(id, room);
        for &owner in party {
            self.account(owner).place = Place::Playing(id);
            self.add_job(now, owner, Job::BeginRun);
        }
    }

    fn entrant(&self, owner: Identity) -> Option<Entrant<'_>> {
        let peer = self.accounts.get(&owner)?.peer?;
        let round_trip = self.sessions.get(&peer)?.round_trip;
        Some(Entrant { owner, peer, round_trip, character: self.character(owner).ok()? })
    }
}

impl ServerApp for Server {
    fn handle(&mut self, now: Duration, peer: PeerId, event: Incoming<'_>) {
        let mut handled = Ok(());
        match event {
            Incoming::RoundTrip(round_trip) => {
                if let Some(session) = self.sessions.get_mut(&peer) {
                    session.round_trip = round_trip;
                }
            }
            Incoming::Address(_) => {}
            Incoming::Connected(identity) => {
                self.sessions.insert(peer, Session::new(identity));
                self.hello_deadlines.push_back((now + HELLO_TIMEOUT, peer));
            }
            Incoming::Message(message) => handled = self.on_message(now, peer, message),
            Incoming::Datagram(datagram) => handled = self.on_datagram(now, peer, datagram),
            Incoming::Closed { .. } => self.on_closed(now, peer),
        }
        if let Err(reason) = handled {
            self.kick(now, peer, reason);
        }
    }

    fn update(&mut self, now: Duration) {
        while self.metronome.advance(now) {
            self.tick(now);
        }
        self.retry_store(now);
        while let Some((_, peer)) = self.hello_deadlines.pop_front_if(|(at, _)| *at <= now) {
            if self.sessions.get(&peer).is_some_and(|session| !session.greeted) {
                self.kick(now, peer, "Your game did not greet the server in time.".to_owned());
            }
        }
    }

    fn poll(&mut self) -> Option<(PeerId, Outgoing)> {
        self.outbox.pop()
    }

    fn next_wake(&self) -> Option<Duration> {
        let is_idle = self.sessions.is_empty() && self.accounts.is_empty();
        (!is_idle).then(|| self.metronome.next_due())
    }
}
