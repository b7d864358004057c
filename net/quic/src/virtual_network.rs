//! Runs one server and its clients in virtual time, with real QUIC over emulated links.

mod faults;
mod hub_network;
mod internet;
mod nat;
mod skewed_app;

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use gloam_link::{Link, LinkSpec};
use gloam_netcode::transport::{ClientApp, ServerApp};
use gloam_udp::{Addresses, Route};
use parking_lot::Mutex;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

pub use self::internet::HubPlan;
use self::internet::Internet;
use self::nat::Nat;
pub use self::nat::NatKind;
use self::skewed_app::{LocalClock, SkewedApp};
use crate::application::Application;
use crate::client_end::{ClientEnd, Dial, LinkStats};
use crate::server_end::{ServerEnd, ServerLimits, ServerStats};
use crate::timers::{Timers, earliest};
use crate::trust::{Credentials, ServerTrust};

/// Every address is in IPv6's range for documentation, although no packet leaves the process.
const NETWORK_PREFIX: u128 = 0x2001_0db8 << 96;
/// The server has the first /64 subnet, and each client has one of those that follow.
const SERVER_PREFIX: u128 = NETWORK_PREFIX | 1 << 64;
/// The most packets that wait for the server. More are dropped, as by a full socket.
const MAX_WAITING_PACKETS: usize = 8192;
/// The least time between two wakes of one end, so that a game which is always due cannot stop time.
const MIN_WAKE_INTERVAL: Duration = Duration::from_micros(10);

/// Names a client of a [`VirtualNetwork`]. Clients count from 0, in the order of their adding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(pub usize);

/// A discrete-event simulation of one server `S` and any number of clients `C`.
///
/// Time jumps from one event to the next, so minutes of play take moments. The same seed and the
/// same calls give packets of the same sizes at the same times. A method that takes a [`ClientId`]
/// panics if that client has been [dropped](Self::drop_client).
pub struct VirtualNetwork<S, C> {
    now: Duration,
    seed: u64,
    rng: Pcg64Mcg,
    server: ServerEnd<S>,
    /// Where the server is now, which is also what its name resolves to.
    server_address: Arc<Mutex<SocketAddr>>,
    server_credentials: Credentials,
    server_limits: ServerLimits,
    server_wake: Option<Duration>,
    server_stalled_until: Duration,
    /// The packets that wait for the server, each with its source.
    server_inbox: Vec<(SocketAddr, Vec<u8>)>,
    /// Indexed by [`ClientId`]. A dropped client leaves `None`.
    clients: Vec<Option<VirtualClient<C>>>,
    client_wakes: Timers,
    /// The index of the client that receives the packets for each address.
    clients_by_socket: BTreeMap<SocketAddr, usize>,
    last_port: u16,
    /// The hub and the paths to it, once one has been [added](Self::add_hub).
    internet: Option<Internet>,
}

struct VirtualClient<C> {
    end: ClientEnd<SkewedApp<C>>,
    stalled_until: Duration,
    /// The source address of the client's packets.
    socket: SocketAddr,
    /// The client's count of sockets when `socket` was opened.
    socket_count: u64,
    /// Set for a client that dials by the hub. Other clients' packets reach the server at once.
    nat: Option<Nat>,
}

/// Stands in for a client's DNS resolver: it learns of the server's move only at a refresh.
struct VirtualResolver {
    true_address: Arc<Mutex<SocketAddr>>,
    cached_address: Mutex<SocketAddr>,
}

impl Addresses for VirtualResolver {
    fn current(&self) -> Vec<SocketAddr> {
        vec![*self.cached_address.lock()]
    }

    fn refresh(&self) {
        *self.cached_address.lock() = *self.true_address.lock();
    }
}

impl<S: ServerApp, C: ClientApp> VirtualNetwork<S, C> {
    /// Returns a network at time zero, with `server` and no clients.
    pub fn new(application: &'static Application, server: S, seed: u64) -> Self {
        Self::with_limits(application, server, seed, ServerLimits::default())
    }

    /// Like [`new`](Self::new), with other limits than the default.
    pub fn with_limits(
        application: &'static Application,
        server: S,
        seed: u64,
        limits: ServerLimits,
    ) -> Self {
        let mut rng = Pcg64Mcg::seed_from_u64(seed);
        let credentials = Credentials::from_seed(application, rng.random());
        let server = ServerEnd::new(server, &credentials, limits, Some(rng.random()));
        Self {
            now: Duration::ZERO,
            seed,
            rng,
            server,
            server_address: Arc::new(Mutex::new(first_server_address(application))),
            server_credentials: credentials,
            server_limits: limits,
            server_wake: Some(Duration::ZERO),
            server_stalled_until: Duration::ZERO,
            server_inbox: Vec::new(),
            clients: Vec::new(),
            client_wakes: Timers::default(),
            clients_by_socket: BTreeMap::new(),
            last_port: 0,
            internet: None,
        }
    }

