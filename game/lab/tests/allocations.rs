//! Counts what the server allocates, from a packet's arrival to the next packet's departure.
//!
//! The limit is for steady ticks, in which only inputs and snapshots pass. A reliable message, such
//! as a turn of a fight, allocates freely. This test is a program of its own because it replaces the
//! global allocator.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use gloam_connect::{GLOAMRUN, ServerAddress};
use gloam_lab::{PartyPlan, Player};
use gloam_link::{Link, LinkSpec};
use gloam_netcode::transport::{PeerId, ServerAction, ServerApp, ServerEvent};
use gloam_protocol::Mode;
use gloam_quic::{ClientEnd, Credentials, Dial, Route, ServerEnd, ServerLimits};
use gloam_rules::{MAX_SEATS, TICK_HZ};
use gloam_server::storage::MemoryStore;
use gloam_server::{Config, Server};

const SERVER: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 1);
const FIRST_CLIENT_PORT: u16 = 1000;
const STEP: Duration = Duration::from_millis(4);
/// Long enough for everyone to get into the room, and for reused buffers to reach their size.
const WARM_UP: Duration = Duration::from_secs(10);
const MEASURED: Duration = Duration::from_secs(10);

/// The real server, with a count of what passes through it.
struct Watched {
    server: Server,
    traffic: Traffic,
}

#[derive(Default)]
struct Traffic {
    /// Reliable messages, in either direction.
    messages: u64,
    snapshots: u64,
}

impl ServerApp for Watched {
    fn handle(&mut self, now: Duration, peer: PeerId, event: ServerEvent<'_>) {
        self.traffic.messages += u64::from(matches!(event, ServerEvent::Message(_)));
        self.server.handle(now, peer, event);
    }

    fn update(&mut self, now: Duration) {
        self.server.update(now);
    }

    fn poll(&mut self) -> Option<(PeerId, ServerAction)> {
        let (peer, action) = self.server.poll()?;
        match action {
            ServerAction::Datagram(_) => self.traffic.snapshots += 1,
            _ => self.traffic.messages += 1,
        }
        Some((peer, action))
    }

    fn next_wake(&self) -> Option<Duration> {
        self.server.next_wake()
    }
}

/// What the server's end has allocated, quinn included, and how many snapshots it sent meanwhile.
#[derive(Default)]
struct Cost {
    allocations: u64,
    snapshots: u64,
}

impl Cost {
    fn add(&mut self, allocations: u64, snapshots: u64) {
        self.allocations += allocations;
        self.snapshots += snapshots;
    }

    /// Each player is sent one snapshot in a tick.
    fn per_player_tick(&self) -> f64 {
        self.allocations as f64 / self.snapshots as f64
    }
}

/// A full room of real clients, and the real server, joined by real QUIC in virtual time.
struct FullRoom {
    now: Duration,
    server: ServerEnd<Watched>,
    store: MemoryStore,
    clients: Vec<ClientEnd<Player>>,
    /// The cost of the steps in which no reliable message passed.
    steady: Cost,
    total: Cost,
}

impl FullRoom {
    fn new(mode: Mode, party_size: usize) -> Self {
        let credentials = Credentials::from_seed(&GLOAMRUN, [1; 32]);
        let address = ServerAddress::new(SERVER, Some(credentials.fingerprint()));
        let connect = |index: usize| {
            let code = ["CAVE", "MOTH", "WICK", "GLOW"][index / 4].parse().unwrap();
            let party = (party_size > 1).then_some(PartyPlan { code, size: party_size });
            let player = Player::bot("Wren", index as u64).in_mode(mode).in_party(party);
            let mut client = ClientEnd::new(player, Link::new(LinkSpec::PERFECT, 1, index as u64));
            let seed = [index as u8 + 2; 32];
            let dial = Dial {
                credentials: Credentials::from_seed(&GLOAMRUN, seed),
                trust: Arc::new(address.trust()),
                addresses: Arc::new(vec![SERVER]),
                hub: None,
                seed: Some(seed),
            };
            client.connect(Duration::ZERO, dial);
            client
        };
        let server = Watched { server: Server::new(Config::new(1)), traffic: Traffic::default() };
        Self {
            now: Duration::ZERO,
            server: ServerEnd::new(server, &credentials, ServerLimits::default(), Some([1; 32])),
            store: MemoryStore::default(),
            clients: (0..MAX_SEATS).map(connect).collect(),
            steady: Cost::default(),
            total: Cost::default(),
        }
    }

    fn run(&mut self, length: Duration) {
        let end = self.now + length;
        while self.now < end {
            self.now += STEP;
            self.step();
        }
    }

    fn step(&mut self) {
        let now = self.now;
        let mut packets = Vec::new();
        for (port, client) in (FIRST_CLIENT_PORT..).zip(&mut self.clients) {
            client.update(now);
            let route = Route { remote: (Ipv4Addr::LOCALHOST, port).into(), local_ip: None };
            while let Some(packet) = client.transmit(now) {
                packets.push((route, packet));
            }
        }
        let mut send = |route: Route, packet: &[u8]| {
            let client = &mut self.clients[usize::from(route.remote.port() - FIRST_CLIENT_PORT)];
            allocation_counter::opt_out(|| client.receive(now, packet));
        };
        let counted = allocation_counter::measure(|| {
            for (route, packet) in &packets {
                self.server.receive(now, *route, packet, &mut send);
            }
            self.server.update(now, &mut send);
        });
        let traffic = std::mem::take(&mut self.server.app.traffic);
        self.total.add(counted.count_total, traffic.snapshots);
        if traffic.messages == 0 {
            self.steady.add(counted.count_total, traffic.snapshots);
        }
        while let Some(request) = self.server.app.server.poll_store() {
            let reply = self.store.serve(request);
            self.server.app.server.handle_store(now, reply);
        }
    }
}

#[test]
fn a_player_costs_at_most_one_allocation_in_a_steady_tick() {
    for mode in Mode::ALL {
        for party_size in [1, 4] {
            let mut room = FullRoom::new(mode, party_size);
            room.run(WARM_UP);
            room.steady = Cost::default();
            room.total = Cost::default();
            room.run(MEASURED);

            let steady = room.steady.per_player_tick();
            let total = room.total.per_player_tick();
            println!("{mode}, in parties of {party_size}: {steady:.2} steady, {total:.2} in all");
            let player_ticks = MEASURED.as_secs() * u64::from(TICK_HZ) * MAX_SEATS as u64;
            assert!(room.steady.snapshots >= player_ticks / 3, "too few ticks were steady");
            assert!(total > steady, "the allocations of messages were not counted");
            assert!(steady <= 1.0);
        }
    }
}
