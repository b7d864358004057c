//! One host's machine: a server's process, which stops and starts as the real one does.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use gloam_connect::GLOAMRUN;
use gloam_netcode::transport::Identity;
use gloam_quic::{ServerLimits, VirtualNetwork};
use gloam_server::{AccessList, Config, STOPPING, Server};

use super::database::Database;
use super::leases::Lease;
use super::monkey::Monkey;
use super::process::Process;

const FOR_EVER: Duration = Duration::from_secs(86_400);
/// A connection times out after this.
const LONG_FREEZE: Duration = Duration::from_secs(10);
/// Refusals that say nothing against a player's game: it was met at a bad time, a packet or a
/// password was stale, or its player talks too fast.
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

/// How a machine of a fleet is set up, for the whole run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setup {
    Ordinary,
    /// It takes one player, and sends the rest on.
    Small,
    /// No player's packet reaches it. Like the next two, it is a sibling that nobody gets into.
    Firewalled,
    OtherPassword,
    EmptyAllowList,
}

impl Setup {
    pub fn admits_players(self) -> bool {
        matches!(self, Self::Ordinary | Self::Small)
    }

    fn applied_to(self, config: Config) -> Config {
        match self {
            Self::Ordinary | Self::Firewalled => config,
            Self::Small => Config { max_players: Some(1), ..config },
            Self::OtherPassword => Config { password: Some("unknown".to_owned()), ..config },
            Self::EmptyAllowList => Config { allowed: Some(AccessList::default()), ..config },
        }
    }
}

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
    Lingering { until: Duration, restart: Restart },
    Down { until: Duration, restart: Restart },
}

pub(super) struct Machine {
    pub net: VirtualNetwork<Process, Monkey>,
    pub setup: Setup,
    pub restarts: u64,
    pub is_cramped: bool,
    /// Until then no player's packet reaches it.
    pub blocked_until: Duration,
    frozen_until: Duration,
    /// Of its process. The inputs that waited through a long freeze come faster than is allowed.
    has_had_long_freeze: bool,
    config: Config,
    /// Its place among the machines, if they form a fleet.
    fleet_address: Option<String>,
    /// Of each of its processes so far.
    leases: Vec<Lease>,
    phase: Phase,
}

impl Machine {
    pub fn new(
        setup: Setup,
        fleet_address: Option<String>,
        config: Config,
        database: &Rc<RefCell<Database>>,
    ) -> Self {
        let config = setup.applied_to(config);
        let process =
            Process::start(Duration::ZERO, config.clone(), fleet_address.clone(), database);
        Self {
            leases: vec![process.lease],
            net: VirtualNetwork::new(&GLOAMRUN, process, config.seed),
            setup,
            restarts: 0,
            is_cramped: false,
            blocked_until: Duration::ZERO,
            frozen_until: Duration::ZERO,
            has_had_long_freeze: false,
            config,
            fleet_address,
            phase: Phase::Running,
        }
    }

    pub fn has_held(&self, lease: Lease) -> bool {
        self.leases.contains(&lease)
    }

    pub fn is_connected(&self, player: Identity) -> bool {
        self.net.server().server.players().iter().any(|connected| connected.identity == player)
    }

    pub fn is_blocked(&self) -> bool {
        self.setup == Setup::Firewalled || self.net.now() < self.blocked_until
    }

    pub fn is_down(&self) -> bool {
        matches!(self.phase, Phase::Down { .. })
    }

    /// Whether it suffers a fault that may keep a player from their seat.
    pub fn is_troubled(&self) -> bool {
        let is_cut_off = self.net.now() < self.blocked_until.max(self.frozen_until);
        is_cut_off || self.is_cramped || !self.is_running()
    }

    /// As `SIGSTOP` does.
    pub fn freeze(&mut self, length: Duration) {
        self.net.stall_server(length);
        self.frozen_until = self.net.now() + length;
        self.has_had_long_freeze |= length > LONG_FREEZE;
    }

    /// Does nothing unless a drain is waiting for rooms.
    pub fn cancel_drain(&mut self) {
        let server = &mut self.net.server_mut().server;
        if matches!(self.phase, Phase::Draining(_)) && !server.is_drained() {
            server.cancel_drain();
            self.phase = Phase::Running;
        }
    }

    pub fn sent_on(&self) -> u64 {
        self.net.server().server.counters().sent_on
    }

    pub fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Running)
    }

    /// `None` unless it is running or draining.
    pub fn server(&mut self) -> Option<&mut Server> {
        let is_serving = matches!(self.phase, Phase::Running | Phase::Draining(_));
        is_serving.then(|| &mut self.net.server_mut().server)
    }

    pub fn password(&self) -> Option<&String> {
        self.config.password.as_ref()
    }

    /// A server that is not serving reads it when it next starts.
    pub fn reload(&mut self, config: Config) {
        self.config = self.setup.applied_to(Config { seed: self.config.seed, ..config });
        let now = self.net.now();
        let config = self.config.clone();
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
        let now = self.net.now();
        if let Phase::Draining(restart) = self.phase
            && now >= self.frozen_until
            && self.net.server_mut().server.has_finished_draining(now, false)
        {
            self.say_goodbye(restart);
        }
        let server = &self.net.server().server;
        match self.phase {
            Phase::Lingering { until, restart } if now >= until && !server.is_saving() => {
                self.net.server().release_lease();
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
        let players = Vec::from_iter(players);
        let rooms = server.status().rooms;
        let saving = server.is_saving();
        let empty = self.is_empty();
        format!("a server has {players:?} and {rooms} rooms; saving: {saving}, empty: {empty}")
    }

    fn say_goodbye(&mut self, restart: Restart) {
        let now = self.net.now();
        self.net.server_mut().server.shut_down(now, STOPPING);
        self.net.close_all(STOPPING);
        self.phase = Phase::Lingering { until: now + restart.linger, restart };
    }

    fn exit(&mut self, restart: Restart) {
        let now = self.net.now();
        self.net.server_mut().die_in_a_transaction(now);
        self.net.stall_server(FOR_EVER);
        self.phase = Phase::Down { until: now + restart.downtime, restart };
    }

    fn start(&mut self, restart: Restart) {
        if restart.moves {
            self.net.move_server();
        }
        let roomy = ServerLimits::default();
        let connections = if restart.is_cramped { 1 } else { roomy.connections };
        self.net.set_limits(ServerLimits { connections, ..roomy });
        self.config.seed = self.config.seed.wrapping_add(1);
        // The data folder names the last lease, so a server that was killed frees it here.
        let last = self.net.server();
        last.release_lease();
        let address = self.fleet_address.clone();
        let process = Process::start(self.net.now(), self.config.clone(), address, &last.database);
        self.leases.push(process.lease);
        self.frozen_until = Duration::ZERO;
        self.has_had_long_freeze = false;
        self.net.restart_server(process);
        self.phase = Phase::Running;
        self.is_cramped = restart.is_cramped;
        self.restarts += 1;
    }

    fn check_refusals(&self) -> Result<(), String> {
        let server = &self.net.server().server;
        if server.counters().rooms_voided > 0 && !server.is_draining() {
            return Err("a room panicked".to_owned());
        }
        let is_blameless = |cause: &str| {
            BLAMELESS_REFUSALS.contains(&cause)
                || (cause == "datagram_rate" && self.has_had_long_freeze)
        };
        let mut refusals = server.counters().refusals().chain(self.net.server_stats().refusals());
        match refusals.find(|(cause, total)| *total > 0 && !is_blameless(cause)) {
            Some((cause, _)) => Err(format!("a player passed the limit {cause:?}")),
            None => Ok(()),
        }
    }
}
