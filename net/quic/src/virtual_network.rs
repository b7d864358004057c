//! One server and its clients, joined by real QUIC on the link model, in virtual time.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use gloam_link::{Link, LinkSpec};
use gloam_netcode::transport::{ClientApp, ServerApp};
use parking_lot::Mutex;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::client_end::{Addresses, ClientEnd, Dial, LinkStats};
use crate::server_address::{DEFAULT_PORT, ServerAddress};
use crate::server_end::{Route, ServerEnd, ServerLimits, ServerStats};
use crate::skew::{Clock, Skewed};
use crate::timers::{Timers, earliest};
use crate::trust::{Credentials, ServerTrust};

/// Hosts are numbered in IPv6's range for documentation. No packet leaves the process.
const NETWORK: u128 = 0x2001_0db8 << 96;
const SERVER: SocketAddr =
    SocketAddr::new(IpAddr::V6(Ipv6Addr::from_bits(NETWORK | 1 << 64)), DEFAULT_PORT);
/// What a stalled server's socket holds.
const MAX_WAITING_PACKETS: usize = 8192;
/// The least time between two wakes, so that a game that is always due cannot stop the clock.
const MIN_STEP: Duration = Duration::from_micros(10);

/// Clients are numbered from 0, in the order in which they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(pub usize);

struct Host<C> {
    end: ClientEnd<Skewed<C>>,
    stalled_until: Duration,
    socket: SocketAddr,
    /// The attempt that `socket` serves.
    attempt: u64,
}

/// One client's last lookup of the server's name.
struct Lookup {
    server: Arc<Mutex<SocketAddr>>,
    found: Mutex<SocketAddr>,
}

impl Addresses for Lookup {
    fn current(&self) -> Vec<SocketAddr> {
        vec![*self.found.lock()]
    }

    fn refresh(&self) {
        *self.found.lock() = *self.server.lock();
    }
}

/// The same seed and the same calls give the same packets at the same times.
pub struct VirtualNetwork<S, C> {
    now: Duration,
    seed: u64,
    dice: Pcg64Mcg,
    server: ServerEnd<S>,
    server_address: Arc<Mutex<SocketAddr>>,
    server_credentials: Credentials,
    server_limits: ServerLimits,
    server_wake: Option<Duration>,
    server_stalled_until: Duration,
    server_inbox: Vec<(SocketAddr, Vec<u8>)>,
    clients: Vec<Option<Host<C>>>,
    client_wakes: Timers,
    /// The client behind each open socket.
    sockets: BTreeMap<SocketAddr, usize>,
    last_port: u16,
}

impl<S: ServerApp, C: ClientApp> VirtualNetwork<S, C> {
    pub fn new(server: S, seed: u64) -> Self {
        Self::with_limits(server, seed, ServerLimits::default())
    }

    pub fn with_limits(server: S, seed: u64, limits: ServerLimits) -> Self {
        let mut dice = Pcg64Mcg::seed_from_u64(seed);
        let credentials = Credentials::from_seed(dice.random());
        Self {
            now: Duration::ZERO,
            seed,
            server: ServerEnd::new(server, &credentials, limits, Some(dice.random())),
            dice,
            server_address: Arc::new(Mutex::new(SERVER)),
            server_credentials: credentials,
            server_limits: limits,
            server_wake: Some(Duration::ZERO),
            server_stalled_until: Duration::ZERO,
            server_inbox: Vec::new(),
            clients: Vec::new(),
            client_wakes: Timers::default(),
            sockets: BTreeMap::new(),
            last_port: 0,
        }
    }

    pub fn now(&self) -> Duration {
        self.now
    }

    pub fn server(&self) -> &S {
        &self.server.app
    }

    pub fn server_mut(&mut self) -> &mut S {
        self.server_wake = Some(self.now);
        &mut self.server.app
    }

    /// Connections that the server holds, in any state.
    pub fn server_connections(&self) -> usize {
        self.server.connections()
    }

    pub fn server_stats(&self) -> ServerStats {
        self.server.stats()
    }

    /// Hands the server a packet that no client sent.
    pub fn inject(&mut self, source: SocketAddr, packet: Vec<u8>) {
        if self.server_inbox.len() < MAX_WAITING_PACKETS {
            self.server_inbox.push((source, packet));
            self.server_wake = Some(self.now);
        }
    }

    /// Freezes the server, whose packets wait in its socket.
    pub fn stall_server(&mut self, length: Duration) {
        self.server_stalled_until = self.now + length;
    }

