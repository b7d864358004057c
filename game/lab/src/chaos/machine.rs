//! One host's machine: a server's process, which stops and starts as the real one does.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use gloam_netcode::transport::{Incoming, Outgoing, PeerId, ServerApp};
use gloam_quic::{ServerLimits, VirtualNetwork};
use gloam_server::storage::StoreRequest;
use gloam_server::{Config, Membership, STOPPING, Server};

use super::database::Database;
use super::monkey::Monkey;

const FOR_EVER: Duration = Duration::from_secs(86_400);
/// Caves are finished at these intervals, so that much can happen while one is made.
const DIGGING: Duration = Duration::from_millis(400);
/// Refusals that say nothing against a player's game: it was met at a bad time, a packet or a
/// password was stale, or its player talks too fast.
const BLAMELESS_REFUSALS: [&str; 7] =
    ["full", "stopping", "junk", "handshake_failed", "login_time", "password", "chat_rate"];

#[derive(Clone, Copy, Debug)]
pub(super) enum Stop {
    /// `kill -9`, or a crash.
    Kill,
    /// Ctrl-C.
    Interrupt,
    /// SIGTERM, or `admin drain`, with this deadline.
    Drain(Duration),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Restart {
    pub stop: Stop,
    /// How long the process outlives its goodbye.
    pub linger: Duration,
    pub downtime: Duration,
    /// It comes back at another address under the same name.
    pub moves: bool,
    /// It comes back with room for one connection.
    pub is_cramped: bool,
}

#[derive(Clone, Copy)]
enum Phase {
    Running,
    Draining(Restart),
    /// Its rooms have closed, and it sends on whom it can.
    Parting {
        until: Duration,
        restart: Restart,
    },
    Lingering {
        until: Duration,
        restart: Restart,
    },
    Down {
        until: Duration,
        restart: Restart,
    },
}

pub(super) struct Machine {
    pub net: VirtualNetwork<Process, Monkey>,
    pub restarts: u64,
    pub is_cramped: bool,
    config: Config,
    /// Among the machines, which is also its address.
    place: usize,
    phase: Phase,
}

impl Machine {
    pub fn new(place: usize, config: Config, database: &Rc<RefCell<Database>>) -> Self {
        let net = VirtualNetwork::new(Process::new(place, &config, database), config.seed);
        Self { net, restarts: 0, is_cramped: false, config, place, phase: Phase::Running }
    }

    pub fn sent_on(&self) -> u64 {
        self.net.server().server.counters().sent_on
    }

