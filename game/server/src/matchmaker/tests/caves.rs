//! Tests that the cave which a queue announces is the one that is then played.

use std::collections::{BTreeMap, BTreeSet};

use gloam_rules::Tuning;
use gloam_rules::taming::CaveId;

use super::*;

/// A queue for Extraction, with what each player was last told of the cave.
struct Lobby {
    matchmaker: Matchmaker,
    told: BTreeMap<Identity, Option<CaveId>>,
    veteran: Entrant,
    now: Duration,
}

impl Lobby {
    fn new(config: Config) -> Self {
        let mut veteran = Entrant::numbered(0);
        veteran.profile.journal.runs = 20;
        let matchmaker = Matchmaker::new(config.into());
        Self { matchmaker, told: BTreeMap::new(), veteran, now: Duration::ZERO }
    }

    fn join(&mut self, number: u8, runs: u32) -> Option<CaveId> {
        let player = Identity([number; 32]);
        let mut entrant = Entrant { player, ..self.veteran.clone() };
        entrant.profile.journal.runs = runs;
        let cave = self.matchmaker.join(self.now, Mode::Extraction, entrant, ALONE).cave;
        self.told.insert(player, cave);
        cave
    }

    /// Lets time pass, and returns the cave of the room that opened, if one did.
    fn wait(&mut self, seconds: u64) -> Option<CaveId> {
        self.now += Duration::from_secs(seconds);
        let new_room = Some(vec![Side::empty(MAX_SEATS)]);
        let vacancies = Vacancies { running: Vec::new(), new_room };
        self.matchmaker.serve(self.now, Mode::Extraction, vacancies, ALONE);
        let mut played = None;
        for event in events(&mut self.matchmaker) {
            match event {
                MatchmakerEvent::Send(player, Reply::Queued(status)) => {
                    self.told.insert(player, status.cave);
                }
                MatchmakerEvent::Start(_, entrants) => {
                    played = entrants[0].placement.cave;
                    assert!(entrants.iter().all(|entrant| self.told[&entrant.player] == played));
                }
                _ => {}
            }
        }
        played
    }
}

#[test]
fn everyone_plays_the_cave_that_they_were_told_of_and_those_beyond_the_room_are_told_of_none() {
    let mut lobby = Lobby::new(Config::new(0));
    let mut played = BTreeSet::new();
    for _ in 0..10 {
        let told = Vec::from_iter((0..18).map(|number| lobby.join(number, 20)));
        assert_eq!(told[16..], [None; 2]);
        assert_eq!(lobby.wait(0), told[0]);
        played.insert(lobby.wait(5).unwrap().0);
    }
    assert!(played.len() > 3);
}

#[test]
fn a_newcomer_gets_a_plain_cave_unless_another_was_announced_and_leaving_draws_no_other() {
    let config = Config::new(0);
    let mut lobby = Lobby::new(config.clone());
    for _ in 0..10 {
        let announced = lobby.join(1, 20);
        lobby.matchmaker.leave(Identity([1; 32]));
        lobby.wait(1);
        assert_eq!([lobby.join(1, 20), lobby.join(2, 0), lobby.wait(5)], [announced; 3]);
        assert!(config.content.cave(lobby.join(2, 0)).is_plain());
        assert!(config.content.cave(lobby.wait(5)).is_plain());
    }
}

#[test]
fn a_reload_keeps_the_announced_cave_or_starts_the_countdown_again() {
    let only = |key| Config { tuning: Tuning::default().with_cave(key).into(), ..Config::new(0) };
    let mut lobby = Lobby::new(only("fog"));
    lobby.join(1, 20);
    let mut reordered = Config::new(0);
    Arc::make_mut(&mut reordered.content).caves.reverse();
    lobby.matchmaker.reload(reordered.clone().into());
    assert_eq!(lobby.wait(1), None);
    assert_eq!(reordered.content.cave(lobby.wait(4)).key.as_str(), "fog");

    lobby.matchmaker.reload(only("fog").into());
    lobby.join(1, 20);
    lobby.wait(4);
    lobby.matchmaker.reload(only("flood").into());
    assert_eq!([lobby.wait(1), lobby.wait(4)], [None; 2]);
    assert_eq!(only("flood").content.cave(lobby.wait(1)).key.as_str(), "flood");
}
