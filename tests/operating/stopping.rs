//! Tests of signals, `admin drain` and Agones.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use gloam_client::Stage;
use gloam_link::{Link, LinkSpec};
use gloam_mocks::agones::Sidecar;
use gloam_netcode::transport::{ClientAction, ClientApp, ClientEvent};
use gloam_protocol::{Mode, STOPPING};
use gloam_quic::udp::ClientPool;
use gloam_rules::Tuning;
use tempfile::tempdir;

use super::QUICK;
use crate::harness::{Server, admin, eventually, gloamrun, run, serve, signal};
use crate::test_clients::{TestClients, dial};

fn assert_stops(mut server: Server, test_clients: &mut TestClients) {
    test_clients.wait_for_announcement(STOPPING);
    assert!(server.process.child.wait().unwrap().success());
}

#[test]
fn sigterm_starts_no_round_and_lets_a_running_one_end_and_be_saved() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), QUICK);
    let [mut runner, mut camper] =
        [1, 2].map(|player| TestClients::log_in(&server, [player], "Wren"));
    runner.enter_cave();
    signal(&server.process.child, "TERM");
    runner.wait_for_announcement("about to stop");
    camper.first().queue(Mode::Extraction);
    camper.wait_for_all(|client| !client.is_waiting());
    assert!(camper.first().take_refusal().unwrap().contains("no new rounds"));

    runner.first().leave_run();
    runner.wait_for_all(|client| matches!(client.stage(), Stage::Results(_)));
    assert_stops(server, &mut runner);
    let _next = Server::start(folder.path(), QUICK);
    assert_eq!(admin(folder.path(), "status --json").json()["runs_recorded"], 1);
}

#[test]
fn a_drain_s_deadline_and_ctrl_c_leave_a_run_void() {
    for is_drained in [true, false] {
        let folder = tempdir().unwrap();
        let server = Server::start(folder.path(), QUICK);
        let mut test_clients = TestClients::log_in(&server, [1], "Wren");
        let before = test_clients.first().profile().cloned();
        test_clients.enter_cave();
        if is_drained {
            assert!(admin(folder.path(), "drain --seconds 0").stdout.contains("draining"));
            test_clients.wait_for_announcement("void");
        } else {
            signal(&server.process.child, "INT");
        }
        assert_stops(server, &mut test_clients);

        let next = Server::start(folder.path(), QUICK);
        assert_eq!(TestClients::log_in(&next, [1], "Wren").first().profile().cloned(), before);
        assert_eq!(admin(folder.path(), "status --json").json()["runs_recorded"], 0);
    }
}

#[test]
fn a_drain_shows_in_a_query_can_be_cancelled_and_logs_what_it_cuts_short() {
    let folder = tempdir().unwrap();
    let log = folder.path().join("log");
    let server = Server::spawn(&mut serve(folder.path(), QUICK), fs::File::create(&log).unwrap());
    let query = format!("query {} --json", server.address);
    let is_draining = || run(&mut gloamrun(&query)).json()["draining"] == true;
    let mut raider = TestClients::log_in(&server, [1], "Wren");
    raider.first().queue(Mode::Robots);
    raider.wait_for_all(|client| *client.stage() == Stage::Round);

    admin(folder.path(), "drain --cancel").assert_fails(1, "not draining");
    admin(folder.path(), "drain");
    assert!(is_draining());
    assert_eq!(admin(folder.path(), "drain --cancel").status, Some(0));
    assert!(!is_draining());

    admin(folder.path(), "drain --seconds 0");
    raider.wait_for_all(|client| matches!(client.stage(), Stage::MatchOver(_)));
    assert_stops(server, &mut raider);
    assert!(fs::read_to_string(log).unwrap().contains("ended on its score"));
}

#[test]
fn agones_hears_ready_health_allocate_and_shutdown() {
    let folder = tempdir().unwrap();
    let mut sidecar = Sidecar::reserve();
    let mut command = serve(folder.path(), QUICK);
    command.env("AGONES_SDK_HTTP_PORT", sidecar.port.to_string());
    let server = Server::spawn(&mut command, Stdio::null());
    let mut test_clients = TestClients::log_in(&server, [1], "Wren");
    sidecar.start();
    sidecar.wait_for_pings(1);
    test_clients.wait_for_all(|_| sidecar.pod().state == "Allocated");
    signal(&server.process.child, "TERM");
    assert_stops(server, &mut test_clients);
    sidecar.wait_for_state("Shutdown");
    assert_eq!(sidecar.pod().calls, ["ready", "allocate", "shutdown"]);
}

#[test]
fn the_manifests_let_a_node_drain_and_outwait_the_longest_round() {
    let fleet = include_str!("../../deploy/agones/fleet.yaml");
    let unit = include_str!("../../deploy/gloamrun.service");
    assert!(fleet.contains("\n      eviction:\n        safe: OnUpgrade\n"));
    for (text, key) in [(fleet, "terminationGracePeriodSeconds: "), (unit, "TimeoutStopSec=")] {
        let seconds = text.split_once(key).unwrap().1.lines().next().unwrap();
        assert!(seconds.parse::<u32>().unwrap() > Tuning::ROUND_SECONDS.end() + 32, "{key}");
    }
}

/// A client that sends nothing, and records why its connection ended.
#[derive(Default)]
struct Bystander {
    close_reason: Option<String>,
}

impl ClientApp for Bystander {
    fn handle(&mut self, _: Duration, event: ClientEvent<'_>) {
        if let ClientEvent::Closed { reason, .. } = event {
            self.close_reason = Some(reason.to_owned());
        }
    }

    fn update(&mut self, _: Duration) {}

    fn poll(&mut self) -> Option<ClientAction> {
        None
    }

    fn next_wake(&self) -> Option<Duration> {
        None
    }
}

#[test]
fn a_server_can_reset_its_own_old_connections_and_not_those_of_another_with_its_key() {
    let [first, second] = [(); 2].map(|()| tempdir().unwrap());
    let mut server = Server::start(first.path(), "");
    let flags = format!("--listen {}", server.process.socket);
    fs::create_dir(second.path().join("certs")).unwrap();
    let [key, copy] = [&first, &second].map(|folder| folder.path().join("certs/server.pem"));
    fs::copy(key, copy).unwrap();

    for (successor, words) in [(&first, "has restarted"), (&second, "nothing was heard")] {
        let mut pool = ClientPool::new().unwrap();
        pool.add(Bystander::default(), Link::new(LinkSpec::PERFECT, 0, 0), dial(&server, 1));
        // The server must have confirmed the handshake. It has done so by its first keep-alive.
        eventually(|| {
            pool.turn(Duration::ZERO).unwrap();
            pool.clients().all(|end| end.is_connected() && end.stats().down.sent_packets > 4)
        });
        drop(server);
        server = Server::start(successor.path(), &flags);
        eventually(|| {
            pool.turn(Duration::ZERO).is_ok() && pool.clients().all(|client| client.has_ended())
        });
        let reason = pool.clients().next().unwrap().app.close_reason.clone().unwrap();
        assert!(reason.contains(words), "{reason}");
    }
}
