//! Tests of what a host does to a running server: configuring, monitoring, moderating and stopping
//! it.

mod admin_mistakes;
mod community;
mod fleet;
mod policing;
mod reloading;
mod routines;
#[cfg(target_os = "linux")]
mod soak;
mod stalling;
mod stopping;
pub mod watching;

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use gloam_client::Stage;
use tempfile::tempdir;

use crate::harness::{Server, eventually, run, serve};
use crate::test_clients::TestClients;

const QUICK: &str = "--countdown 0 --map-tiles 32";

/// Starts a server, and returns it with a function that reads its log so far.
fn logged(folder: &Path, command: &mut Command) -> (Server, impl Fn() -> String + use<>) {
    let path = folder.join("log");
    let server = Server::spawn(command, File::create(&path).unwrap());
    (server, move || fs::read_to_string(&path).unwrap())
}

#[test]
fn a_flag_overrides_its_variable_which_overrides_the_file() {
    let folder = tempdir().unwrap();
    let config = folder.path().join("höhle.toml");
    let text = "password = 'Sesam, öffne dich'\r\npublic_address = 'Cave.example.org' # NAT\r\n\
                round_seconds = 100\r\nmap_tiles = 40\r\nduels = false\r\nmodes = ['robots']\r\n\
                [tuning.movement]\r\nwalk_px_per_s = 222\r\n";
    fs::write(&config, text).unwrap();
    let mut command = serve(folder.path(), "--round-seconds 300");
    command.arg("--config").arg(&config).env("GLOAMRUN_ROUND_SECONDS", "200");
    command.env("GLOAMRUN_MAP_TILES", "50").env("GLOAMRUN_NO_DUELS", "0");
    let server = Server::spawn(&mut command, Stdio::null());
    let public = server.process.socket.replace("127.0.0.1", "cave.example.org") + "#";
    assert!(server.address.starts_with(&public), "{}", server.address);

    let mut test_clients = TestClients::dial(&server, [1]);
    test_clients.wait_for_all(|client| *client.stage() == Stage::Password { wrong: false });
    test_clients.first().give_password("Sesam, öffne dich");
    test_clients.wait_for_all(|client| *client.stage() == Stage::Characters);
    assert_eq!(test_clients.first().modes(), [gloam_protocol::Mode::Robots]);
    let tuning = test_clients.first().tuning().unwrap();
    assert_eq!((tuning.round.length_ticks, tuning.map.side_tiles), (300 * 30, 50));
    assert_eq!((tuning.movement.walk_px_per_s, tuning.throw.duels), (222, true));

    fs::write(&config, "\nround_second = 60").unwrap();
    run(command.stderr(Stdio::piped())).assert_fails(1, "höhle.toml, line 2: \"round_second\"");
}

#[test]
fn a_ca_s_certificate_is_loaded_again_and_nobody_is_dropped() {
    let folder = tempdir().unwrap();
    let pem = folder.path().join("both.pem");
    let issue = || {
        let made = rcgen::generate_simple_self_signed(["cave.example.org".to_owned()]).unwrap();
        fs::write(&pem, made.cert.pem() + &made.signing_key.serialize_pem()).unwrap();
    };
    issue();
    let with_certificate = |flags| {
        let mut command = serve(folder.path(), flags);
        command.arg("--cert").arg(&pem).arg("--key").arg(&pem);
        logged(folder.path(), &mut command)
    };
    let (by_name, _) = with_certificate("--public-address cave.example.org:7");
    assert_eq!(by_name.address, "cave.example.org:7");
    drop(by_name);

    let (server, log) = with_certificate(QUICK);
    eventually(|| log().contains("the certificate is for another name"));
    let mut test_clients = TestClients::log_in(&server, [1], "Wren");
    fs::write(&pem, "half written").unwrap();
    eventually(|| log().contains("keeping the old certificate"));
    issue();
    test_clients.wait_for_all(|_| log().contains("loaded the new certificate"));
    test_clients.enter_cave();
    assert_eq!(test_clients.first().reconnects(), 0);
}
