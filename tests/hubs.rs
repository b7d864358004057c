//! Tests of the commands of hubs and invites, on loopback.

use std::fs::{self, File};
use std::path::Path;
use std::process::Stdio;

use gloam_discovery::{HubList, HubWatch};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::harness::{Ended, Listener, Server, admin, eventually, gloamrun, run, serve, signal};
use crate::operating::watching::get;

fn start_hub(folder: &Path, flags: &str) -> Listener {
    let mut command = gloamrun(&format!("hub --listen 127.0.0.1:0 {flags} --data-dir"));
    Listener::start(command.arg(folder))
}

fn list(hub: &Listener) -> Value {
    run(&mut gloamrun(&format!("query --hub {} --json", hub.socket))).json()
}

fn invite(folder: &Path, flags: &str) -> String {
    let printed = admin(folder, &format!("invite {flags}")).stdout;
    assert_eq!(printed.split_whitespace().count(), 1, "{printed}");
    printed.trim().to_owned()
}

fn with_invite(words: &str, invite: &str) -> Ended {
    run(gloamrun(words).env("GLOAMRUN_INVITE", invite))
}

#[test]
fn a_listed_server_is_shown_until_it_stops_or_is_blocked_and_an_unlisted_one_never() {
    let folder = tempdir().unwrap();
    let mut hub = start_hub(folder.path(), "--public-address hub.example --metrics 127.0.0.1:0");
    assert_eq!(hub.line_after("hub at "), hub.socket.replace("127.0.0.1", "hub.example"));
    let metrics = hub.line_after("metrics at http://").replace("/metrics", "");
    let start = |name: &str, flags: &str| {
        let flags = format!("--hub {} --name {name} {flags}", hub.socket);
        Server::start(&folder.path().join(name), &flags)
    };
    let _unlisted = start("Secret", "");
    // The longest name and message, in the longest characters, still fit in a listing.
    let [long_name, long_motd] = [32, 200].map(|length| "𠜎".repeat(length));
    let stopping = start(&long_name, &format!("--list --motd {long_motd}"));
    // A key that was not made by the game may be of another type.
    let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).unwrap();
    let params = rcgen::CertificateParams::new(["gloamrun.invalid".to_owned()]).unwrap();
    fs::create_dir_all(folder.path().join("Rude/certs")).unwrap();
    let pem = key.serialize_pem() + &params.self_signed(&key).unwrap().pem();
    fs::write(folder.path().join("Rude/certs/server.pem"), pem).unwrap();
    let _blocked = start("Rude", "--list --password hush");
    eventually(|| get(&metrics, "/metrics").contains("gloamrun_hub_hosts 3"));
    assert_eq!(list(&hub).as_array().unwrap().len(), 2);

    signal(&stopping.process.child, "INT");
    eventually(|| list(&hub).as_array().unwrap().len() == 1);
    let listed = &list(&hub)[0];
    assert_eq!((&listed["name"], &listed["password"]), (&json!("Rude"), &json!(true)));
    assert!(listed["rtt_ms"].as_f64().unwrap() > 0.0);

    let mut watch = HubWatch::start(hub.socket.parse().unwrap());
    eventually(|| matches!(watch.list(), HubList::Servers(servers) if servers.len() == 1));
    let line = format!("\u{feff}{}  # rude names\r\n", listed["address"].as_str().unwrap());
    fs::write(folder.path().join("blocked.txt"), line).unwrap();
    eventually(|| *watch.list() == HubList::Servers([].into()));
    drop(hub);
    eventually(|| matches!(watch.list(), HubList::Unavailable(why) if why.contains("the hub at")));
}

#[test]
fn an_invite_replaces_the_password_outlives_a_restart_and_can_be_revoked() {
    let folder = tempdir().unwrap();
    let hub = start_hub(&folder.path().join("hub"), "");
    let log_path = folder.path().join("log");
    let log = || fs::read_to_string(&log_path).unwrap();
    let flags = format!("--hub {} --password hush --countdown 3600", hub.socket);
    let start = || {
        let mut command = serve(folder.path(), &flags);
        let server =
            Server::spawn(command.env("GLOAMRUN_LOG", "debug"), File::create(&log_path).unwrap());
        eventually(|| log().contains("registered with the hub"));
        server
    };
    let server = start();
    let first = invite(folder.path(), "");
    assert_eq!(with_invite("query --json", &first).json()["name"], "Gloamrun");
    let second = invite(folder.path(), "--new");
    assert_eq!(with_invite("query", &second).status, Some(0));
    with_invite("query", &first).assert_fails(1, "replaced the invite");
    drop(server);
    let first_log = log();

    // The server has another port now, so only the hub can lead to it.
    let _server = start();
    assert_eq!(with_invite("bots --seconds 2 --json", &second).json()["connected"], 1);
    for secret in [first, second].map(|invite| invite.split_once('+').unwrap().1.to_owned()) {
        assert!(!first_log.contains(&secret) && !log().contains(&secret));
    }
}

#[test]
fn a_hub_that_is_down_is_named_as_the_cause() {
    let folder = tempdir().unwrap();
    // This socket stands for a hub that never answers.
    let silent = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let hub = silent.local_addr().unwrap();
    let log_path = folder.path().join("log");
    let mut command = serve(folder.path(), &format!("--hub {hub}"));
    let _server = Server::spawn(&mut command, File::create(&log_path).unwrap());
    let complaint = format!("the hub at {hub} does not answer");
    run(&mut gloamrun(&format!("query --hub {hub}"))).assert_fails(1, &complaint);
    eventually(|| fs::read_to_string(&log_path).unwrap().contains(&complaint));
    assert_eq!(with_invite("query", &invite(folder.path(), "")).status, Some(0));
}

#[test]
fn mistakes_in_a_hub_s_settings_are_named() {
    let folder = tempdir().unwrap();
    let hub = |flags: &str| {
        let mut command = gloamrun(&format!("hub --listen 127.0.0.1:0 --data-dir . {flags}"));
        run(command.current_dir(folder.path()).stdout(Stdio::piped()))
    };
    fs::write(folder.path().join("hub.toml"), "[limits]\nhosts_per_adress = 3\n").unwrap();
    hub("--config hub.toml").assert_fails(1, "line 2: \"hosts_per_adress\" is not known");
    fs::write(folder.path().join("blocked.txt"), "192.0.2.0/24\nWren\n").unwrap();
    hub("").assert_fails(1, "line 2: \"Wren\" is not a fingerprint");
    run(&mut serve(folder.path(), "--list")).assert_fails(1, "--list needs a hub");
    with_invite("bots", "cave#12").assert_fails(2, "GLOAMRUN_INVITE");
}
