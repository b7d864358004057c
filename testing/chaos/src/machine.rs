//! One server's machine: runs its process, sends it signals, kills it, and starts it again.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use gloam_connect::GLOAMRUN;
use gloam_host::lifecycle::{Lifecycle, NextStep, StopError, TurnReport};
use gloam_netcode::transport::Identity;
use gloam_quic::{ServerLimits, VirtualNetwork};
use gloam_server::{Config, Server};

use crate::database::Database;
use crate::leases::Lease;
use crate::monkey::Monkey;
use crate::process::Process;
use crate::restart::{Restart, Stop};
use crate::setup::Setup;
use crate::store_connection::StoreConnection;

/// A process that has exited is stalled for this long, which outlasts any run.
const FOR_EVER: Duration = Duration::from_secs(86_400);
/// A freeze that is longer than this outlasts a connection's idle timeout.
const LONG_FREEZE: Duration = Duration::from_secs(10);
/// The causes of refusals that a correct client may meet: it came at a bad time, a packet or a
/// password was stale, or its player talks too fast. Any other refusal fails the run.
const BLAMELESS_REFUSALS: [&str; 9] = [
    "full",
    "no_place",
    "not_allowed",
    "stopping",
    "junk",
    "handshake_failed",
    "login_time",
    "password",
    "chat_rate",
];

pub(crate) struct Machine {
    /// The server, and the clients that are dialling it or connected to it.
    pub net: VirtualNetwork<Process, Monkey>,
    pub setup: Setup,
    pub restarts: u64,
    /// How the last process ended, unless it was killed.
    pub last_exit: Option<Result<(), StopError>>,
    /// Whether the present process takes only one connection.
    pub is_cramped: bool,
    /// No player's packet reaches the machine before this time.
    pub blocked_until: Duration,
    /// The configured limit on a drain, which the server reads at its next reload or start.
    pub drain_limit: Option<Duration>,
    config: Config,
    /// The machine's index as text, if the machines form a fleet.
    fleet_address: Option<String>,
    /// The lease of each process that the machine has run.
    leases: Vec<Lease>,
    /// How the machine comes back once its process has ended.
    next_restart: Option<Restart>,
    /// When the next process starts, while there is none.
    down_until: Option<Duration>,
    process: ProcessState,
}

/// What the machine knows of its present process, and forgets when another starts.
#[derive(Default)]
struct ProcessState {
    /// This and the next are signals that the process has not yet acted on.
    has_drain_signal: bool,
    has_stop_signal: bool,
    frozen_until: Duration,
    /// After a long freeze, the inputs that waited in the socket arrive faster than is allowed.
    has_had_long_freeze: bool,
    /// A drain's deadline voids rooms. Any other voided room has panicked.
    rooms_voided_by_drains: u64,
}

impl Machine {
    pub fn new(
        setup: Setup,
        fleet_address: Option<String>,
        config: Config,
        drain_limit: Option<Duration>,
        database: &Rc<RefCell<Database>>,
    ) -> Self {
        let config = setup.applied_to(config);
        let store = StoreConnection::open(Duration::ZERO, database);
        let leases = vec![store.lease];
        let process = Process::start(config.clone(), drain_limit, fleet_address.clone(), store);
        Self {
            net: VirtualNetwork::new(&GLOAMRUN, process, config.seed),
            setup,
            restarts: 0,
            last_exit: None,
            is_cramped: false,
            blocked_until: Duration::ZERO,
            drain_limit,
            config,
            fleet_address,
            leases,
            next_restart: None,
            down_until: None,
            process: ProcessState::default(),
        }
    }

    pub fn has_held(&self, lease: Lease) -> bool {
        self.leases.contains(&lease)
    }

    pub fn is_connected(&self, player: Identity) -> bool {
        self.server().players().iter().any(|connected| connected.identity == player)
    }

    /// Whether players' packets are kept from the machine.
    pub fn is_blocked(&self) -> bool {
        self.setup == Setup::Firewalled || self.net.now() < self.blocked_until
    }

    /// Whether the machine has no process.
    pub fn is_down(&self) -> bool {
        self.down_until.is_some()
    }

    /// Whether the server is running, and has not been asked to drain or stop.
    pub fn is_serving(&self) -> bool {
        let has_signal = self.process.has_drain_signal || self.process.has_stop_signal;
        !self.is_down() && !has_signal && self.net.server().lifecycle.is_serving()
    }

    /// Whether the machine has a fault that may keep a player from their seat.
    pub fn has_fault(&self) -> bool {
        let is_cut_off = self.net.now() < self.blocked_until.max(self.process.frozen_until);
        is_cut_off || self.is_cramped || !self.is_serving()
    }

    /// Whether the server holds nothing for anyone.
    pub fn is_empty(&self) -> bool {
        let server = self.server();
        server.is_idle() && server.status().rooms == 0 && !server.is_saving()
    }

    /// How many players the present process has redirected to a sibling.
    pub fn redirects(&self) -> u64 {
        self.server().counters().redirects
    }

    pub fn password(&self) -> Option<&String> {
        self.config.password.as_ref()
    }

    /// Returns the lifecycle for an operator's command, unless the process is stopping or gone.
    pub fn admin(&mut self) -> Option<&mut Lifecycle<StoreConnection>> {
        if self.is_down() || self.net.server().lifecycle.is_stopping() {
            return None;
        }
        Some(&mut self.net.server_mut().lifecycle)
    }

