//! New settings, while players are in rounds, in queues and in camp.

use std::sync::Arc;

use gloam_client::Stage;
use gloam_protocol::Mode;
use gloam_rules::Tuning;

use super::*;

const FAST_PX_PER_S: i32 = 333;

fn faster() -> Config {
    let mut tuning = Tuning::default();
    tuning.movement.walk_px_per_s = FAST_PX_PER_S;
    tuning.taming.camp.team_size = 1;
    Config { tuning: Arc::new(tuning), ..config(1) }
}

impl Sim {
    pub(super) fn reload(&mut self, config: Config) -> &mut Self {
        let now = self.net.now();
        self.server().reload(now, config);
        self.run(secs(1))
    }

    fn is_fast(&mut self, id: ClientId) -> bool {
        self.client(id).tuning().unwrap().movement.walk_px_per_s == FAST_PX_PER_S
    }

    fn add_camper(&mut self) -> ClientId {
        let id = self.add(Player::manual(), link("lan"));
        self.run(secs(1)).client(id).play_as("Camper");
        self.run(secs(1));
        id
    }
}

#[test]
fn a_round_keeps_its_tuning_to_its_end_and_the_next_has_the_new() {
    let mut sim = standing(1, "lan");
    let camper = sim.add_camper();
    sim.reload(faster());
    assert_eq!([sim.is_fast(FIRST), sim.is_fast(camper)], [false, true]);

    sim.set_link(link("loss=100%")).run(secs(12)).set_link(link("lan")).run(secs(10));
    assert_eq!((sim.client(FIRST).reconnects(), sim.is_fast(FIRST)), (1, false));
    assert_eq!(sim.hold(FIRST, walking(Angle(0))).measure(secs(1)).corrections, 0);

    sim.client(FIRST).leave_run();
    assert!(sim.run(secs(1)).is_fast(FIRST));
    let team_size = sim.client(FIRST).profile().unwrap().team.len();
    assert_eq!(
        team_size,
        usize::from(Tuning::default().taming.camp.team_size),
        "ended by the new rules"
    );
    sim.client(camper).queue(Mode::Extraction);
    let before = sim.warm_up().position(camper);
    assert_eq!(sim.hold(camper, walking(Angle(0))).measure(millis(500)).corrections, 0);
    assert_ne!(sim.position(camper), before);
}

#[test]
fn a_latecomer_joins_a_match_only_if_it_has_the_newest_tuning() {
    let mut sim = Sim::new(config(1));
    for (config, rooms) in [(config(1), 1), (config(1), 1), (faster(), 2), (faster(), 2)] {
        sim.reload(config).add(Player::still("Raider").in_mode(Mode::Robots), link("lan"));
        assert!(sim.join_round());
        assert_eq!(sim.server().status().rooms, rooms);
    }
}

#[test]
fn a_queue_follows_the_new_minimum_and_empties_if_its_mode_goes() {
    let mut sim = Sim::new(Config { min_players: 2, ..config(1) });
    for mode in Mode::ALL {
        let id = sim.add_camper();
        sim.client(id).queue(mode);
    }
    sim.run(secs(10)).reload(Config { modes: vec![Mode::Extraction], ..config(1) }).run(secs(6));
    assert_eq!(sim.client(FIRST).stage(), &Stage::Round);
    assert_eq!(sim.client(SECOND).stage(), &Stage::Camp);
    assert!(sim.client(SECOND).take_announcement().unwrap().contains("no longer offers"));
    assert_eq!(sim.client(SECOND).modes(), [Mode::Extraction]);
}

#[test]
fn a_new_password_is_asked_only_of_those_who_come_later() {
    let mut sim = Sim::new(config(1));
    sim.add_camper();
    sim.reload(Config { password: Some("new".into()), ..config(1) });
    sim.add(Player::manual(), link("lan"));
    assert_eq!(sim.run(secs(1)).client(FIRST).stage(), &Stage::Camp);
    assert_eq!(sim.client(SECOND).stage(), &Stage::Password { wrong: false });

    sim.reload(config(1)).client(SECOND).give_password("no longer needed");
    assert_eq!(sim.run(secs(1)).client(SECOND).stage(), &Stage::Characters);
}
