//! Parties: how they form, and that they stay whole.

use std::collections::{BTreeMap, BTreeSet};

use gloam_client::{Raid, Stage};
use gloam_connect::GLOAMRUN;
use gloam_protocol::robots::RoomRequest;
use gloam_protocol::{STOPPING, Whereabouts};
use gloam_quic::Credentials;
use gloam_rules::extraction::Temper;
use gloam_rules::seeded;
use gloam_rules::taming::{SpeciesId, Wild};
use gloam_server::Server;
use rand::RngExt;

use super::*;
use crate::MemoryServer;

const PAIR: [ClientId; 2] = [FIRST, SECOND];

fn whereabouts(sim: &mut Sim, id: ClientId) -> Vec<Whereabouts> {
    let party = sim.client(id).social().party.clone();
    party
        .iter()
        .flat_map(|party| &party.members)
        .map(|member| member.presence.whereabouts)
        .collect()
}

fn teams(sim: &mut Sim) -> Vec<String> {
    let mut players = sim.server().players();
    players.sort_by_key(|player| player.name.clone());
    players.into_iter().map(|player| player.team.unwrap_or_default()).collect()
}

#[test]
fn an_invited_friend_joins_and_the_party_waits_until_both_are_ready() {
    let mut sim = in_camp(config(1), 2);
    assert_eq!(sim.client(FIRST).social().online.count, 2);
    let guest = sim.player_id(SECOND);
    let invitation = sim
        .ask(FIRST, Request::Party(PartyRequest::Invite(guest)))
        .client(SECOND)
        .social()
        .invitation
        .clone();
    sim.join_party(&invitation.unwrap().code.to_string(), &[SECOND])
        .play(Mode::Extraction, &[FIRST])
        .run(secs(30));
    assert_eq!(
        whereabouts(&mut sim, SECOND),
        [Whereabouts::Ready(Mode::Extraction), Whereabouts::Camp]
    );
    assert!(matches!(sim.client(FIRST).stage(), Stage::Queue(status) if status.awaits_party));

    sim.ask(SECOND, Request::Queue(Mode::Extraction));
    assert!(
        matches!(sim.client(FIRST).stage(), Stage::Queue(status) if status.waiting == ["Player 0", "Player 1"])
    );
    assert_eq!(sim.run(secs(2)).position(FIRST).tile(), sim.position(SECOND).tile());
}

#[test]
fn a_bot_helps_in_a_fight_unless_a_person_is_near_enough_to() {
    let mut sim = in_camp(Config { fill: 3, ..config(1) }, 2);
    sim.join_party("ours", &PAIR)
        .ask(FIRST, Request::Party(PartyRequest::SetBots(1)))
        .play(Mode::Extraction, &PAIR);
    let hall = empty_hall(sim.round());
    let mut round = sim.round().stage();
    for (seat, across_px) in [(0, 0), (1, 150), (2, -150)] {
        round.place(Seat(seat), hall + Vec2::from_px(across_px, 0));
    }
    round.add_monster(Wild::new(SpeciesId(0), 1), Temper::Placid, hall);
    round.allow_fights();
    let has_ally = |sim: &mut Sim| {
        let fight = sim.run(secs(4)).client(FIRST).round::<Run>().unwrap().fight.clone();
        fight.unwrap().ally.is_some()
    };
    assert!(!has_ally(&mut sim));
    assert!(has_ally(sim.ask(SECOND, Request::LeaveRun)));
}

#[test]
fn one_who_leaves_a_party_in_a_match_no_longer_moves_it() {
    let mut sim = in_camp(config(1), 2);
    sim.join_party("ours", &PAIR)
        .play(Mode::Robots, &PAIR)
        .ask(SECOND, Request::Party(PartyRequest::Leave))
        .ask(SECOND, Request::in_room(RoomRequest::ChangeTeam));
    assert_eq!(teams(&mut sim), ["ember", "frost"]);
}

#[test]
fn bots_that_are_taken_to_the_cave_hold_no_seats_in_a_match() {
    let mut sim = in_camp(Config { fill: 16, ..config(1) }, 4);
    sim.ask(FIRST, Request::Party(PartyRequest::SetBots(3)))
        .play(Mode::Robots, &[0, 1, 2, 3].map(ClientId));
    assert_eq!(teams(&mut sim).iter().filter(|&team| team == "ember").count(), 2);
}

