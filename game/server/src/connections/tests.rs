//! Tests of logins, limits and bans, with one player and no transport.

use std::net::Ipv6Addr;

use gloam_netcode::Tick;
use gloam_netcode::transport::CloseKind;
use gloam_protocol::{Greeting, Mode, Request, VERSION, hello};
use slotmap::SlotMap;

use super::ConnectionEvent::{Joined, Left, PasswordAccepted, Refused};
use super::login::{HELLO_TIMEOUT, PASSWORD_TIMEOUT};
use super::*;
use crate::counters::Refusal;
use crate::seat_address::{RoomKey, SeatAddress};
use crate::{AccessList, Subject};

const NOW: Duration = Duration::ZERO;
const ADA: Identity = Identity([1; 32]);
const HOME: IpAddr = IpAddr::V6(Ipv6Addr::new(0x2001, 0xdb8, 0, 0, 0, 0, 0, 1));
const JOINED: ConnectionEvent = Joined { player: ADA, address: HOME };

fn two_peers() -> [PeerId; 2] {
    let mut peers = SlotMap::with_key();
    [peers.insert(()), peers.insert(())]
}

fn left(grace: Duration) -> ConnectionEvent {
    Left { player: ADA, address: HOME, grace, reason: String::new() }
}

fn no_seat(_: Identity) -> bool {
    false
}

impl Connections {
    fn with_password(password: Option<&str>) -> Self {
        Self::new(Config { password: password.map(str::to_owned), ..Config::new(0) }.into())
    }

    fn dial(&mut self, peer: PeerId) -> &mut Self {
        self.on_connected(NOW, peer, ADA, HOME, false, false);
        self
    }

    fn hear(&mut self, peer: PeerId, message: &[u8]) -> &mut Self {
        self.on_message(NOW, peer, message, no_seat);
        self
    }

    fn greet(&mut self, peer: PeerId) -> &mut Self {
        self.dial(peer).hear(peer, &hello(VERSION, &Greeting::default()))
    }

    /// Takes the events, with the reason of each `Left` blanked.
    fn events(&mut self) -> Vec<ConnectionEvent> {
        let plain = |event| if let Left { grace, .. } = event { left(grace) } else { event };
        self.events.drain(..).map(plain).collect()
    }

    /// Empties the outbox. Returns each peer that was closed, and whether it may return.
    fn closed(&mut self) -> Vec<(PeerId, bool)> {
        let mut closed = Vec::new();
        while let Some((peer, action)) = self.outbox.pop() {
            if let ServerAction::Close { may_return, .. } = action {
                closed.push((peer, may_return));
            }
        }
        closed
    }
}

#[test]
fn nothing_passes_either_way_before_the_right_password() {
    let [first, _] = two_peers();
    let mut connections = Connections::with_password(Some("moth"));
    let guess = |word: &str| Request::Password(word.to_owned()).encode();
    assert_eq!(
        connections.greet(first).hear(first, &guess("wick")).events(),
        [Refused(Refusal::Password)]
    );
    let seat = SeatAddress { mode: Mode::Robots, room: RoomKey::default(), seat: None };
    connections.set_seat(first, Some(seat));
    let takes_input = |connections: &mut Connections| {
        matches!(connections.on_datagram(NOW, first, b"input", Tick(0)), Ok(Some(_)))
    };
    assert!(!takes_input(&mut connections));
    connections.closed();
    connections.send(ADA, &Reply::Done);
    assert_eq!(connections.poll_transmit(), None);

    assert_eq!(connections.hear(first, &guess(" moth ")).events(), [JOINED, PasswordAccepted(ADA)]);
    assert!(takes_input(&mut connections));
}

#[test]
fn a_second_connection_replaces_the_first_only_once_it_is_let_in() {
    let [first, second] = two_peers();
    let mut connections = Connections::with_password(None);
    assert_eq!(connections.greet(first).dial(second).events(), [JOINED]);
    assert_eq!(
        connections.hear(second, &hello(VERSION, &Greeting::default())).events(),
        [left(HELLO_TIMEOUT), JOINED]
    );
    assert_eq!(connections.closed(), [(first, false)]);

    connections.on_closed(first, "", CloseKind::Final);
    connections.send(ADA, &Reply::Done);
    assert_eq!(connections.events(), []);
    assert_eq!(connections.poll_transmit().map(|(peer, _)| peer), Some(second));
}

#[test]
fn a_seat_is_kept_for_a_lost_link_and_not_for_a_goodbye() {
    let [first, _] = two_peers();
    for (kind, grace) in
        [(CloseKind::Lost, Config::new(0).grace), (CloseKind::Final, Duration::ZERO)]
    {
        let mut connections = Connections::with_password(None);
        connections.greet(first).on_closed(first, "", kind);
        assert_eq!(connections.events(), [JOINED, left(grace)]);
        assert!(connections.is_idle());
    }
}

#[test]
fn each_step_of_a_login_has_its_own_deadline() {
    let [first, second] = two_peers();
    let mut connections = Connections::with_password(Some("moth"));
    connections.dial(first).greet(second);
    let just_before = |deadline| deadline - Duration::from_nanos(1);
    let times = [
        just_before(HELLO_TIMEOUT),
        HELLO_TIMEOUT,
        just_before(PASSWORD_TIMEOUT),
        PASSWORD_TIMEOUT,
    ];
    let closed = times.map(|now| {
        connections.update(now);
        connections.closed()
    });
    assert_eq!(closed, [vec![], vec![(first, true)], vec![], vec![(second, false)]]);
}

#[test]
fn a_flood_may_return_and_nonsense_may_not() {
    let [first, second] = two_peers();
    let mut connections = Connections::with_password(None);
    connections.greet(first);
    for _ in 0..120 {
        connections.hear(first, &Request::LeaveQueue.encode());
    }
    assert!(
        connections
            .events()
            .ends_with(&[Refused(Refusal::MessageRate), left(Config::new(0).grace)])
    );
    let events = connections.greet(second).hear(second, &[255; 9]).events();
    assert_eq!(events, [JOINED, Refused(Refusal::Unreadable), left(Duration::ZERO)]);
    assert_eq!(connections.closed(), [(first, true), (second, false)]);
}

#[test]
fn a_ban_on_a_neighbour_closes_the_whole_subnet_now_and_later() {
    let [first, second] = two_peers();
    let mut connections = Connections::with_password(None);
    let neighbour = Subject::Address("2001:db8::2".parse().unwrap());
    connections.greet(first).set_bans(AccessList::from_iter([neighbour]));
    assert_eq!(
        connections.greet(second).events(),
        [JOINED, left(Duration::ZERO), Refused(Refusal::Banned)]
    );
    assert_eq!(connections.closed(), [(first, false), (second, false)]);
}
