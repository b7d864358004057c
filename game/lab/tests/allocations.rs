//! Counts what the server allocates in steady ticks, from a packet's arrival to the next one's
//! departure. This test is a program of its own because it replaces the global allocator.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use gloam_connect::{GLOAMRUN, ServerAddress};
use gloam_lab::{PartyPlan, Player};
use gloam_link::{Link, LinkSpec};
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

/// A full room of real clients, and the real server, joined by real QUIC in virtual time.
struct FullRoom {
    now: Duration,
    server: ServerEnd<Server>,
    store: MemoryStore,
    clients: Vec<ClientEnd<Player>>,
    /// All that the server's end has allocated, in quinn too.
    allocations: u64,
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
                seed: Some(seed),
            };
            client.connect(Duration::ZERO, dial);
            client
        };
        let server = Server::new(Config::new(1));
        Self {
            now: Duration::ZERO,
            server: ServerEnd::new(server, &credentials, ServerLimits::default(), Some([1; 32])),
            store: MemoryStore::default(),
            clients: (0..MAX_SEATS).map(connect).collect(),
            allocations: 0,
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
        self.allocations += counted.count_total;
        while let Some(request) = self.server.app.poll_store() {
            let reply = self.store.serve(request);
            self.server.app.handle_store(now, reply);
        }
    }
}

#[test]
fn a_player_costs_less_than_one_allocation_in_a_tick() {
    for mode in Mode::ALL {
        for party_size in [1, 4] {
            let mut room = FullRoom::new(mode, party_size);
            room.run(WARM_UP);
            let sent_before = room.server.stats().sent_packets;
            room.allocations = 0;
            room.run(MEASURED);

            let player_ticks = MEASURED.as_secs() * u64::from(TICK_HZ) * MAX_SEATS as u64;
            let sent = room.server.stats().sent_packets - sent_before;
            assert!(sent >= player_ticks, "not everyone played {mode}");
            let each = room.allocations as f64 / player_ticks as f64;
            println!("{mode}, in parties of {party_size}: {each:.2} for a player in a tick");
            assert!(room.allocations > 0, "nothing was counted");
            assert!(each <= 1.0, "{mode}, in parties of {party_size}: {each:.2} allocations");
        }
    }
}