#[test]
fn a_fifth_is_refused_and_one_who_was_removed_needs_an_invitation() {
    let mut sim = in_camp(config(1), 5);
    sim.join_party("ours", &[0, 1, 2, 3, 4].map(ClientId)).assert_refused(ClientId(4), "full");
    let [leader, member] = PAIR.map(|id| sim.player_id(id));
    sim.ask(SECOND, Request::Party(PartyRequest::Remove(leader))).assert_refused(SECOND, "leader");
    sim.ask(FIRST, Request::Party(PartyRequest::Remove(member)))
        .join_party("ours", &[SECOND])
        .assert_refused(SECOND, "removed");
    assert_eq!(whereabouts(&mut sim, SECOND), []);
    sim.ask(FIRST, Request::Party(PartyRequest::Invite(member))).join_party("ours", &[SECOND]);
    assert_eq!(whereabouts(&mut sim, SECOND).len(), 4);
}

#[test]
fn tries_at_a_code_are_limited_however_often_one_comes_back() {
    let mut sim = in_camp(config(1), 0);
    let credentials = Credentials::random(&GLOAMRUN);
    let come = |sim: &mut Sim| {
        let id = sim.net.add_client_as(Player::manual(), link("lan"), credentials.clone());
        sim.run(secs(1)).client(id).play_as("Wren");
        sim.run(secs(1));
        id
    };
    let id = come(&mut sim);
    (0..10).for_each(|guess| _ = sim.join_party(&format!("guess{guess}"), &[id]));
    assert_eq!(sim.ask(id, Request::Party(PartyRequest::Leave)).client(id).take_refusal(), None);
    sim.net.close_client(id, "gone");
    let id = come(&mut sim);
    sim.join_party("ours", &[id]).assert_refused(id, "too many tries");
    assert_eq!(whereabouts(sim.run(secs(6)).join_party("ours", &[id]), id).len(), 1);
}

#[test]
fn a_party_outlasts_a_dropped_link_and_a_restart() {
    let mut sim = in_camp(config(1), 2);
    sim.join_party("ours", &PAIR).net.set_link(SECOND, link("loss=100%"));
    assert_eq!(whereabouts(sim.run(secs(15)), FIRST), [Whereabouts::Camp, Whereabouts::Away]);
    assert_eq!(whereabouts(sim.set_link(link("lan")).run(secs(8)), SECOND), [Whereabouts::Camp; 2]);

    let now = sim.net.now();
    sim.server().shut_down(now, STOPPING);
    let store = sim.run(millis(200)).net.server().store.clone();
    sim.net.restart_server(MemoryServer::with_store(Server::new(config(2)), store));
    assert_eq!(whereabouts(sim.run(secs(8)), FIRST), [Whereabouts::Camp; 2]);
}

#[test]
fn a_party_plays_on_one_team_changes_it_as_one_and_takes_a_latecomer() {
    let mut sim = in_camp(config(1), 3);
    sim.join_party("ours", &PAIR)
        .play(Mode::Robots, &PAIR)
        .join_party("ours", &[THIRD])
        .play(Mode::Robots, &[THIRD]);
    assert_eq!(teams(&mut sim), ["ember"; 3]);
    sim.ask(SECOND, Request::in_room(RoomRequest::ChangeTeam)).run(secs(1));
    assert_eq!(teams(&mut sim), ["frost"; 3]);
    sim.ask(FIRST, Request::in_room(RoomRequest::ChangeTeam))
        .assert_refused(FIRST, "once a minute");

    let rows = sim
        .ask(FIRST, Request::in_room(RoomRequest::Scoreboard))
        .client(FIRST)
        .round::<Raid>()
        .unwrap()
        .scoreboard
        .clone();
    let mut lines =
        Vec::from_iter(rows.iter().map(|row| (row.team.name(), row.round_trip_ms.is_some())));
    lines.sort_unstable();
    assert_eq!(
        lines,
        [[("Ember", false); 3], [("Frost", true); 3]].concat(),
        "bots even the sides"
    );
}

#[test]
fn a_finished_match_joins_the_record_and_the_leaderboard_has_no_bot() {
    let mut sim = in_camp(Config { fill: 16, ..config(1) }, 1);
    sim.play(Mode::Robots, &[FIRST])
        .server()
        .staging()
        .matches()
        .for_each(|game| _ = game.stage().award(gloam_rules::robots::Team::Ember, 300));
    assert!(
        matches!(sim.run(secs(8)).client(FIRST).stage(), Stage::MatchOver(result) if result.scoreboard.len() == 16)
    );
    let records = sim.ask(FIRST, Request::Records).client(FIRST).social().records.clone().unwrap();
    assert_eq!((records.own.wins, records.raiders.len(), records.tamers.len()), (1, 1, 0));
}

