use std::net::Ipv6Addr;

use gloam_protocol::{Greeting, VERSION, hello};

use super::ConnectionEvent::{Joined, Left, PasswordAccepted, Refused};
use super::*;

const NOW: Duration = Duration::ZERO;
const ADA: Identity = Identity([1; 32]);
const HOME: IpAddr = IpAddr::V6(Ipv6Addr::new(0x2001, 0xdb8, 0, 0, 0, 0, 0, 1));
const JOINED: ConnectionEvent = Joined { player: ADA, address: HOME };
const FIRST: PeerId = PeerId(1);
const SECOND: PeerId = PeerId(2);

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
        self.handle(NOW, peer, Incoming::Address(HOME), no_seat);
        self.handle(NOW, peer, Incoming::Connected(ADA), no_seat);
        self
    }

    fn hear(&mut self, peer: PeerId, message: &[u8]) -> &mut Self {
        self.handle(NOW, peer, Incoming::Message(message), no_seat);
        self
    }

    fn greet(&mut self, peer: PeerId) -> &mut Self {
        self.dial(peer).hear(peer, &hello(VERSION, &Greeting::default()))
    }

    /// Without the words for the log.
    fn events(&mut self) -> Vec<ConnectionEvent> {
        let plain = |event| if let Left { grace, .. } = event { left(grace) } else { event };
        self.events.drain(..).map(plain).collect()
    }

    /// Each peer that was closed, and whether it may return.
    fn closed(&mut self) -> Vec<(PeerId, bool)> {
        let closes = self.outbox.drain(..).filter_map(|(peer, outgoing)| match outgoing {
            Outgoing::Close { may_return, .. } => Some((peer, may_return)),
            _ => None,
        });
        closes.collect()
    }
}

#[test]
fn nothing_passes_either_way_before_the_right_password() {
    let mut it = Connections::with_password(Some("moth"));
    let guess = |word: &str| Request::Password(word.to_owned()).encode();
    assert_eq!(it.greet(FIRST).hear(FIRST, &guess("wick")).events(), [Refused(Refusal::Password)]);
    assert_eq!(it.handle(NOW, FIRST, Incoming::Datagram(b"input"), no_seat), None);
    it.outbox.clear();
    it.send(ADA, &Reply::Done);
    assert_eq!(it.poll_transmit(), None);

    assert_eq!(it.hear(FIRST, &guess(" moth ")).events(), [JOINED, PasswordAccepted(ADA)]);
    assert!(it.handle(NOW, FIRST, Incoming::Datagram(b"input"), no_seat).is_some());
}

#[test]
fn a_second_connection_replaces_the_first_only_once_it_is_let_in() {
    let mut it = Connections::with_password(None);
    assert_eq!(it.greet(FIRST).dial(SECOND).events(), [JOINED]);
    assert_eq!(
        it.hear(SECOND, &hello(VERSION, &Greeting::default())).events(),
        [left(HELLO_TIMEOUT), JOINED]
    );
    assert_eq!(it.closed(), [(FIRST, false)]);

    it.handle(NOW, FIRST, Incoming::Closed { reason: "", kind: CloseKind::Final }, no_seat);
    it.send(ADA, &Reply::Done);
    assert_eq!((it.events(), it.poll_transmit().map(|it| it.0)), (vec![], Some(SECOND)));
}

#[test]
fn a_seat_is_kept_for_a_lost_link_and_not_for_a_goodbye() {
    for (kind, grace) in [(CloseKind::Lost, Config::new(0).grace), (CloseKind::Final, NOW)] {
        let mut it = Connections::with_password(None);
        it.greet(FIRST).handle(NOW, FIRST, Incoming::Closed { reason: "", kind }, no_seat);
        assert_eq!(it.events(), [JOINED, left(grace)]);
        assert!(it.is_idle());
    }
}

#[test]
fn each_step_of_a_login_has_its_own_deadline() {
    let mut it = Connections::with_password(Some("moth"));
    it.dial(FIRST).greet(SECOND);
    let just_before = |deadline| deadline - Duration::from_nanos(1);
    let times = [
        just_before(HELLO_TIMEOUT),
        HELLO_TIMEOUT,
        just_before(PASSWORD_TIMEOUT),
        PASSWORD_TIMEOUT,
    ];
    let closed = times.map(|now| {
        it.update(now);
        it.closed()
    });
    assert_eq!(closed, [vec![], vec![(FIRST, true)], vec![], vec![(SECOND, false)]]);
}

#[test]
fn a_flood_may_return_and_nonsense_may_not() {
    let mut it = Connections::with_password(None);
    it.greet(FIRST);
    (0..120).for_each(|_| _ = it.hear(FIRST, &Request::LeaveQueue.encode()));
    assert!(it.events().ends_with(&[Refused(Refusal::MessageRate), left(Config::new(0).grace)]));
    let events = it.greet(SECOND).hear(SECOND, &[255; 9]).events();
    assert_eq!(events, [JOINED, Refused(Refusal::Unreadable), left(Duration::ZERO)]);
    assert_eq!(it.closed(), [(FIRST, true), (SECOND, false)]);
}

#[test]
fn a_ban_on_a_neighbour_closes_the_whole_subnet_now_and_later() {
    let mut it = Connections::with_password(None);
    let neighbour = crate::Subject::Address("2001:db8::2".parse().unwrap());
    it.greet(FIRST).change_bans(|bans| bans.insert(neighbour, String::new()));
    assert_eq!(it.greet(SECOND).events(), [JOINED, left(NOW), Refused(Refusal::Banned)]);
    assert_eq!(it.closed(), [(FIRST, false), (SECOND, false)]);
}
