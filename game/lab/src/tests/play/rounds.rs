//! Whole rounds, and what their players are shown.

use std::sync::Arc;

use gloam_client::{Run, Stage};
use gloam_connect::GLOAMRUN;
use gloam_quic::Credentials;
use gloam_rules::Tuning;
use gloam_rules::taming::RunEnd;
use gloam_rules::units::secs as ticks;

use super::*;

fn has_results(player: &Player) -> bool {
    matches!(player.client.stage(), Stage::Results(_))
}

fn ends(sim: &Sim) -> Vec<RunEnd> {
    sim.players().flat_map(|player| player.run_ends().iter().copied()).collect()
}

#[test]
fn sixteen_clients_play_a_whole_round_on_a_rough_link() {
    let mut sim = Sim::new(config(3)).staged(|round| _ = round.stage().roam());
    for index in 0..14 {
        sim.add(Player::bot(&format!("Bot {index}"), index).for_rounds(1), link("rough"));
    }
    let [outsider, sitter] = ["Outsider", "Sitter"]
        .map(|name| sim.add(Player::still(name).for_rounds(1), link("rough")));
    assert!(sim.join_round());
    assert_eq!(sim.server().status().rooms, 1);

    // The zone's centre stays inside to the end, so only the clock can end a run there.
    let seat = sim.seat(sitter);
    let centre = sim.client(sitter).round::<Run>().unwrap().briefing.zone.centre;
    sim.round().stage().place(seat, centre);
    assert!(sim.run_until(secs(601), |sim| sim.players().all(has_results)));
    assert_eq!(ends(&sim)[..14], [RunEnd::Extracted; 14]);
    assert_eq!(sim.player(outsider).run_ends(), [RunEnd::Zone]);
    assert_eq!(sim.player(sitter).run_ends(), [RunEnd::Timeout]);
    assert_eq!(sim.net.server().store.runs().len(), 16);
}

#[test]
fn snapshots_carry_danger_zone_and_portals() {
    let mut sim = standing(1, "rough");
    let rim = sim.round().map().floor().next().unwrap().centre();
    sim.round().stage().skip_to(ticks(500)).place(Seat(0), rim);
    let sight = sim.run(secs(15)).scene(FIRST).sight;
    let zone = sim.client(FIRST).round::<Run>().unwrap().briefing.zone;
    assert!((490..=500).contains(&sight.danger_permille));
    assert_eq!(sight.zone_radius_px, zone.radius_px(sight.elapsed_ticks, &Tuning::default()));
    assert_eq!(sight.portals.len(), 8);
    assert_eq!(sight.portals, sim.round().sight(Seat(0)).portals);
}

#[test]
fn one_server_runs_many_rooms_and_closes_them() {
    let tuning = Tuning::default().with_map_tiles(64).unwrap().with_round_seconds(20).unwrap();
    let mut sim = Sim::new(Config { tuning: Arc::new(tuning), fill: 10, ..config(1) });
    let ids: Vec<_> = (0..35)
        .map(|index| sim.add(Player::still(&format!("P{index}")).for_rounds(1), link("wifi")))
        .collect();
    assert!(sim.join_round());
    assert_eq!(sim.server().status().rooms, 3);

    let mut rosters: Vec<_> = (ids.iter())
        .map(|&id| {
            let roster = Vec::from_iter(sim.player(id).client.roster().iter().flatten());
            (roster.len(), roster.iter().filter(|player| player.is_bot).count())
        })
        .collect();
    rosters.sort_unstable();
    assert_eq!(rosters, [vec![(10, 7); 3], vec![(16, 0); 32]].concat());

    assert!(sim.run_until(secs(25), |sim| sim.players().all(has_results)));
    assert_eq!(sim.server().status().rooms, 0);
}

#[test]
fn leaving_on_purpose_is_a_disconnect_at_once() {
    let mut sim = standing(2, "rtt=100ms");
    sim.client(FIRST).leave_run();
    assert_eq!(ends(sim.run(millis(200))), [RunEnd::Disconnect]);
    assert_eq!(sim.scene(SECOND).things, []);
}

#[test]
fn a_player_who_returns_after_the_run_ended_sees_its_result_once() {
    let mut sim = Sim::new(config(1));
    let return_as = |sim: &mut Sim| {
        let id = sim.net.add_client_as(
            Player::manual(),
            link("wifi"),
            Credentials::from_seed(&GLOAMRUN, [7; 32]),
        );
        sim.run(secs(2)).client(id).play_as("Wanderer");
        sim.run(secs(1));
        id
    };
    let first = return_as(&mut sim);
    sim.client(first).queue(gloam_protocol::Mode::Extraction);
    assert!(sim.join_round());
    sim.net.drop_client(first);

    let second = return_as(sim.run(secs(140)));
    let Stage::Results(report) = sim.client(second).stage() else { panic!("no results") };
    assert_eq!((report.end, report.monsters_lost.len()), (RunEnd::Disconnect, 4));
    sim.client(second).dismiss_results();

    let third = return_as(sim.run(secs(1)));
    assert_eq!(sim.client(third).stage(), &Stage::Camp);
    assert!(sim.player(second).close_reason().unwrap().contains("connected again"));
}