    /// See [`ServerEnd::close_all`].
    pub fn close_all(&mut self, reason: &str) {
        self.server.close_all(reason);
        self.server_wake = Some(self.now);
    }

    /// Points the server's name at a new address. Nothing answers at the old one.
    pub fn move_server(&mut self) {
        let mut address = self.server_address.lock();
        let host = Ipv6Addr::from_bits(NETWORK | 1 << 64 | u128::from(self.dice.random::<u64>()));
        address.set_ip(host.into());
    }

    /// They hold from the server's next start.
    pub fn set_limits(&mut self, limits: ServerLimits) {
        self.server_limits = limits;
    }

    /// Kills the server without a word and starts another with its keys. Returns the old game.
    /// Stall it first, for a time in which nothing answers.
    pub fn restart_server(&mut self, server: S) -> S {
        let seed = Some(self.dice.random());
        let end = ServerEnd::new(server, &self.server_credentials, self.server_limits, seed);
        self.server_wake = Some(self.now);
        self.server_stalled_until = self.now;
        self.server_inbox.clear();
        std::mem::replace(&mut self.server, end).app
    }

    /// Connects a client with an identity and a /64 of its own.
    pub fn add_client(&mut self, app: C, link: LinkSpec) -> ClientId {
        let credentials = Credentials::from_seed(self.dice.random());
        self.add_client_as(app, link, credentials)
    }

    pub fn add_client_as(&mut self, app: C, link: LinkSpec, credentials: Credentials) -> ClientId {
        let index = self.clients.len();
        let address = ServerAddress::new(SERVER, Some(self.server_credentials.fingerprint()));
        let found = Mutex::new(*self.server_address.lock());
        let dial = Dial {
            credentials,
            trust: Arc::new(ServerTrust::in_memory(&address)),
            addresses: Arc::new(Lookup { server: self.server_address.clone(), found }),
            seed: Some(self.dice.random()),
        };
        let app = Skewed { app, clock: Clock::TRUE };
        let mut end = ClientEnd::new(app, Link::new(link, self.seed, index as u64));
        end.connect(self.now, dial);
        let socket = self
            .open_socket(index, Ipv6Addr::from_bits(NETWORK | (index as u128 + 2) << 64).into());
        let attempt = end.attempts();
        self.clients.push(Some(Host { end, stalled_until: Duration::ZERO, socket, attempt }));
        self.client_wakes.set(index, Some(self.now));
        ClientId(index)
    }

    /// Gives a client another address and port without its knowing, as a NAT would.
    pub fn set_address(&mut self, id: ClientId, address: IpAddr) {
        self.sockets.remove(&self.host(id).socket.clone());
        self.host_mut(id).socket = self.open_socket(id.0, address);
    }

    /// A client's packets claim another source, where nothing hears the answers.
    pub fn forge_source(&mut self, id: ClientId, address: IpAddr) {
        self.host_mut(id).socket.set_ip(address);
    }

    /// Tells a client that its dial cannot get through, as the system does for a closed port.
    pub fn report_unreachable(&mut self, id: ClientId) {
        let now = self.now;
        self.host_mut(id).end.unreachable(now, "nothing listens there");
    }

    /// Removes a client without a word to the server, as a crash would.
    pub fn drop_client(&mut self, id: ClientId) -> C {
        self.sockets.remove(&self.host(id).socket.clone());
        self.clients[id.0].take().expect("the client was dropped").end.app.app
    }

    /// Has a client tell the server that it is leaving.
    pub fn close_client(&mut self, id: ClientId, reason: &str) {
        self.host_mut(id).end.close(reason, false);
    }

    /// The clients that have not been dropped.
    pub fn client_ids(&self) -> impl Iterator<Item = ClientId> {
        (0..self.clients.len()).filter(|index| self.clients[*index].is_some()).map(ClientId)
    }

    pub fn client(&self, id: ClientId) -> &C {
        &self.host(id).end.app.app
    }

    pub fn client_mut(&mut self, id: ClientId) -> &mut C {
        &mut self.host_mut(id).end.app.app
    }

    /// The time by the client's own clock.
    pub fn client_now(&self, id: ClientId) -> Duration {
        self.host(id).end.app.clock.local(self.now)
    }

    pub fn is_connected(&self, id: ClientId) -> bool {
        self.host(id).end.is_connected()
    }

    pub fn stats(&self, id: ClientId) -> LinkStats {
        self.host(id).end.stats()
    }

