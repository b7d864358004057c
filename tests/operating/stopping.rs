//! Signals, `admin drain` and Agones.

use std::process::Stdio;

use gloam_client::Stage;
use gloam_protocol::{Mode, STOPPING};
use tempfile::tempdir;

use super::QUICK;
use super::sidecar::Sidecar;
use crate::harness::{Server, admin, serve, signal};
use crate::party::Party;

fn assert_stops(mut server: Server, party: &mut Party) {
    party.wait_for_announcement(STOPPING);
    assert!(server.process.child.wait().unwrap().success());
}

#[test]
fn sigterm_starts_no_round_and_lets_a_running_one_end_and_be_saved() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), QUICK);
    let [mut runner, mut camper] = [1, 2].map(|player| Party::log_in(&server, [player], "Wren"));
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
        let mut party = Party::log_in(&server, [1], "Wren");
        let before = party.first().profile().cloned();
        party.enter_cave();
        if is_drained {
            assert!(admin(folder.path(), "drain --seconds 0").stdout.contains("draining"));
            party.wait_for_announcement("void");
        } else {
            signal(&server.process.child, "INT");
        }
        assert_stops(server, &mut party);

        let next = Server::start(folder.path(), QUICK);
        assert_eq!(Party::log_in(&next, [1], "Wren").first().profile().cloned(), before);
        assert_eq!(admin(folder.path(), "status --json").json()["runs_recorded"], 0);
    }
}

#[test]
fn agones_hears_ready_health_allocate_and_shutdown() {
    let (folder, mut sidecar) = (tempdir().unwrap(), Sidecar::reserve());
    let mut command = serve(folder.path(), QUICK);
    command.env("AGONES_SDK_HTTP_PORT", sidecar.port.to_string());
    let server = Server::spawn(&mut command, Stdio::null());
    let mut party = Party::log_in(&server, [1], "Wren");
    sidecar.start();
    sidecar.wait_for_pings(1);
    party.wait_for_all(|_| sidecar.pod().state == "Allocated");
    signal(&server.process.child, "TERM");
    assert_stops(server, &mut party);
    sidecar.wait_for_state("Shutdown");
    assert_eq!(sidecar.pod().calls, ["ready", "allocate", "shutdown"]);
}
