//! Tests of errors and certificate trust in `serve`, `bots` and `proxy`, on loopback.
//!
//! No test here depends on speed: the bots play until the test has seen what it waits for.

use std::fs;
use std::net::UdpSocket;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use gloam_host::admin;
use tempfile::tempdir;

use crate::harness::{Ended, Listener, Server, eventually, gloamrun, run, signal};

fn bots(address: &str, flags: &str) -> Command {
    gloamrun(&format!("bots {address} --json --seconds 120 {flags}"))
}

fn spawn(command: &mut Command) -> Child {
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn wait_until(server_dir: &Path, done: impl Fn(admin::StatusReport) -> bool) {
    eventually(|| done(admin::status(server_dir).unwrap()));
}

fn interrupt(child: Child) -> Ended {
    signal(&child, "INT");
    child.wait_with_output().unwrap().into()
}

/// Runs one bot until it is in a room, and then stops it.
fn visit(server_dir: &Path, bots: &mut Command) {
    let swarm = spawn(bots);
    wait_until(server_dir, |status| status.rooms == 1);
    assert_eq!(interrupt(swarm).json()["connected"], 1);
    wait_until(server_dir, |status| status.rooms == 0);
}

const QUICK: &str = "--countdown 0 --map-tiles 48";

#[test]
fn bots_play_whole_rounds_through_the_proxy() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), "--countdown 1 --map-tiles 48 --round-seconds 10");
    let relay = format!("proxy --listen 127.0.0.1:0 --to {} --lag rtt=60ms", server.process.socket);
    let proxy = Listener::start(&mut gloamrun(&relay));

    let swarm = spawn(&mut bots(&proxy.socket, "--count 4 --lag rtt=40ms --seed 1"));
    wait_until(folder.path(), |status| status.runs_recorded >= Some(4));
    let report = interrupt(swarm).json();
    assert_eq!([&report["clients"], &report["connected"], &report["disconnects"]], [4, 4, 0]);
    assert!(report["rtt_ms"]["p50"].as_f64().unwrap() >= 99.0, "{report}");
    assert!(report["snapshot_bytes"].as_f64().unwrap() > 0.0, "{report}");
}

#[test]
fn a_server_keeps_its_certificate_and_a_changed_one_is_refused() {
    let [first_dir, second_dir, bots_dir] = [(); 3].map(|()| tempdir().unwrap());
    let remembering = |address: &str| {
        let mut command = bots(address, "");
        command.arg("--data-dir").arg(bots_dir.path());
        command
    };
    let server = Server::start(first_dir.path(), QUICK);
    let socket = server.process.socket.clone();
    let first_address = server.address.clone();
    let same_port = format!("{QUICK} --listen {socket}");
    visit(first_dir.path(), &mut remembering(&socket));
    drop(server);

    let server = Server::start(first_dir.path(), &same_port);
    assert_eq!(server.address, first_address);
    visit(first_dir.path(), &mut remembering(&socket));
    assert_eq!(
        admin::status(first_dir.path()).unwrap().characters.unwrap(),
        1,
        "the bot kept its identity"
    );
    drop(server);

    let server = Server::start(second_dir.path(), &same_port);
    run(&mut remembering(&socket)).assert_fails(1, "has changed");
    run(&mut bots(&first_address, "")).assert_fails(1, "does not match the fingerprint");
    visit(second_dir.path(), &mut remembering(&server.address));
}

#[test]
fn a_port_in_use_is_a_clear_error() {
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let folder = tempdir().unwrap();
    let socket = taken.local_addr().unwrap();
    run(gloamrun(&format!("serve --listen {socket} --data-dir")).arg(folder.path()))
        .assert_fails(1, &format!("cannot listen on {socket}"));
}

#[test]
fn a_server_that_is_not_there_is_a_clear_error() {
    // A socket that is connected to itself reserves the port, while the system refuses all other
    // senders as if the port were closed.
    let closed = UdpSocket::bind("127.0.0.1:0").unwrap();
    let socket = closed.local_addr().unwrap();
    closed.connect(socket).unwrap();
    let ended = run(&mut bots(&socket.to_string(), "--count 2"));
    ended.assert_fails(
        1,
        &format!("2 of 2 bots never connected: cannot reach a server at {socket}"),
    );
    assert!(ended.stdout.contains(r#""connected":0"#), "{ended:#?}");
}

#[test]
fn a_damaged_certificate_stops_the_server_and_is_left_alone() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("certs/server.pem");
    fs::create_dir(path.parent().unwrap()).unwrap();
    fs::write(&path, "not a key").unwrap();
    run(gloamrun("serve --listen 127.0.0.1:0 --data-dir").arg(folder.path()))
        .assert_fails(1, "server.pem is damaged");
    assert_eq!(fs::read_to_string(path).unwrap(), "not a key");
}

#[test]
fn a_misspelt_variable_stops_the_server() {
    let folder = tempdir().unwrap();
    let mut serve = gloamrun("serve --listen 127.0.0.1:0 --data-dir");
    run(serve.arg(folder.path()).env("GLOAMRUN_PASWORD", "hush"))
        .assert_fails(2, "GLOAMRUN_PASWORD is not known; write GLOAMRUN_PASSWORD");
}
