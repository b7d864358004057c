//! Players keep playing while other clients break the rules. The `abuse` benchmark does the same on
//! real sockets, and adds clients that never read.

use std::net::Ipv6Addr;
use std::time::Duration;

use gloam_client::Stage;
use gloam_connect::GLOAMRUN;
use gloam_lab::{MemoryServer, Player};
use gloam_netcode::transport::{ClientAction, ClientApp, ClientEvent};
use gloam_quic::{ClientId, ServerLimits, VirtualNetwork};
use gloam_rules::seeded;
use gloam_server::{Config, Server};

use super::{HostileClient, Offence, junk_packet};

const PLAYERS: usize = 32;
const HOSTILE_OF_EACH_KIND: usize = 2;
const SECONDS: usize = 8;

/// A virtual network holds clients of one type, so this joins the two kinds.
enum AnyClient {
    Player(Box<Player>),
    Hostile(Box<HostileClient>),
}

impl AnyClient {
    fn app(&mut self) -> &mut dyn ClientApp {
        match self {
            Self::Player(player) => &mut **player,
            Self::Hostile(hostile) => &mut **hostile,
        }
    }

    fn is_in_round(&self) -> bool {
        matches!(self, Self::Player(player) if *player.client.stage() == Stage::Round)
    }

    fn take_snapshot_count(&mut self) -> usize {
        let Self::Player(player) = self else { return 0 };
        player.client.take_snapshot_stats().count()
    }
}

impl ClientApp for AnyClient {
    fn handle(&mut self, now: Duration, event: ClientEvent<'_>) {
        self.app().handle(now, event);
    }

    fn update(&mut self, now: Duration) {
        self.app().update(now);
    }

    fn poll(&mut self) -> Option<ClientAction> {
        self.app().poll()
    }

    fn next_wake(&self) -> Option<Duration> {
        match self {
            Self::Player(player) => player.next_wake(),
            Self::Hostile(hostile) => hostile.next_wake(),
        }
    }
}

#[test]
fn thirty_two_players_keep_their_snapshots_while_the_server_is_abused() {
    // These limits are low enough for a few hostile clients to reach.
    let limits = ServerLimits { handshakes: 40, handshakes_before_retry: 8, ..Default::default() };
    let server = MemoryServer::new(Server::new(Config::new(1)));
    let mut net = VirtualNetwork::with_limits(&GLOAMRUN, server, 1, limits);
    let add = |net: &mut VirtualNetwork<_, _>, guest, link| {
        let id = net.add_client(guest, link);
        net.set_address(id, Ipv6Addr::LOCALHOST.into());
        id
    };
    let players: [ClientId; PLAYERS] = std::array::from_fn(|seed| {
        add(
            &mut net,
            AnyClient::Player(Player::bot("Bot", seed as u64).into()),
            "lan".parse().unwrap(),
        )
    });
    assert!(net.run_until(Duration::from_secs(30), |net| {
        players.iter().all(|id| net.client(*id).is_in_round())
    }));
    // Snapshots from before the abuse do not count.
    for id in players {
        net.client_mut(id).take_snapshot_count();
    }

    let mut hostile = Vec::new();
    for offence in
        [Offence::ALL.repeat(HOSTILE_OF_EACH_KIND), vec![Offence::ProvedHalfOpen; 16]].concat()
    {
        hostile.push(add(
            &mut net,
            AnyClient::Hostile(HostileClient::new(offence).into()),
            offence.link(),
        ));
    }
    let mut rng = seeded(1);
    let mut most_handshakes = 0;
    for port in 1..=500 * SECONDS as u16 {
        net.inject((Ipv6Addr::LOCALHOST, u16::MAX - port).into(), junk_packet(&mut rng));
        net.run(Duration::from_millis(2));
        let stats = net.server_stats();
        most_handshakes = most_handshakes.max(stats.handshakes);
        assert!(stats.connections <= PLAYERS + hostile.len());
    }

    for id in players {
        assert!(net.client_mut(id).take_snapshot_count() >= 29 * SECONDS);
    }
    assert_eq!(most_handshakes, limits.handshakes);
    let stats = net.server_stats();
    for cause in ["busy", "junk", "too_long", "handshake_failed"] {
        assert!(stats.refusals().any(|(label, total)| label == cause && total > 0), "{cause}");
    }
    for id in hostile {
        let AnyClient::Hostile(hostile) = net.client(id) else { continue };
        let words = match hostile.offence {
            Offence::Oversized => "over the limit",
            Offence::MessageFlood => "too many messages",
            _ => continue,
        };
        assert!(
            hostile.expulsions.iter().any(|why| why.contains(words)),
            "{:?}",
            hostile.expulsions
        );
    }
}