/// Every party with members in a room has them all in that room, and on one team.
fn check_whole(sim: &mut Sim) -> usize {
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for player in sim.server().players().into_iter().filter(|player| player.room.is_some()) {
        places.entry(player.party).or_default().push((player.room, player.team));
    }
    places.remove(&None);
    assert!(
        places.values().all(|rooms| BTreeSet::from_iter(rooms).len() == 1),
        "split: {places:?}"
    );
    places.values().filter(|rooms| rooms.len() > 1).count()
}

#[test]
fn a_party_is_never_split_or_stuck_whoever_leaves_drops_or_is_kicked() {
    const PLAYERS: u8 = 12;
    let mut times_together = 0;
    for seed in 0..16 {
        let mut dice = seeded(seed);
        let mode = Mode::ALL[seed as usize % 2];
        let tuning = gloam_rules::Tuning::default().with_map_tiles(32).unwrap().into();
        let mut sim =
            Sim::new(Config { tuning, countdown: millis(300), grace: secs(5), ..config(seed) });
        let connect = |sim: &mut Sim, number| {
            sim.net.add_client_as(
                Player::manual(),
                link("rtt=60ms"),
                Credentials::from_seed(&GLOAMRUN, [number; 32]),
            )
        };
        let mut ids = Vec::from_iter((0..PLAYERS).map(|number| connect(&mut sim, number)));
        for _ in 0..400 {
            let number = dice.random_range(0..PLAYERS);
            let id = &mut ids[usize::from(number)];
            let now = sim.net.now();
            let client = sim.client(*id);
            let friend = client.social().friends().next().map(|friend| friend.id);
            match (client.stage(), dice.random_range(0..100), friend) {
                (Stage::Closed(_), ..) | (_, 0..2, _) => {
                    sim.net.drop_client(*id);
                    *id = connect(&mut sim, number);
                }
                (Stage::Characters, ..) => client.play_as(&format!("Player {number}")),
                (_, 2..4, _) => sim.server().expel(
                    now,
                    Credentials::from_seed(&GLOAMRUN, [number; 32]).fingerprint().0,
                    "Out.",
                    gloam_server::Reach::ThisServer,
                ),
                (_, 4..7, _) => sim.net.set_link(*id, link("loss=100%")),
                (_, 7..10, _) => client.request(Request::Party(PartyRequest::Leave)),
                (_, 10..14, Some(friend)) => {
                    client.request(Request::Party(PartyRequest::Remove(friend)))
                }
                (_, 14..20, Some(friend)) => client.request(Request::Follow(friend)),
                (Stage::Round, 20..30, _) => client.act(RoomRequest::ChangeTeam),
                (Stage::Round, 30..70, _) => client.leave_run(),
                (Stage::Queue(_), 20..25, _) => client.leave_queue(),
                (_, 25..90, None) | (_, 25..30, _) => {
                    let code = dice.random_range(0..4).to_string().parse().unwrap();
                    client.request(Request::Party(PartyRequest::Join(code)));
                }
                (_, 90.., _) => sim.net.set_link(*id, link("rtt=60ms")),
                _ => client.queue(mode),
            }
            times_together += check_whole(sim.run(millis(70)));
        }

        // Some never come back. All the rest go to camp, get ready, and must then be playing.
        ids.drain(..3).for_each(|id| _ = sim.net.drop_client(id));
        sim.set_link(link("lan")).run(secs(20));
        ids.retain(|&id| !matches!(sim.client(id).stage(), Stage::Closed(_)));
        for request in [
            Request::PlayAs { name: "Again".into() },
            Request::LeaveQueue,
            Request::LeaveRun,
            Request::Queue(mode),
        ] {
            ids.iter().for_each(|&id| sim.client(id).request(request.clone()));
            check_whole(sim.run(secs(1)));
        }
        let stages = Vec::from_iter(ids.iter().map(|&id| sim.client(id).stage().clone()));
        assert!(stages.iter().all(|stage| *stage == Stage::Round), "seed {seed}: {stages:?}");
    }
    assert!(times_together > 500, "{times_together}");
}
