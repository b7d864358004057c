//! Tests of `admin reload`, SIGHUP and the renewal of a certificate.

use std::fs;
use std::io::{self, Write};
use std::time::Duration;

use gloam_client::Stage;
use gloam_connect::server_key;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tempfile::tempdir;

use super::watching::{figure, get, metrics_socket};
use super::{QUICK, logged};
use crate::harness::{admin, gloamrun, run, serve, signal};
use crate::test_clients::TestClients;

const PACK: &str = include_str!("../../game/rules/src/taming/tests/pack-format-1.toml");

#[test]
fn a_reload_applies_all_or_nothing_and_names_what_it_cannot() {
    let folder = tempdir().unwrap();
    let dir = folder.path();
    let config = folder.path().join("config.toml");
    fs::write(&config, "").unwrap();
    let (server, log) = logged(dir, serve(dir, QUICK).arg("--config").arg(&config));
    let mut test_clients = TestClients::log_in(&server, [1], "Wren");
    let species = |test_clients: &mut TestClients| {
        test_clients.first().content().unwrap().all_species().count()
    };
    let built_in = species(&mut test_clients);

    let good = "password = 's3cret'\npacks = ['pack.toml']\nseed = 7\ncountdown = 9\n";
    for (pack, more, cause) in [(PACK, "fil = 1", "line 5"), ("[[", "", "pack.toml")] {
        fs::write(dir.join("pack.toml"), pack).unwrap();
        fs::write(&config, format!("{good}{more}")).unwrap();
        admin(dir, "reload").assert_fails(1, cause);
        TestClients::log_in(&server, [2], "Ash");
    }

    fs::write(dir.join("pack.toml"), PACK).unwrap();
    for name in ["USR1", "USR2", "HUP"] {
        signal(&server.process.child, name);
    }
    test_clients.wait_for_all(|client| client.content().unwrap().all_species().count() > built_in);
    let mut latecomer = TestClients::dial(&server, [2]);
    latecomer.wait_for_all(|client| *client.stage() == Stage::Password { wrong: false });
    test_clients.wait_for_all(|_| log().contains("reloaded; changed: password, packs"));

    fs::write(&config, format!("{good}limits.connections = 1")).unwrap();
    fs::write(dir.join("pack.toml"), "format = 1").unwrap();
    assert_eq!(
        admin(dir, "reload").stdout,
        "reloaded; changed: limits, packs\nnot applied until a restart: seed\n\
         not applied, since a flag or a variable overrides the file: countdown\n"
    );
    TestClients::dial(&server, [3]).wait_for_close("full");
    test_clients.enter_cave();
    assert_eq!((species(&mut test_clients), test_clients.first().reconnects()), (built_in, 0));
    assert!(!log().contains("s3cret"));
}

#[test]
fn a_config_that_came_through_a_pipe_is_not_read_again_as_empty() {
    let folder = tempdir().unwrap();
    let (reader, mut writer) = io::pipe().unwrap();
    writer.write_all(b"password = 's3cret'").unwrap();
    drop(writer);
    let mut command = serve(folder.path(), "--config /dev/stdin");
    let (server, _) = logged(folder.path(), command.stdin(reader));
    admin(folder.path(), "reload").assert_fails(1, "only a regular file");
    TestClients::dial(&server, [1])
        .wait_for_all(|client| *client.stage() == Stage::Password { wrong: false });
}

fn authority(name: &str) -> CertifiedIssuer<'static, KeyPair> {
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, name);
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
}

/// Only on Linux can a certificate authority be set through an environment variable.
#[cfg(target_os = "linux")]
#[test]
fn only_a_certificate_that_players_can_use_replaces_a_good_one() {
    const DAY: Duration = Duration::from_secs(24 * 3600);
    let folder = tempdir().unwrap();
    let trusted = authority("a");
    let unknown = authority("b");
    let [pem, draft, roots] = ["both.pem", "draft", "ca.pem"].map(|name| folder.path().join(name));
    fs::write(&roots, trusted.pem()).unwrap();
    let yesterday = std::time::UNIX_EPOCH.elapsed().unwrap() - DAY;
    let issue = |name: &str, days: u32, issuer: &CertifiedIssuer<'_, KeyPair>| {
        let mut params = CertificateParams::new([name.into()]).unwrap();
        let key = KeyPair::generate().unwrap();
        params.not_after = rcgen::date_time_ymd(1970, 1, 1) + yesterday + days * DAY;
        fs::write(&draft, params.signed_by(&key, issuer).unwrap().pem() + &key.serialize_pem())
            .unwrap();
        fs::rename(&draft, &pem).unwrap();
        (yesterday + days * DAY).as_secs() as f64
    };

    // Without the flag, the server knows its name only from the first certificate.
    for flag in ["--public-address localhost", ""] {
        issue("localhost", 4, &trusted);
        let mut command = serve(folder.path(), &format!("{QUICK} {flag} --metrics 127.0.0.1:0"));
        command.arg("--cert").arg(&pem).arg("--key").arg(&pem).env("SSL_CERT_FILE", &roots);
        let (mut server, log) = logged(folder.path(), &mut command);
        let by_name = server.process.socket.replace("127.0.0.1", "localhost");
        assert_eq!(server.address == by_name, !flag.is_empty(), "{}", server.address);
        server.address = format!(
            "{}#{}",
            server.process.socket,
            server_key::load_or_create(folder.path()).unwrap().fingerprint()
        );
        let metrics = metrics_socket(&mut server);
        let mut test_clients = TestClients::log_in(&server, [1], "Wren");
        test_clients.wait_for_all(|_| log().contains("the certificate expires within 3 days"));

        for (name, days, issuer, fault) in [
            ("localhost", 0, &trusted, "has expired"),
            ("other.example", 90, &trusted, "is for another name"),
            ("localhost", 90, &unknown, "lacks its intermediates, or is not from an authority"),
        ] {
            issue(name, days, issuer);
            test_clients.wait_for_all(|_| {
                log().contains(&format!("old certificate error=\"the new one {fault}"))
            });
            admin(folder.path(), "reload").assert_fails(1, fault);
        }
        let mut newcomer = gloamrun(&format!("bots {by_name} --seconds 2 --json"));
        assert_eq!(run(newcomer.env("SSL_CERT_FILE", &roots)).json()["connected"], 1);

        for days in [80, 90] {
            let until = issue("localhost", days, &trusted);
            test_clients.wait_for_all(|_| {
                figure(&get(&metrics, "/metrics"), "certificate_expiry_seconds") == until
            });
        }
        test_clients.enter_cave();
        assert_eq!(test_clients.first().reconnects(), 0);
    }
}