    /// Suspends the process, as `SIGSTOP` does.
    pub fn freeze(&mut self, length: Duration) {
        self.net.stall_server(length);
        self.process.frozen_until = self.net.now() + length;
        self.process.has_had_long_freeze |= length > LONG_FREEZE;
    }

    /// Changes the config. A server that is stopping or down reads it at its next start.
    pub fn reload(&mut self, config: Config) {
        self.config = self.setup.applied_to(Config { seed: self.config.seed, ..config });
        let now = self.net.now();
        let config = self.config.clone();
        let drain_limit = self.drain_limit;
        if let Some(lifecycle) = self.admin() {
            lifecycle.reload(now, config, drain_limit);
        }
    }

    /// Stops the process, and later starts another. A harder stop overtakes one that is under way.
    pub fn restart(&mut self, restart: Restart) {
        let now = self.net.now();
        match (restart.stop, self.admin()) {
            (Stop::Kill, _) => {
                self.net.server_mut().lifecycle.store.break_off(now);
                self.last_exit = None;
                self.go_down(restart);
            }
            (_, None) => return,
            (Stop::Interrupt, Some(_)) => self.process.has_stop_signal = true,
            (Stop::Terminate, Some(_)) => self.process.has_drain_signal = true,
            (Stop::TerminateAfterLoss, Some(lifecycle)) => {
                lifecycle.store.is_lost = true;
                self.process.has_drain_signal = true;
            }
            (Stop::AdminDrain { limit }, Some(lifecycle)) => {
                lifecycle.drain(now, Some(limit));
            }
        }
        self.next_restart = Some(restart);
    }

    /// Cancels a drain, if there is one. No operator would do that after losing the database.
    pub fn cancel_drain(&mut self) {
        if let Some(lifecycle) = self.admin().filter(|lifecycle| !lifecycle.store.is_lost) {
            lifecycle.cancel_drain();
        }
    }

    /// Runs one turn of the host's loop, which lasts for `length`.
    pub fn run_turn(&mut self, length: Duration) -> Result<(), String> {
        self.net.run(length);
        self.check_voided_rooms()?;
        self.check_refusals()?;
        let now = self.net.now();
        match self.down_until {
            Some(until) if now >= until => self.start_process(),
            None if now >= self.process.frozen_until => self.end_turn(),
            _ => {}
        }
        Ok(())
    }

    pub fn describe(&self) -> String {
        let server = self.server();
        let players = server.players().into_iter();
        let players = Vec::from_iter(players.map(|info| (info.name, info.place, info.round_trip)));
        let rooms = server.status().rooms;
        let saving = server.is_saving();
        let empty = self.is_empty();
        format!("a server has {players:?} and {rooms} rooms; saving: {saving}, empty: {empty}")
    }

    fn server(&self) -> &Server {
        &self.net.server().lifecycle.server
    }

    fn end_turn(&mut self) {
        let now = self.net.now();
        let report = TurnReport {
            drain_signal: std::mem::take(&mut self.process.has_drain_signal),
            stop_signal: self.process.has_stop_signal,
            connections: self.net.server_connections(),
            busy_share: 0.0,
        };
        let lifecycle = &mut self.net.server_mut().lifecycle;
        match lifecycle.end_turn(now, report) {
            NextStep::Turn { .. } => {}
            NextStep::CloseConnections { reason } => self.net.close_all(reason),
            NextStep::Exit(outcome) => {
                lifecycle.store.close(now);
                self.last_exit = Some(outcome);
                self.go_down(self.next_restart.expect("a server exits only when it is told to"));
            }
        }
    }

    fn go_down(&mut self, restart: Restart) {
        self.net.stall_server(FOR_EVER);
        self.down_until = Some(self.net.now() + restart.downtime);
    }

    fn start_process(&mut self) {
        let restart = self.next_restart.take().expect("a machine is down only for a restart");
        if restart.moves {
            self.net.move_server();
        }
        let mut limits = ServerLimits::default();
        if restart.is_cramped {
            limits.connections = 1;
        }
        self.net.set_limits(limits);
        self.config.seed = self.config.seed.wrapping_add(1);

        // The data folder names the last lease, so a server that was killed frees it as it starts.
        let last_store = &self.net.server().lifecycle.store;
        last_store.release_lease();
        let store = StoreConnection::open(self.net.now(), &last_store.database);
        self.leases.push(store.lease);
        let address = self.fleet_address.clone();
        let process = Process::start(self.config.clone(), self.drain_limit, address, store);
        self.net.restart_server(process);
        self.process = ProcessState::default();
        self.down_until = None;
        self.is_cramped = restart.is_cramped;
        self.restarts += 1;
    }

    fn check_voided_rooms(&mut self) -> Result<(), String> {
        let voided = self.server().counters().rooms_voided;
        if self.server().is_draining() {
            self.process.rooms_voided_by_drains = voided;
        }
        if voided > self.process.rooms_voided_by_drains {
            return Err("a room panicked".to_owned());
        }
        Ok(())
    }

    fn check_refusals(&self) -> Result<(), String> {
        let is_blameless = |cause: &str| {
            BLAMELESS_REFUSALS.contains(&cause)
                || (cause == "datagram_rate" && self.process.has_had_long_freeze)
        };
        let transport = self.net.server_stats();
        for (cause, total) in self.server().counters().refusals().chain(transport.refusals()) {
            if total > 0 && !is_blameless(cause) {
                return Err(format!("a player passed the limit {cause:?}"));
            }
        }
        Ok(())
    }
}
