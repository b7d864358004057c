//! The real server and real clients, over real QUIC in virtual time, driven like a script.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::time::Duration;

use gloam_client::{Client, Raid, Stage};
use gloam_connect::GLOAMRUN;
use gloam_link::LinkSpec;
use gloam_netcode::push_bounded;
use gloam_netcode::transport::{PeerId, ServerAction, ServerApp, ServerEvent};
use gloam_quic::{ClientId, VirtualNetwork};
use gloam_rules::extraction::Round;
use gloam_rules::verdict::Verdict;
use gloam_rules::{Input, MAX_SEATS};
use gloam_server::storage::{MemoryStore, StoreError, StoreReply};
use gloam_server::{Config, Server};

use crate::hit_ledger::HitLedger;
use crate::meter::{METER_PERIOD, Meter, WARM_UP};
use crate::own_paths::OwnPaths;
use crate::player::Player;
use crate::screen_audit::ScreenAudit;
use crate::tally::Tally;

/// Long enough to connect, log in and sit out the queue on any link that works.
const JOIN_LIMIT: Duration = Duration::from_secs(60);
/// The most verdicts that are kept. Only a server that no [`Sim`] drives reaches this, since
/// nothing collects its verdicts.
const MAX_VERDICTS: usize = 4096;

/// A server whose store answers at once, from memory.
pub struct MemoryServer {
    pub server: Server,
    pub store: MemoryStore,
    /// While set, the store answers every request with this.
    pub store_error: Option<StoreError>,
    hits: HitLedger,
    /// The verdicts since the meters were last read, each with its round's tick.
    verdicts: VecDeque<(u32, Verdict)>,
    arrange: Box<dyn FnMut(&mut Round) + Send>,
}

impl MemoryServer {
    pub fn new(server: Server) -> Self {
        Self::with_store(server, MemoryStore::default())
    }

    pub fn with_store(server: Server, store: MemoryStore) -> Self {
        Self {
            server,
            store,
            store_error: None,
            hits: HitLedger::default(),
            verdicts: VecDeque::new(),
            arrange: Box::new(|_| {}),
        }
    }

    /// Arranges each new round before its first tick.
    pub fn staged(self, arrange: impl FnMut(&mut Round) + Send + 'static) -> Self {
        Self { arrange: Box::new(arrange), ..self }
    }

    fn note_tick(&mut self, now: Duration) {
        let mut keep = |elapsed_ticks: u32, verdicts: &[Verdict]| {
            for &verdict in verdicts {
                push_bounded(&mut self.verdicts, MAX_VERDICTS, (elapsed_ticks, verdict));
            }
        };
        for round in self.server.staging().rounds() {
            keep(round.elapsed_ticks(), round.verdicts());
        }
        for game in self.server.staging().matches() {
            keep(game.elapsed_ticks(), game.verdicts());
            self.hits.note_tick(now, game);
        }
    }
}

impl ServerApp for MemoryServer {
    fn hears(&self, from: IpAddr) -> bool {
        self.server.hears(from)
    }

    fn handle(&mut self, now: Duration, peer: PeerId, event: ServerEvent<'_>) {
        self.server.handle(now, peer, event);
    }

    fn update(&mut self, now: Duration) {
        let ticks = self.server.counters().ticks;
        self.server.update(now);
        if self.server.counters().ticks > ticks {
            self.server.staging().new_rounds().for_each(&mut self.arrange);
            self.note_tick(now);
        }
        while let Some(request) = self.server.poll_store() {
            let reply = match self.store_error.clone() {
                Some(error) => StoreReply { id: request.id, result: Err(error) },
                None => self.store.serve(request),
            };
            self.server.handle_store(now, reply);
        }
    }

    fn poll(&mut self) -> Option<(PeerId, ServerAction)> {
        self.server.poll()
    }

    fn next_wake(&self) -> Option<Duration> {
        self.server.next_wake()
    }
}

/// A network test. Everything in it follows from the server's seed.
pub struct Sim {
    /// The network, for stalls, skewed clocks, crashes and link totals. Let time pass only through
    /// [`Self::run`], which reads the meters.
    pub net: VirtualNetwork<MemoryServer, Player>,
    /// Indexed by client.
    meters: Vec<(Meter, Tally)>,
    audits: Vec<ScreenAudit>,
    paths: OwnPaths,
}

impl Sim {
    pub fn new(config: Config) -> Self {
        let seed = config.seed;
        let server = MemoryServer::new(Server::new(config));
        Self {
            net: VirtualNetwork::new(&GLOAMRUN, server, seed),
            meters: Vec::new(),
            audits: Vec::new(),
            paths: OwnPaths::default(),
        }
    }

    /// Arranges each new round before its first tick.
    pub fn staged(mut self, stage: impl FnMut(&mut Round) + Send + 'static) -> Self {
        self.net.server_mut().arrange = Box::new(stage);
        self
    }

    pub fn add(&mut self, player: Player, link: LinkSpec) -> ClientId {
        self.net.add_client(player, link)
    }

