//! People come into matches of Robot Destruction, play, and go.

use gloam_client::{Raid, Stage};
use gloam_connect::GLOAMRUN;
use gloam_netcode::View;
use gloam_protocol::Mode;
use gloam_protocol::robots::RoomRequest;
use gloam_quic::Credentials;
use gloam_rules::robots::{Kit, Match, Team, ThingKind};

use super::*;

fn raider(sim: &mut Sim, spec: &str) -> ClientId {
    let id = sim.add(Player::manual(), link(spec));
    sim.run(secs(1)).client(id).play_as(&format!("Raider {}", id.0));
    sim.client(id).queue(Mode::Robots);
    assert!(sim.run_until(secs(10), |sim| *sim.player(id).client.stage() == Stage::Round));
    id
}

fn game(sim: &mut Sim) -> &mut Match {
    sim.server().staging().matches().next().unwrap()
}

/// For each team, how many people and how many bots the first player's roster has.
fn line_up(sim: &mut Sim) -> [[usize; 2]; 2] {
    let mut counts = [[0; 2]; 2];
    let roster = sim.run(millis(100)).client(FIRST).roster().to_vec();
    for (seat, player) in (0..).map(Seat).zip(roster) {
        if let Some(player) = player {
            counts[game(sim).team_of(seat).unwrap().index()][usize::from(player.is_bot)] += 1;
        }
    }
    counts
}

#[test]
fn bots_give_their_places_up_and_take_them_back() {
    let mut sim = Sim::new(Config { fill: 16, ..config(1) });
    raider(&mut sim, "lan");
    assert_eq!(line_up(&mut sim), [[1, 7], [0, 8]]);
    raider(&mut sim, "lan");
    assert_eq!(line_up(&mut sim), [[1, 7], [1, 7]]);
    sim.client(SECOND).leave_run();
    assert_eq!(line_up(&mut sim), [[1, 7], [0, 8]]);
    assert_eq!(sim.client(SECOND).stage(), &Stage::Camp);
    sim.client(FIRST).leave_run();
    assert_eq!(sim.run(secs(1)).server().status().rooms, 0);
}

#[test]
fn a_leaver_and_the_bot_in_their_place_wait_as_if_they_had_died() {
    // A player who was alone in the room comes back to another room.
    for has_company in [true, false] {
        let mut sim = Sim::new(Config { fill: 4, countdown: secs(0), ..config(1) });
        let identity = || Credentials::from_seed(&GLOAMRUN, [7; 32]);
        sim.net.add_client_as(Player::still("Ada").in_mode(Mode::Robots), link("lan"), identity());
        assert!(sim.join_round());
        if has_company {
            raider(&mut sim, "lan");
        }
        let seat = sim.client(FIRST).round::<Raid>().unwrap().seat;
        let field = game(&mut sim).arena().base(Team::Ember).circuits[0][0];
        game(&mut sim).stage().place(seat, field);
        sim.net.close_client(FIRST, "the player left");
        sim.run(secs(1));
        if has_company {
            assert!(!game(&mut sim).sight(seat).unwrap().raider.alive);
        }

        let alias = Player::still("Bea").in_mode(Mode::Robots);
        let id = sim.net.add_client_as(alias, link("lan"), identity());
        assert!(!sim.run(millis(6800)).client(id).sight::<Raid>().unwrap().raider.alive);
        assert!(sim.run(millis(400)).client(id).sight::<Raid>().unwrap().raider.alive);
    }
}

#[test]
fn one_server_runs_rooms_of_both_modes() {
    let mut sim = Sim::new(config(1));
    for index in 0..17 {
        sim.add(Player::still(&format!("P{index}")).in_mode(Mode::Robots), link("lan"));
    }
    sim.add(Player::still("Tamer"), link("lan"));
    assert!(sim.join_round());
    let rooms = (sim.server().staging().matches().count(), sim.server().staging().rounds().count());
    assert_eq!(rooms, (2, 1));
}