    /// Returns the virtual time, which is also the time on the server's clock.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// Returns the server's game.
    pub fn server(&self) -> &S {
        &self.server.app
    }

    /// Returns the server's game for changing, and has it updated when the network next runs.
    pub fn server_mut(&mut self) -> &mut S {
        self.server_wake = Some(self.now);
        &mut self.server.app
    }

    /// Returns the server's [`ServerEnd::connections`].
    pub fn server_connections(&self) -> usize {
        self.server.connections()
    }

    /// Returns the server's counters.
    pub fn server_stats(&self) -> ServerStats {
        self.server.stats()
    }

    /// Puts a packet from `source` in the server's socket, without crossing any link.
    pub fn inject(&mut self, source: SocketAddr, packet: Vec<u8>) {
        if self.server_inbox.len() < MAX_WAITING_PACKETS {
            self.server_inbox.push((source, packet));
            self.server_wake = Some(self.now);
        }
    }

    /// Has the server close every connection and refuse new ones, as [`ServerEnd::close_all`] does.
    pub fn close_all(&mut self, reason: &str) {
        self.server.close_all(reason);
        self.server_wake = Some(self.now);
    }

    /// Adds a client with a new key and its own /64 subnet. It dials when the network next runs.
    pub fn add_client(&mut self, app: C, link: LinkSpec) -> ClientId {
        let application = self.server_credentials.application;
        let credentials = Credentials::from_seed(application, self.rng.random());
        self.add_client_as(app, link, credentials)
    }

    /// Like [`add_client`](Self::add_client), with a given key, as for a player who returns.
    pub fn add_client_as(&mut self, app: C, link: LinkSpec, credentials: Credentials) -> ClientId {
        let dial = self.dial_as(credentials);
        self.add_dialling(app, link, dial, None)
    }

    /// Returns a dial straight to the server.
    fn dial_as(&mut self, credentials: Credentials) -> Dial {
        let server_name = first_server_address(self.server_credentials.application).into();
        let trust = ServerTrust::new(server_name, Some(self.server_credentials.fingerprint()));
        let resolver = VirtualResolver {
            true_address: self.server_address.clone(),
            cached_address: Mutex::new(*self.server_address.lock()),
        };
        Dial {
            credentials,
            trust: Arc::new(trust),
            addresses: Arc::new(resolver),
            hub: None,
            seed: Some(self.rng.random()),
        }
    }

    fn add_dialling(
        &mut self,
        app: C,
        link: LinkSpec,
        dial: Dial,
        nat: Option<NatKind>,
    ) -> ClientId {
        let index = self.clients.len();
        let app = SkewedApp { game: app, clock: LocalClock::ACCURATE };
        let mut end = ClientEnd::new(app, Link::new(link, self.seed, index as u64));
        end.connect(self.now, dial);
        let address = Ipv6Addr::from_bits(NETWORK_PREFIX | (index as u128 + 2) << 64);
        let client = VirtualClient {
            socket: self.open_socket(index, address.into()),
            socket_count: end.socket_count(),
            stalled_until: Duration::ZERO,
            nat: nat.map(|kind| Nat::new(kind, index)),
            end,
        };
        self.clients.push(Some(client));
        self.client_wakes.set(index, Some(self.now));
        ClientId(index)
    }

    /// Has a client close its connection for good, and tell the server `reason`.
    pub fn close_client(&mut self, id: ClientId, reason: &str) {
        self.wake_client(id).end.close(reason, false);
    }

    /// Returns the clients that have not been dropped.
    pub fn client_ids(&self) -> impl Iterator<Item = ClientId> {
        (0..self.clients.len()).filter(|index| self.clients[*index].is_some()).map(ClientId)
    }

    /// Returns a client's game.
    pub fn client(&self, id: ClientId) -> &C {
        &self.client_end(id).app.game
    }

    /// Returns a client's game for changing, and has it updated when the network next runs.
    pub fn client_mut(&mut self, id: ClientId) -> &mut C {
        &mut self.wake_client(id).end.app.game
    }

    /// Returns the time on a client's own clock.
    pub fn client_now(&self, id: ClientId) -> Duration {
        self.client_end(id).app.clock.local_time(self.now)
    }

    /// Whether a client has finished its handshake and its connection has not ended.
    pub fn is_connected(&self, id: ClientId) -> bool {
        self.client_end(id).is_connected()
    }

    /// Returns a client's traffic counters.
    pub fn stats(&self, id: ClientId) -> LinkStats {
        self.client_end(id).stats()
    }

    /// Changes the conditions of a client's link.
    pub fn set_link(&mut self, id: ClientId, link: LinkSpec) {
        self.wake_client(id).end.set_link(link);
    }

    /// Runs the network for `length` of virtual time.
    pub fn run(&mut self, length: Duration) {
        let deadline = self.now + length;
        while self.step(deadline) {}
    }

