//! Tests of seats, deadlines, pending rooms, and the isolation of a room that panics.

use std::ops::Index;

use gloam_netcode::transport::PathState;
use gloam_netcode::{Follower, PackedInput, PlayerInput, Replica, View};
use gloam_protocol::robots::{RoomRequest, RoomSetup};
use gloam_protocol::{ModeReply, ModeSetup, Robots, Roster};
use gloam_rules::robots::Kit;
use gloam_rules::{MAX_SEATS, Seat};
use rand::SeedableRng;
use slotmap::KeyData;

use super::game_mode::{GameEvent, GameMode, Opening, SeatInfo, SharedState};
use super::isolation::ROOM_FAILED;
use super::mode_rooms::ModeRooms;
use super::participant::Participant;
use super::*;
use crate::entrant::Exit;
use crate::seat_address::SeatAddress;

const NOW: Duration = Duration::ZERO;
const GRACE: Duration = Duration::from_secs(9);
const MODE: Mode = Mode::Robots;
const ADA: Identity = Identity([1; 32]);
const BEA: Identity = Identity([2; 32]);

/// Returns the connection of the player with this identity.
fn peer_of(player: Identity) -> PeerId {
    KeyData::from_ffi(player.0[0].into()).into()
}

fn input_from(player: Identity, bytes: &[u8]) -> InputDatagram<'_> {
    let path = PathState::default();
    InputDatagram { peer: peer_of(player), path, bytes, ticks_since_tick: 0.0 }
}

impl<M: Default + IndexMut<Mode, Output = dyn AnyModeRooms>> Rooms<M> {
    /// Opens a room for each of these numbered players, and connects them.
    fn running(numbers: &[u8]) -> Self {
        let mut rooms = Self::new(Config::new(0).into(), StdRng::seed_from_u64(0));
        for entrant in numbers.iter().copied().map(Entrant::numbered) {
            rooms.open(MODE, std::slice::from_ref(&entrant));
            rooms.link(entrant.player, Tick(0));
        }
        rooms.events.clear();
        rooms
    }

    fn events(&mut self) -> Vec<RoomEvent> {
        self.events.drain(..).collect()
    }

    fn link(&mut self, player: Identity, start: Tick) -> Option<SeatAddress> {
        self.connect(player, peer_of(player), PathState::default(), start)
    }

    /// Runs the first tick, and returns the snapshots that it sent.
    fn snapshots(&mut self) -> Vec<(PeerId, Vec<u8>)> {
        let mut snapshots = Vec::new();
        self.tick(Tick(1), Some(&mut |peer, bytes, _| snapshots.push((peer, bytes.to_vec()))));
        self.events.clear();
        snapshots
    }
}

#[test]
fn a_seat_is_kept_for_the_grace_and_its_room_closes_with_it() {
    let mut rooms: Rooms = Rooms::running(&[1, 2]);
    rooms.disconnect(NOW, ADA, GRACE);
    rooms.disconnect(NOW, BEA, GRACE);
    rooms.update(GRACE - Duration::from_nanos(1));
    assert_eq!(rooms.snapshots(), []);
    rooms.link(BEA, Tick(1));
    assert!(matches!(rooms.events()[..], [RoomEvent::Send(BEA, Reply::RoomBegins { .. })]));
    rooms.update(GRACE);
    assert_eq!(rooms.events(), [RoomEvent::Exited(ADA, Exit::Left)]);
    assert_eq!(rooms.count(), 1);
}

#[test]
fn a_latecomer_is_announced_and_none_may_join_by_older_rules() {
    let mut rooms: Rooms = Rooms::running(&[1]);
    rooms.backfill(MODE, RoomId(1), &[Entrant::numbered(2)]);
    assert!(matches!(
        rooms.events()[..],
        [
            RoomEvent::Seated { player: BEA, is_run: false, .. },
            RoomEvent::Send(ADA, Reply::Roster(_))
        ]
    ));
    let free_seats = |rooms: &Rooms, mode| -> usize {
        let sides = rooms.vacancies(mode).running.into_iter().flat_map(|(_, sides)| sides);
        sides.map(|side| side.free_seats).sum()
    };
    assert_eq!(Mode::ALL.map(|mode| free_seats(&rooms, mode)), [0, MAX_SEATS - 2]);
    rooms.end_backfill();
    assert!(free_seats(&rooms, MODE) == 0 && rooms.vacancies(MODE).new_room.is_some());
}