    pub fn set_link(&mut self, id: ClientId, link: LinkSpec) {
        self.host_mut(id).end.set_link(link);
    }

    /// Freezes a client. Packets that it has already sent still arrive.
    pub fn stall_client(&mut self, id: ClientId, length: Duration) {
        self.host_mut(id).stalled_until = self.now + length;
    }

    /// From now on the game's clock runs at `rate` times true time: 1.01 is 1% fast.
    pub fn skew_clock(&mut self, id: ClientId, rate: f64) {
        assert!(rate > 0.0, "a clock must run forwards");
        let clock = Clock { true_start: self.now, local_start: self.client_now(id), rate };
        self.host_mut(id).end.app.clock = clock;
    }

    /// For a game that has come from another network, with the time that it had there.
    pub fn set_clock(&mut self, id: ClientId, local_now: Duration) {
        let clock = Clock { true_start: self.now, local_start: local_now, rate: 1.0 };
        self.host_mut(id).end.app.clock = clock;
    }

    pub fn run(&mut self, length: Duration) {
        let end = self.now + length;
        while self.step(end) {}
    }

    /// Runs until `done`, for at most `limit`. Says whether it came true.
    pub fn run_until(&mut self, limit: Duration, mut done: impl FnMut(&Self) -> bool) -> bool {
        let end = self.now + limit;
        while !done(self) {
            if !self.step(end) {
                return done(self);
            }
        }
        true
    }

    /// Moves to the next moment at which anything happens, unless that is after `end`.
    fn step(&mut self, end: Duration) -> bool {
        let server_wake = self.server_wake.map(|wake| wake.max(self.server_stalled_until));
        let next = earliest([server_wake, self.client_wakes.next()]).filter(|next| *next <= end);
        self.now = self.now.max(next.unwrap_or(end));
        while let Some(index) = self.client_wakes.pop_due(self.now) {
            self.run_client(index);
        }
        if self.server_wake.is_some_and(|wake| wake.max(self.server_stalled_until) <= self.now) {
            self.run_server();
        }
        next.is_some()
    }

    fn open_socket(&mut self, index: usize, address: IpAddr) -> SocketAddr {
        self.last_port = self.last_port.checked_add(1).unwrap_or(1);
        let socket = SocketAddr::new(address, self.last_port);
        self.sockets.insert(socket, index);
        socket
    }

    fn run_client(&mut self, index: usize) {
        let now = self.now;
        let Some(Host { end, stalled_until, socket, attempt }) = &mut self.clients[index] else {
            return;
        };
        let stalled = now < *stalled_until;
        if !stalled {
            end.update(now);
        }
        if std::mem::replace(attempt, end.attempts()) != *attempt {
            let address = socket.ip();
            return self.set_address(ClientId(index), address);
        }
        let is_on_target = end.remote() == Some(*self.server_address.lock());
        let packets = std::iter::from_fn(|| end.transmit(now)).filter(|_| is_on_target);
        let socket = *socket;
        let packets = Vec::from_iter(packets);
        let wake = match stalled {
            true => earliest([end.next_transmit(), Some(*stalled_until)]),
            false => end.next_wake(),
        };
        self.client_wakes.set(index, wake.map(|wake| after(now, wake)));
        packets.into_iter().for_each(|packet| self.inject(socket, packet));
    }

    fn run_server(&mut self) {
        let now = self.now;
        let mut send = |route: Route, packet: &[u8]| {
            if let Some(&index) = self.sockets.get(&route.remote)
                && let Some(host) = &mut self.clients[index]
            {
                host.end.receive(now, packet);
                self.client_wakes.advance(index, host.end.next_delivery());
            }
        };
        for (remote, packet) in self.server_inbox.drain(..) {
            self.server.receive(now, Route { remote, local_ip: None }, &packet, &mut send);
        }
        self.server.update(now, send);
        self.server_wake = self.server.next_wake().map(|wake| after(now, wake));
    }

    fn host(&self, id: ClientId) -> &Host<C> {
        self.clients[id.0].as_ref().expect("the client was dropped")
    }

    fn host_mut(&mut self, id: ClientId) -> &mut Host<C> {
        self.client_wakes.set(id.0, Some(self.now));
        self.clients[id.0].as_mut().expect("the client was dropped")
    }
}

fn after(now: Duration, wake: Duration) -> Duration {
    if wake > now { wake } else { now + MIN_STEP }
}
