//! Tests of countdowns, backfill and parties in one mode's queue.

mod caves;

use gloam_rules::MAX_SEATS;

use super::*;
use crate::entrant::PartyId;
use crate::vacancies::Side;

const MODE: Mode = Mode::Robots;
const ALONE: ReadinessOf = &|_| None;

fn new_room() -> Vacancies {
    Vacancies { running: Vec::new(), new_room: Some(vec![Side::empty(MAX_SEATS / 2); 2]) }
}

fn with_waiting(players: u8, config: Config) -> Matchmaker {
    let mut matchmaker = Matchmaker::new(config.into());
    let model = Entrant::numbered(0);
    for player in (0..players).map(|number| Identity([number; 32])) {
        matchmaker.join(Duration::ZERO, MODE, Entrant { player, ..model.clone() }, ALONE);
    }
    matchmaker
}

fn events(matchmaker: &mut Matchmaker) -> Vec<MatchmakerEvent> {
    std::iter::from_fn(|| matchmaker.poll_event()).collect()
}

/// The players who left the queue, by their numbers.
#[derive(Debug, Default, PartialEq)]
struct Served {
    backfilled: Vec<u8>,
    started: Vec<u8>,
}

fn served(matchmaker: &mut Matchmaker, at_ms: u64, vacancies: Vacancies) -> Served {
    matchmaker.serve(Duration::from_millis(at_ms), MODE, vacancies, ALONE);
    let number = |entrant: &Entrant| entrant.player.0[0];
    let mut served = Served::default();
    for event in events(matchmaker) {
        match event {
            MatchmakerEvent::Backfill(MODE, _, entrants) => {
                served.backfilled.extend(entrants.iter().map(number));
            }
            MatchmakerEvent::Start(MODE, entrants) => {
                served.started.extend(entrants.iter().map(number));
            }
            _ => {}
        }
    }
    served
}

#[test]
fn sixteen_start_at_once_and_fewer_after_the_countdown() {
    let mut matchmaker = with_waiting(31, Config::new(0));
    let sizes =
        [0, 0, 4999, 5000, 60_000].map(|ms| served(&mut matchmaker, ms, new_room()).started.len());
    assert_eq!(sizes, [MAX_SEATS, 0, 0, 15, 0]);
}

#[test]
fn the_countdown_stops_below_the_minimum_until_the_queue_s_patience_ends() {
    let mut matchmaker = with_waiting(2, Config { min_players: 2, ..Config::new(0) });
    matchmaker.leave(Identity([0; 32]));
    let started =
        [0, 59_999, 60_000].map(|ms| served(&mut matchmaker, ms, new_room()).started.len());
    assert_eq!(started, [0, 0, 1]);
}

#[test]
fn those_who_waited_longest_fill_running_rooms_and_the_rest_wait_for_a_new_one() {
    let mut matchmaker = with_waiting(5, Config::new(0));
    let full_server =
        Vacancies { running: vec![(RoomId(1), vec![Side::empty(2)])], new_room: None };
    assert_eq!(
        served(&mut matchmaker, 9000, full_server),
        Served { backfilled: vec![0, 1], started: vec![] }
    );
    assert_eq!(
        served(&mut matchmaker, 9000, new_room()),
        Served { backfilled: vec![], started: vec![2, 3, 4] }
    );
}

#[test]
fn those_waiting_are_told_of_each_change_once() {
    let mut matchmaker = with_waiting(2, Config::new(0));
    let told = [0, 500, 1000].map(|at_ms| {
        matchmaker.serve(Duration::from_millis(at_ms), MODE, new_room(), ALONE);
        events(&mut matchmaker).len()
    });
    assert_eq!(told, [2, 0, 2]);
}

#[test]
fn a_drain_or_a_dropped_mode_dismisses_the_queue_and_keeps_it_shut() {
    let without_mode = Arc::new(Config { modes: vec![Mode::Extraction], ..Config::new(0) });
    for (drains, words) in [(true, "about to stop"), (false, "does not offer")] {
        let mut matchmaker = with_waiting(1, Config::new(0));
        assert_eq!(matchmaker.check_open(MODE), Ok(()));
        if drains {
            matchmaker.close();
        } else {
            matchmaker.reload(without_mode.clone());
        }
        let dismissal = MatchmakerEvent::Dismissed(Identity([0; 32]));
        assert_eq!(events(&mut matchmaker).pop(), Some(dismissal));
        assert!(matchmaker.check_open(MODE).unwrap_err().contains(words));
        assert_eq!(served(&mut matchmaker, 60_000, new_room()), Served::default());
    }
}

#[test]
fn parties_that_do_not_fit_two_teams_wait_whole_for_the_next_room() {
    let in_threes = |player: Identity| {
        let party = PartyId((player.0[0] / 3).into());
        Some(PartyReadiness { party, unseated: 3, is_playing: false, bots: 0 })
    };
    let mut matchmaker = with_waiting(17, Config::new(0));
    matchmaker.serve(Duration::from_secs(5), MODE, new_room(), &in_threes);
    let mut events = events(&mut matchmaker).into_iter();
    let Some(MatchmakerEvent::Start(_, entrants)) = events.next() else { panic!() };
    let sides = Vec::from_iter(entrants.iter().map(|entrant| entrant.placement.side));
    assert_eq!(sides, [0, 0, 0, 1, 1, 1].repeat(2));
    let awaits = |event| match event {
        MatchmakerEvent::Send(_, Reply::Queued(status)) => status.awaits_party,
        _ => false,
    };
    assert_eq!(Vec::from_iter(events.map(awaits)), [false, false, false, true, true]);
}