#[test]
fn a_shot_and_an_ability_show_on_the_next_frame_at_any_lag() {
    let mut sim = Sim::new(config(1));
    raider(&mut sim, "rtt=300ms");
    sim.client(FIRST).act(RoomRequest::ChooseKit(Kit::Phaser));
    let mut press = |input| {
        let now = sim.run(secs(2)).net.client_now(FIRST);
        sim.hold(FIRST, input).client(FIRST).scene::<Raid>(now).unwrap()
    };
    press(Input::default());
    let fired = Input { primary_presses: 1, ..Input::default() };
    let bolts = press(fired).things.into_iter().map(|seen| seen.thing.kind);
    assert_eq!(bolts.filter(|kind| matches!(kind, ThingKind::Bolt { .. })).count(), 1);
    assert!(!press(Input { ability_presses: 1, ..fired }).sight.raider.can_be_hurt());
    assert_eq!(sim.measure(secs(2)).corrections, 0);
}

#[test]
fn a_match_ends_with_its_result_and_changes_only_the_journals_count() {
    let mut sim = Sim::new(config(1));
    raider(&mut sim, "wifi");
    let mut profile = sim.client(FIRST).profile().cloned().unwrap();
    profile.journal.count_match(false);
    game(&mut sim).stage().award(Team::Frost, 300);
    assert_eq!(sim.run(secs(1)).client(FIRST).sight::<Raid>().unwrap().winner, Some(Team::Frost));

    let Stage::MatchOver(result) = sim.run(secs(6)).client(FIRST).stage().clone() else { panic!() };
    assert_eq!((result.own_team, result.scores), (Team::Ember, [0, 300]));
    sim.client(FIRST).dismiss_results();
    sim.client(FIRST).queue(Mode::Robots);
    assert!(sim.join_round());
    assert_eq!(sim.client(FIRST).profile(), Some(&profile));
    assert!(sim.net.server().store.runs().is_empty());
}

#[test]
fn a_dropped_raider_comes_back_into_the_match() {
    let mut sim = Sim::new(config(1));
    raider(&mut sim, "lan");
    game(&mut sim).stage().award(Team::Ember, 100);
    sim.set_link(link("loss=100%")).run(secs(15)).set_link(link("lan")).run(secs(4));
    assert_eq!(sim.client(FIRST).reconnects(), 1);
    assert!(sim.client(FIRST).sight::<Raid>().unwrap().ours().collected >= 100);
}

/// All that the first player decodes while an enemy Shade walks beside them, or far away.
fn traffic_with_a_shade(is_near: bool, is_cloaked: bool) -> (Vec<View>, u64) {
    let mut sim = Sim::new(config(1));
    raider(&mut sim, "none");
    raider(&mut sim, "none");
    sim.client(SECOND).act(RoomRequest::ChooseKit(Kit::Shade));
    let input = Input { ability_presses: is_cloaked.into(), ..walking(Angle::EAST) };
    sim.hold(SECOND, Input::default()).run(secs(4)).hold(SECOND, input).run(secs(1));
    let [watcher, shade] = [FIRST, SECOND].map(|id| sim.client(id).round::<Raid>().unwrap().seat);
    let open = game(&mut sim).arena().base(Team::Ember).circuits[0][0];
    game(&mut sim).stage().place(watcher, open);
    if is_near {
        game(&mut sim).stage().place(shade, open);
    }
    let views = (0..90).map(|_| sim.run(millis(33)).client(FIRST).newest_view().unwrap().1.clone());
    (views.collect(), sim.tally_of(FIRST).snapshot_bytes)
}

#[test]
fn a_cloaked_shade_changes_nothing_in_an_enemys_traffic() {
    assert!(traffic_with_a_shade(true, true) == traffic_with_a_shade(false, true));
    assert!(traffic_with_a_shade(true, false) != traffic_with_a_shade(false, false));
}

#[test]
fn a_stop_ends_a_match_on_its_score_and_records_it() {
    for (is_drain, points, verdict) in
        [(true, 40, "Victory"), (false, 40, "Victory"), (true, 0, "Draw")]
    {
        let mut sim = Sim::new(config(1));
        raider(&mut sim, "wifi");
        game(&mut sim).stage().award(Team::Ember, points);
        let now = sim.net.now();
        if is_drain {
            _ = sim.server().drain(now, secs(1))
        } else {
            sim.server().shut_down(now, gloam_protocol::STOPPING)
        }
        sim.run(secs(5));
        let [result] = sim.player(FIRST).match_results() else { panic!("the match has no result") };
        assert_eq!((result.verdict(), result.scores), (verdict, [points, 0]));

        let records = sim.ask(FIRST, Request::Records).client(FIRST).social().records.clone();
        let own = records.unwrap().own;
        assert_eq!((own.matches, own.wins), (1, u64::from(points > 0)));
    }
}
