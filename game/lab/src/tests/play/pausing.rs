//! A solo game that is paused, and a player who has walked away from a match.

use gloam_client::Stage;

use super::*;

#[test]
fn only_a_solo_round_stops_and_it_goes_on_with_no_jump() {
    for solo in [true, false] {
        let mut sim = in_camp(Config { solo, ..config(1) }, 1);
        sim.play(Mode::Extraction, &[FIRST])
            .warm_up()
            .hold(FIRST, walking(Angle::EAST))
            .run(secs(1));
        sim.take_tally();
        sim.hold(FIRST, Input::default()).ask(FIRST, Request::Pause(true));
        let clock = |sim: &mut Sim| sim.client(FIRST).sight::<Run>().unwrap().elapsed_ticks;
        let stopped_at = clock(sim.run(secs(1)));
        assert_eq!(clock(sim.run(secs(30))) == stopped_at, solo);
        sim.ask(FIRST, Request::Pause(false)).hold(FIRST, walking(Angle::WEST));
        assert!(clock(sim.run(secs(2))) > stopped_at + 55);
        let report = crate::Report::new(&sim.take_tally(), []);
        assert_eq!((report.jumps_per_min, report.held_pct), (0.0, 0.0));
    }
}

#[test]
fn an_idle_raider_is_warned_and_then_gives_their_place_to_a_bot() {
    let mut sim = in_camp(Config { fill: 2, ..config(1) }, 2);
    sim.play(Mode::Robots, &[FIRST, SECOND]).hold(SECOND, walking(Angle::EAST));
    let news = |sim: &mut Sim| {
        let now = sim.net.client_now(FIRST);
        sim.client(FIRST).take_frame(now).announcements.concat()
    };
    assert_eq!(news(sim.run(secs(115))), "");
    assert!(news(sim.run(secs(10))).contains("still there"));
    assert!(news(sim.run(secs(15))).contains("You were idle"));
    assert_eq!(
        [FIRST, SECOND].map(|id| sim.client(id).stage().clone()),
        [Stage::Camp, Stage::Round]
    );
    let now = sim.net.client_now(SECOND);
    assert!(
        sim.client(SECOND).take_frame(now).roster().iter().flatten().any(|player| player.is_bot)
    );
}