#[test]
fn another_mode_s_request_and_an_unreadable_input_harm_no_room() {
    let mut rooms: Rooms = Rooms::running(&[1]);
    rooms.request(ADA, gloam_rules::extraction::Action::NextChain.into());
    assert!(matches!(rooms.events()[..], [RoomEvent::Send(ADA, Reply::Refused { .. })]));
    let seat = rooms.link(ADA, Tick(0)).unwrap();
    assert!(rooms.input(seat, &input_from(ADA, &[])).is_err());
    assert!(rooms.has_seat(ADA));
}

#[test]
fn a_stale_address_reaches_nobody_else_s_seat() {
    let mut rooms: Rooms = Rooms::running(&[1]);
    let old_seat = rooms.link(ADA, Tick(0)).unwrap();
    rooms.backfill(MODE, RoomId(1), &[Entrant::numbered(3)]);
    rooms.leave(ADA);
    rooms.backfill(MODE, RoomId(1), &[Entrant::numbered(2)]);
    assert_eq!(rooms.link(BEA, Tick(0)), Some(old_seat));
    // An empty input is an error only if a link reads it.
    assert!(rooms.input(old_seat, &input_from(ADA, &[])).is_ok());
    assert!(rooms.input(old_seat, &input_from(BEA, &[])).is_err());
}

#[test]
fn the_deadline_ends_a_match_on_its_score() {
    let mut rooms: Rooms = Rooms::running(&[1]);
    rooms.set_deadline(Some(GRACE));
    rooms.update(GRACE - Duration::from_nanos(1));
    assert_eq!(rooms.events(), []);
    rooms.update(GRACE);
    let [RoomEvent::Exited(ADA, Exit::Finished(_, record))] = rooms.events()[..] else {
        panic!("the match has no result");
    };
    assert_eq!(record.matches, 1);
    assert_eq!(record.wins, 0);
    assert!(rooms.is_idle());
}

/// A mode that panics on every input, request and latecomer, and on the tick after a leaver.
struct Faulty {
    is_doomed: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct FaultyInput;

impl PlayerInput for FaultyInput {
    fn pack(self) -> PackedInput {
        PackedInput::default()
    }

    fn unpack(_: PackedInput) -> Self {
        panic!("a fault, on purpose")
    }

    fn followed_by(self, later: Self) -> Self {
        later
    }
}

impl SharedState for () {}

impl GameMode for Faulty {
    type Input = FaultyInput;
    type Request = RoomRequest;
    type Shared = ();

    const IS_RUN: bool = false;

    fn open(_: &Arc<Config>, _: [u8; 32], entrants: &[Entrant], _: &()) -> Opening<Self> {
        assert_eq!(entrants.len(), 1, "a fault, on purpose");
        Opening::Now(Self { is_doomed: false })
    }

    fn seat_info(&self, _: Seat) -> SeatInfo {
        SeatInfo::default()
    }

    fn are_allies(&self, _: Seat, _: Seat) -> bool {
        false
    }

    fn ping(&mut self, _: Seat, _: Vec2) -> Option<Seat> {
        panic!("a fault, on purpose")
    }

    fn restart_presses(&mut self, _: Seat) {}

    fn roster(&self) -> Roster {
        Vec::new()
    }

    fn briefing(&self, seat: Seat) -> (ModeSetup, Vec<ModeReply>) {
        (RoomSetup { arena: String::new(), seat }.into(), Vec::new())
    }

    fn request(&mut self, _: Seat, _: RoomRequest) -> Result<(), String> {
        panic!("a fault, on purpose")
    }

    fn leave(&mut self, _: Seat, _: &mut ()) {
        self.is_doomed = true;
    }

    fn tick(&mut self, people: &mut [Option<Participant<FaultyInput>>], _: &mut ()) {
        assert!(!self.is_doomed, "a fault, on purpose");
        for person in people.iter_mut().flatten() {
            person.discard_tick();
        }
    }

    fn fill_view(&mut self, _: Seat, _: Tick, _: &mut View) -> bool {
        true
    }

    fn last_sight(&self) -> ModeSight<'_> {
        unreachable!("these tests record nothing")
    }