    /// Makes the clients added so far keep whole frames, which the figures that compare screens
    /// need.
    pub fn compare_screens(&mut self) -> &mut Self {
        for id in self.net.client_ids().collect::<Vec<_>>() {
            self.net.client_mut(id).keep_frames();
        }
        self
    }

    pub fn server(&mut self) -> &mut Server {
        &mut self.net.server_mut().server
    }

    pub fn player(&self, id: ClientId) -> &Player {
        self.net.client(id)
    }

    pub fn players(&self) -> impl Iterator<Item = &Player> {
        self.net.client_ids().map(|id| self.player(id))
    }

    pub fn client(&mut self, id: ClientId) -> &mut Client {
        &mut self.net.client_mut(id).client
    }

    /// Holds these controls from now on.
    pub fn hold(&mut self, id: ClientId, controls: Input) -> &mut Self {
        let now = self.net.client_now(id);
        self.client(id).set_controls(now, controls);
        self
    }

    /// Changes the link of every client.
    pub fn set_link(&mut self, link: LinkSpec) -> &mut Self {
        for id in self.net.client_ids().collect::<Vec<_>>() {
            self.net.set_link(id, link.clone());
        }
        self
    }

    pub fn run(&mut self, length: Duration) -> &mut Self {
        self.run_until(length, |_| false);
        self
    }

    /// Runs until `done`, which is asked 20 times a second, for at most `limit`.
    pub fn run_until(&mut self, limit: Duration, mut done: impl FnMut(&Self) -> bool) -> bool {
        let end = self.net.now() + limit;
        while !done(self) {
            if self.net.now() == end {
                return false;
            }
            self.net.run(METER_PERIOD.min(end - self.net.now()));
            self.read_meters();
        }
        true
    }

    /// Runs until every client is in a round or has lost its connection. Returns whether all got
    /// in.
    pub fn join_round(&mut self) -> bool {
        let in_round = |player: &Player| *player.client.stage() == Stage::Round;
        self.run_until(JOIN_LIMIT, |sim| {
            sim.players().all(|player| in_round(player) || player.close_reason().is_some())
        });
        self.players().all(in_round)
    }

    /// Runs until every client is in a round and its figures have begun to count.
    ///
    /// # Panics
    ///
    /// If one does not get in.
    pub fn warm_up(&mut self) -> &mut Self {
        assert!(self.join_round(), "a client did not get into a round");
        self.run(WARM_UP + 2 * METER_PERIOD)
    }

    /// Runs for `length`, and counts that time alone, over all clients.
    pub fn measure(&mut self, length: Duration) -> Tally {
        self.take_tally();
        self.run(length).take_tally()
    }

    /// One client's counts since they were last taken.
    pub fn tally_of(&self, id: ClientId) -> &Tally {
        &self.meters[id.0].1
    }

    /// The counts of all clients since they were last taken.
    pub fn take_tally(&mut self) -> Tally {
        Tally::sum(&self.take_tallies())
    }

    /// Like [`Self::take_tally`], but with one tally for each client.
    pub fn take_tallies(&mut self) -> Vec<Tally> {
        self.meters.iter_mut().map(|(_, tally)| std::mem::take(tally)).collect()
    }

    /// Counts the waits for a snapshot that are still open. Call it when the test is over.
    pub(crate) fn finish(&mut self) {
        for (meter, tally) in &mut self.meters {
            meter.finish(tally);
        }
    }

    fn read_meters(&mut self) {
        let ids = Vec::from_iter(self.net.client_ids());
        let now = self.net.now();
        let mut frames = Vec::new();
        for &id in &ids {
            self.meters.resize_with(self.meters.len().max(id.0 + 1), Default::default);
            let (meter, tally) = &mut self.meters[id.0];
            let own_now = self.net.client_now(id);
            let link = self.net.stats(id);
            frames.push(meter.read(own_now, self.net.client_mut(id), link, tally));
            for hit in self.net.client_mut(id).take_screen_hits() {
                self.net.server_mut().hits.note_seen(now, hit);
            }
        }

        frames.iter().flatten().for_each(|frame| self.paths.note(frame));
        let mut by_seat: [Tally; MAX_SEATS] = Default::default();
        self.net.server_mut().hits.settle(now, &self.paths, &mut by_seat);
        let verdicts = Vec::from(std::mem::take(&mut self.net.server_mut().verdicts));
        self.audits.resize_with(self.meters.len(), Default::default);
        for (id, frames) in ids.into_iter().zip(frames) {
            let tally = &mut self.meters[id.0].1;
            self.audits[id.0].count(&frames, &verdicts, &self.paths, tally);
            if let Some(raid) = self.net.client(id).client.round::<Raid>() {
                tally.counts_shots = true;
                tally.has_verdicts = true;
                tally.counts_harm = true;
                tally.add(&std::mem::take(&mut by_seat[raid.seat.index()]));
            }
        }
    }
}