    pub fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Running)
    }

    /// `None` unless it is running or draining.
    pub fn server(&mut self) -> Option<&mut Server> {
        let is_serving =
            matches!(self.phase, Phase::Running | Phase::Draining(_) | Phase::Parting { .. });
        is_serving.then(|| &mut self.net.server_mut().server)
    }

    pub fn password(&self) -> Option<&String> {
        self.config.password.as_ref()
    }

    /// A server that is not serving reads it when it next starts.
    pub fn reload(&mut self, config: Config) {
        self.config = Config { seed: self.config.seed, ..config };
        let (now, config) = (self.net.now(), self.config.clone());
        self.server().into_iter().for_each(|server| server.reload(now, config.clone()));
    }

    /// A harder stop may overtake one that is under way.
    pub fn restart(&mut self, restart: Restart) {
        let now = self.net.now();
        match (restart.stop, self.server()) {
            (Stop::Kill, _) => self.exit(restart),
            (Stop::Interrupt, Some(_)) => self.say_goodbye(restart),
            (Stop::Drain(limit), Some(server)) => {
                server.drain(now, limit);
                self.phase = Phase::Draining(restart);
            }
            (_, None) => {}
        }
    }

    pub fn run(&mut self, length: Duration) -> Result<(), String> {
        self.net.run(length);
        self.check_refusals()?;
        let (now, server) = (self.net.now(), &self.net.server().server);
        match self.phase {
            Phase::Draining(restart) if server.is_drained() => {
                self.phase = Phase::Parting { until: now + restart.linger, restart };
            }
            Phase::Parting { until, restart } if now >= until => self.say_goodbye(restart),
            Phase::Lingering { until, restart } if now >= until && !server.is_saving() => {
                self.exit(restart);
            }
            Phase::Down { until, restart } if now >= until => self.start(restart),
            _ => {}
        }
        Ok(())
    }

    /// Whether the server holds nothing for anyone.
    pub fn is_empty(&self) -> bool {
        let server = &self.net.server().server;
        server.is_idle() && server.status().rooms == 0 && !server.is_saving()
    }

    pub fn describe(&self) -> String {
        let server = &self.net.server().server;
        let players = server.players().into_iter().map(|it| (it.name, it.place, it.round_trip));
        let (players, rooms) = (Vec::from_iter(players), server.status().rooms);
        let (saving, empty) = (server.is_saving(), self.is_empty());
        format!("a server has {players:?} and {rooms} rooms; saving: {saving}, empty: {empty}")
    }

    fn say_goodbye(&mut self, restart: Restart) {
        self.net.server_mut().server.shut_down(STOPPING);
        self.net.close_all(STOPPING);
        self.phase = Phase::Lingering { until: self.net.now() + restart.linger, restart };
    }

    fn exit(&mut self, restart: Restart) {
        self.net.server_mut().die_in_a_transaction();
        self.net.stall_server(FOR_EVER);
        self.phase = Phase::Down { until: self.net.now() + restart.downtime, restart };
    }

    fn start(&mut self, restart: Restart) {
        if restart.moves {
            self.net.move_server();
        }
        let roomy = ServerLimits::default();
        let connections = if restart.is_cramped { 1 } else { roomy.connections };
        self.net.set_limits(ServerLimits { connections, ..roomy });
        self.config.seed = self.config.seed.wrapping_add(1);
        let process = Process::new(self.place, &self.config, &self.net.server().database);
        self.net.restart_server(process);
        (self.phase, self.is_cramped) = (Phase::Running, restart.is_cramped);
        self.restarts += 1;
    }

    fn check_refusals(&self) -> Result<(), String> {
        let server = &self.net.server().server;
        if server.counters().rooms_voided > 0 && !server.is_draining() {
            return Err("a room panicked".to_owned());
        }
        let mut refusals = server.counters().refusals().chain(self.net.server_stats().refusals());
        match refusals.find(|(cause, total)| *total > 0 && !BLAMELESS_REFUSALS.contains(cause)) {
            Some((cause, _)) => Err(format!("a player passed the limit {cause:?}")),
            None => Ok(()),
        }
    }
}

/// A server, and its requests on their way to the database.
pub(super) struct Process {
    server: Server,
    database: Rc<RefCell<Database>>,
    /// Each with the time at which it is served.
    requests: VecDeque<(Duration, StoreRequest)>,
    caves: Receiver<Box<dyn FnOnce() + Send>>,
    dug_at: Duration,
}

impl Process {
    fn new(place: usize, config: &Config, database: &Rc<RefCell<Database>>) -> Self {
        let (mut server, database) = (Server::new(config.clone()), database.clone());
        if let Some(number) = &mut database.borrow_mut().servers_in_fleet {
            *number += 1;
            server.join_fleet(Membership { name: "chaos".to_owned(), number: *number });
            server.set_address(place.to_string(), false);
        }
        let (workshop, caves) = mpsc::channel();
        server.set_workshop(Box::new(move |job| _ = workshop.send(job)));
        Self { server, database, requests: VecDeque::new(), caves, dug_at: Duration::ZERO }
    }

    /// The oldest request commits with nobody to hear of it, and the rest are lost.
    fn die_in_a_transaction(&mut self) {
        if let Some((_, request)) = std::mem::take(&mut self.requests).pop_front() {
            self.database.borrow_mut().serve(request);
        }
    }
}

impl ServerApp for Process {
    fn handle(&mut self, now: Duration, peer: PeerId, event: Incoming<'_>) {
        self.server.handle(now, peer, event);
    }

    fn update(&mut self, now: Duration) {
        let mut database = self.database.borrow_mut();
        while let Some((_, request)) = self.requests.pop_front_if(|(due, _)| *due <= now) {
            self.server.handle_store(now, database.serve(request));
        }
        if now >= self.dug_at + DIGGING {
            self.dug_at = now;
            self.caves.try_iter().for_each(|dig| dig());
        }
        self.server.update(now);
        while let Some(request) = self.server.poll_store() {
            self.requests.push_back((now + database.latency(), request));
        }
    }

    fn poll(&mut self) -> Option<(PeerId, Outgoing)> {
        self.server.poll()
    }

    fn next_wake(&self) -> Option<Duration> {
        self.server.next_wake().into_iter().chain(self.requests.front().map(|it| it.0)).min()
    }
}