    fn take_events(&mut self) -> Vec<GameEvent> {
        Vec::new()
    }
}

#[derive(Default)]
struct FaultyModes(ModeRooms<Faulty>);

impl Index<Mode> for FaultyModes {
    type Output = dyn AnyModeRooms;

    fn index(&self, _: Mode) -> &Self::Output {
        &self.0
    }
}

impl IndexMut<Mode> for FaultyModes {
    fn index_mut(&mut self, _: Mode) -> &mut Self::Output {
        &mut self.0
    }
}

/// Checks that `fault` voids one room, with these players in it, and that Bea's room plays on.
fn assert_voids(voided: &[u8], fault: impl FnOnce(&mut Rooms<FaultyModes>)) {
    let mut rooms = Rooms::running(&[1, 2]);
    fault(&mut rooms);
    let mut events = rooms.events();
    events.retain(|event| matches!(event, RoomEvent::Voided | RoomEvent::Exited(..)));
    let exit =
        |&number| RoomEvent::Exited(Identity([number; 32]), Exit::Void { reason: ROOM_FAILED });
    assert_eq!(
        events,
        Vec::from_iter([RoomEvent::Voided].into_iter().chain(voided.iter().map(exit)))
    );
    assert!(voided.iter().all(|&number| !rooms.has_seat(Identity([number; 32]))));
    assert!(rooms.snapshots().iter().any(|(peer, _)| *peer == peer_of(BEA)));
}

#[test]
fn a_panic_on_the_input_path_voids_that_room_alone() {
    assert_voids(&[1], |rooms| {
        let Config { arena, tuning, .. } = Config::new(0);
        let path = PathState::default();
        let seat = rooms.link(ADA, Tick(0)).unwrap();
        let (_, snapshot) = rooms.snapshots().remove(0);
        let follower = Follower::join(Robots { arena, tuning }, Tick(0), NOW, &snapshot);
        let mut replica = Replica::new(follower.unwrap().unwrap(), path, NOW);
        replica.update(Duration::from_millis(100));
        rooms.input(seat, &input_from(ADA, &replica.poll_datagram().unwrap())).unwrap();
    });
}

#[test]
fn a_panic_in_a_tick_a_request_an_admission_or_an_opening_voids_that_room_alone() {
    assert_voids(&[1], |rooms| {
        rooms.leave(ADA);
        rooms.tick(Tick(1), None);
    });
    assert_voids(&[1], |rooms| rooms.request(ADA, RoomRequest::ChooseKit(Kit::default()).into()));
    assert_voids(&[1], |rooms| rooms.ping(ADA, Vec2::ZERO));
    assert_voids(&[1, 3], |rooms| rooms.backfill(MODE, RoomId(1), &[Entrant::numbered(3)]));
    assert_voids(&[3, 4], |rooms| rooms.open(MODE, &[3, 4].map(Entrant::numbered)));
}

#[test]
fn a_room_waits_for_its_map_and_opens_without_the_players_who_left_meanwhile() {
    let mut rooms: Rooms = Rooms::running(&[3]);
    let (jobs, map_worker) = std::sync::mpsc::channel();
    rooms.set_map_worker(Box::new(move |job| jobs.send(job).unwrap()));
    rooms.open(Mode::Extraction, &[1, 2].map(Entrant::numbered));
    rooms.link(ADA, Tick(0));
    rooms.leave(BEA);
    let has_left = |event: &RoomEvent| matches!(event, RoomEvent::Exited(BEA, Exit::Void { .. }));
    assert!(rooms.events().iter().any(has_left) && !rooms.has_seat(BEA));
    assert_eq!(rooms.snapshots().len(), 1);

    map_worker.try_recv().unwrap()();
    rooms.tick(Tick(2), None);
    let events = rooms.events();
    assert!(events.contains(&RoomEvent::NeedsLink(ADA)) && rooms.has_seat(ADA));
    assert!(
        !events
            .iter()
            .any(|event| matches!(event, RoomEvent::Exited(..) | RoomEvent::NeedsLink(BEA)))
    );

    rooms.open(Mode::Extraction, &[Entrant::numbered(2)]);
    drop(map_worker.try_recv());
    rooms.tick(Tick(3), None);
    assert!(rooms.events().contains(&RoomEvent::Exited(BEA, Exit::Void { reason: ROOM_FAILED })));
}
