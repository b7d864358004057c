//! Tests a build for another system, run under Wine or qemu, against the native build.
//!
//! `./x test-windows` and `./x test-arm` make that build, and pass its path and its runner in
//! environment variables.

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use tempfile::tempdir;

use crate::harness::{Server, eventually, gloamrun, run, signal};

fn ported(words: &str) -> Command {
    program("PORT_PROGRAM", words)
}

fn program(variable: &str, words: &str) -> Command {
    let named = |variable| env::var_os(variable).expect("run ./x test-windows or ./x test-arm");
    let mut command = Command::new(named("PORT_RUNNER"));
    command.arg(named(variable)).args(words.split_whitespace()).stdin(Stdio::null());
    command
}

#[test]
#[ignore = "needs a build for another system"]
fn a_seed_gives_the_same_play_in_each_mode() {
    for scenario in ["round", "robots"] {
        let words =
            format!("nettest --scenario {scenario} --lag rough --seed 18 --seconds 60 --json");
        assert_eq!(run(&mut ported(&words)).json(), run(&mut gloamrun(&words)).json());
    }
}

#[test]
#[ignore = "needs a build for another system"]
fn its_client_is_never_corrected_on_a_clean_link() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), "--countdown 0 --no-duels");
    let report =
        run(&mut ported(&format!("bots {} --count 1 --seconds 30 --json", server.address)));
    assert_eq!(report.json()["corrections_per_min"], 0.0, "{report:#?}");
}

#[test]
#[ignore = "needs a build for another system"]
fn it_serves_bots_answers_admin_and_stops_when_told() {
    let folder = tempdir().unwrap();
    let mut serve = program(
        "PORT_SERVER",
        "serve --listen 127.0.0.1:0 --countdown 0 --map-tiles 64 --data-dir",
    );
    let mut server = Server::spawn(serve.arg(folder.path()), Stdio::inherit());
    let report =
        run(&mut gloamrun(&format!("bots {} --count 4 --seconds 15 --json", server.address)));
    assert!(report.json()["snapshots_per_s"].as_f64() > Some(28.0), "{report:#?}");

    // This uses the server's program. For the game's program, Wine would start a desktop that keeps
    // our pipes open.
    let admin = |words: &[&str]| {
        run(program("PORT_SERVER", "admin --data-dir").arg(folder.path()).args(words))
    };
    assert_eq!(admin(&["status", "--json"]).json()["characters"], 4);
    let backup = admin(&["backup", folder.path().join("copy.db").to_str().unwrap()]);
    assert_eq!(backup.status, Some(0), "{backup:#?}");
    // Wine maps a file's access control list to its Unix mode.
    let key = folder.path().join("certs/server.pem").metadata().unwrap();
    assert_eq!(key.permissions().mode() & 0o007, 0);
    signal(&server.process.child, "INT");
    eventually(|| server.process.child.try_wait().unwrap().is_some());
    assert!(server.process.child.wait().unwrap().success());
    admin(&["status"]).assert_fails(1, "no server");
    // Only a clean stop folds the write-ahead log into the database.
    assert!(!folder.path().join("gloamrun.db-wal").exists());
}

#[cfg(feature = "gui")]
#[test]
#[ignore = "needs a build for another system"]
fn it_plays_a_solo_round_in_a_window() {
    let mut desktop =
        crate::window::Desktop::run(ported("play --name Wren --mode extraction --seed 3"));
    desktop.wait_frames(10);
    let start = desktop.recorded_position();
    desktop.hold(&["d", "s"]);
    desktop.until(|desktop| desktop.recorded_position() != start);
    desktop.screenshot_as_it_is("ported");
}