    /// Runs the network until `is_done` returns true, for at most `limit`. Returns whether it did.
    pub fn run_until(&mut self, limit: Duration, mut is_done: impl FnMut(&Self) -> bool) -> bool {
        let deadline = self.now + limit;
        while !is_done(self) {
            if !self.step(deadline) {
                return is_done(self);
            }
        }
        true
    }

    /// Advances time to the next event, and runs every end that is then due. If there is no event up
    /// to `deadline`, advances to the deadline and returns false.
    fn step(&mut self, deadline: Duration) -> bool {
        let next_arrival = self.internet.as_ref().and_then(Internet::next_arrival);
        let next_event = earliest([self.next_server_run(), self.client_wakes.next(), next_arrival])
            .filter(|time| *time <= deadline);
        self.now = self.now.max(next_event.unwrap_or(deadline));
        self.deliver_from_internet();
        while let Some(index) = self.client_wakes.pop_due(self.now) {
            self.run_client(index);
        }
        if self.next_server_run().is_some_and(|time| time <= self.now) {
            self.run_server();
        }
        next_event.is_some()
    }

    fn next_server_run(&self) -> Option<Duration> {
        self.server_wake.map(|wake| wake.max(self.server_stalled_until))
    }

    fn run_client(&mut self, index: usize) {
        let now = self.now;
        let Some(client) = &mut self.clients[index] else { return };
        let is_stalled = now < client.stalled_until;
        if !is_stalled {
            client.end.update(now);
        }
        if client.socket_count != client.end.socket_count() {
            // Each attempt has its own socket. Opening it makes the client due again at once.
            client.socket_count = client.end.socket_count();
            let address = client.socket.ip();
            self.reopen_socket(ClientId(index), address);
            return;
        }

        let packets: Vec<_> = std::iter::from_fn(|| client.end.transmit_to(now)).collect();
        let wake = if is_stalled {
            earliest([client.end.next_transmit(), Some(client.stalled_until)])
        } else {
            client.end.next_wake()
        };
        self.client_wakes.set(index, wake.map(|wake| strictly_after(now, wake)));

        let source = client.socket;
        if let Some((nat, internet)) = client.nat.as_mut().zip(self.internet.as_mut()) {
            for (destination, packet) in packets {
                internet.send(
                    now,
                    nat.translate_outgoing(source, destination),
                    destination,
                    packet,
                );
            }
            return;
        }
        // Packets for an address that the server has left are lost.
        let server_address = *self.server_address.lock();
        for (destination, packet) in packets {
            if destination == server_address {
                self.inject(source, packet);
            }
        }
    }

    fn run_server(&mut self) {
        let now = self.now;
        let server_address = *self.server_address.lock();
        let mut send = |route: Route, packet: &[u8]| {
            if let Some(&index) = self.clients_by_socket.get(&route.remote)
                && let Some(client) = &mut self.clients[index]
                && client.nat.is_none()
            {
                client.end.receive(now, packet);
                self.client_wakes.set_if_earlier(index, client.end.next_delivery());
            } else if let Some(internet) = &mut self.internet {
                let source = internet.host_nat.translate_outgoing(server_address, route.remote);
                internet.send(now, source, route.remote, packet.to_vec());
            }
        };
        for (remote, packet) in self.server_inbox.drain(..) {
            self.server.receive(now, Route { remote, local_ip: None }, &packet, &mut send);
        }
        self.server.update(now, send);
        self.server_wake = self.server.next_wake().map(|wake| strictly_after(now, wake));
    }

    /// Gives the client at `index` a new port on `address`.
    fn open_socket(&mut self, index: usize, address: IpAddr) -> SocketAddr {
        self.last_port = self.last_port.checked_add(1).unwrap_or(1);
        let socket = SocketAddr::new(address, self.last_port);
        self.clients_by_socket.insert(socket, index);
        socket
    }

    /// Closes a client's socket, and opens another on `address`.
    fn reopen_socket(&mut self, id: ClientId, address: IpAddr) {
        let old_socket = self.wake_client(id).socket;
        self.clients_by_socket.remove(&old_socket);
        self.wake_client(id).socket = self.open_socket(id.0, address);
    }

    fn client_end(&self, id: ClientId) -> &ClientEnd<SkewedApp<C>> {
        &self.clients[id.0].as_ref().expect("the client was dropped").end
    }

    /// Returns a client for changing, and makes it due now so that the change takes effect.
    fn wake_client(&mut self, id: ClientId) -> &mut VirtualClient<C> {
        self.client_wakes.set(id.0, Some(self.now));
        self.clients[id.0].as_mut().expect("the client was dropped")
    }
}

/// Returns the address at which the server starts. Clients know the server by it even after a move.
fn first_server_address(application: &Application) -> SocketAddr {
    (Ipv6Addr::from_bits(SERVER_PREFIX), application.default_port).into()
}

/// Returns `wake`, or a moment just after `now` if `wake` is not in the future.
fn strictly_after(now: Duration, wake: Duration) -> Duration {
    if wake > now { wake } else { now + MIN_WAKE_INTERVAL }
}
