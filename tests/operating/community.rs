//! Tests of expiring bans, the audit log, stored characters and a player's identity key.

use std::fs;

use gloam_client::Stage;
use gloam_connect::server_key;
use gloam_protocol::{Measure, ModeratorOrder, ModeratorRequest, Request};
use tempfile::tempdir;

use super::{QUICK, logged};
use crate::harness::{Server, admin, eventually, gloamrun, run, serve};
use crate::test_clients::{TestClients, credentials};

#[test]
fn a_ban_of_a_network_ends_by_itself_and_a_moderator_s_outlasts_a_restart() {
    let folder = tempdir().unwrap();
    let dir = folder.path();
    let config = folder.path().join("config.toml");
    let moderator = credentials(1).fingerprint();
    fs::write(&config, format!("moderators = ['{}']", moderator.to_string().to_uppercase()))
        .unwrap();
    let (server, log) = logged(dir, serve(dir, QUICK).arg("--config").arg(&config));
    let mut wren = TestClients::log_in(&server, [2], "Wren");
    admin(dir, "ban 127.0.0.0/33").assert_fails(1, "not a network");
    admin(dir, "ban 127.0.0.5/2").assert_fails(1, "or 64.0.0.0/2 for all");
    admin(dir, "ban Wren --for soon").assert_fails(2, "such as 30m");
    assert!(
        admin(dir, "ban 127.0.0.0/8 --for 2s --reason flood")
            .stdout
            .contains("127.0.0.0/8 until 20")
    );
    wren.wait_for_close("banned from this server until");
    eventually(|| {
        admin(dir, "bans").stdout.is_empty() && log().contains("reason=\"You are banned")
    });
    std::thread::sleep(std::time::Duration::from_millis(500));

    let [mut ida, mut wren] = [(1, "Ida"), (2, "Wren")]
        .map(|(player, name)| TestClients::log_in(&server, [player], name));
    let target = wren.first().social().own_id.unwrap();
    let measure = Measure::Ban { minutes: Some(60) };
    ida.first().request(Request::Moderate(ModeratorRequest::Order(ModeratorOrder {
        target,
        measure,
        reason: "cheats".into(),
    })));
    ida.wait_for_announcement("on record");
    wren.wait_for_close("for 60 minutes: cheats");

    drop(server);
    TestClients::dial(&Server::start(dir, QUICK), [2]).wait_for_close("banned");
    let _server = Server::start(dir, QUICK);
    let acts = admin(dir, "log --json").json();
    assert_eq!(
        [
            &acts[0]["by"],
            &acts[0]["reason"],
            &acts[1]["by_name"],
            &acts[1]["name"],
            &acts[1]["reason"]
        ],
        ["host", "flood", "Ida", "Wren", "cheats"]
    );
}

#[test]
fn a_host_restores_one_player_helps_one_without_a_key_and_deletes_one() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), QUICK);
    let dir = folder.path();
    let done = |words: &str| {
        let ended = admin(dir, &words.replace("DIR", dir.to_str().unwrap()));
        assert_eq!(ended.status, Some(0), "{ended:?}");
        ended.stdout
    };
    let mut wren = TestClients::log_in(&server, [1], "Wren");
    let listed = admin(dir, "characters --json").json();
    assert!(
        listed[0]["id"] == 1
            && listed[0]["last_seen"].is_string()
            && listed[0]["identity"] == credentials(1).fingerprint().to_string()
    );
    done("backup DIR/monday.db");
    wren.enter_cave();
    wren.first().leave_run();
    wren.wait_for_all(|client| matches!(client.stage(), Stage::Results(_)));
    assert_eq!(admin(dir, "character show wren --json").json()["record"]["runs"], 1);

    done("character export Wren DIR/wren.json --from DIR/monday.db");
    admin(dir, &format!("character import {}/wren.json", dir.display()))
        .assert_fails(1, "--replace");
    done("character import DIR/wren.json --replace");
    wren.wait_for_close("restored");
    assert!(done("character show 1").contains("in 0 runs"));

    let mut keyless = TestClients::log_in(&server, [2], "Robin");
    done("character rename Robin Lark");
    keyless.wait_for_all(|client| client.character_name() == Some("Lark"));
    done("character transfer Wren Lark --reason lost");
    keyless.first().leave_character();
    keyless.wait_for_all(|client| client.characters().len() == 2);

    let mut playing = TestClients::log_in(&server, [2], "Wren");
    playing.enter_cave();
    done("character delete Wren");
    playing.wait_for_close("deleted");
    admin(dir, "character show Wren").assert_fails(1, "no character is called");
    assert_eq!(admin(dir, "status --json").json()["runs_recorded"], 0);
    assert!(done("prune --characters 1d --runs 1d").contains("pruned 0 runs and 0 characters"));
    eventually(|| done("prune --characters 1s --dry-run").contains("Lark"));
}

#[test]
fn an_identity_goes_to_another_computer_and_the_one_there_is_kept() {
    let folder = tempdir().unwrap();
    let identity = |words: &str| run(gloamrun(&format!("identity {words}")).current_dir(&folder));
    for errand in ["show", "export key.pem"] {
        identity(&format!("{errand} --data-dir typo")).assert_fails(1, "no identity in typo");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    let [old, new] = ["here", "there"].map(|name| {
        fs::create_dir(folder.path().join(name)).unwrap();
        identity(&format!("show --data-dir {name}")).stdout
    });
    server_key::load_or_create(folder.path()).unwrap();
    identity("import certs/server.pem --data-dir there").assert_fails(1, "a server's key");
    identity("export key.pem --data-dir here");
    identity("export key.pem --data-dir there").assert_fails(1, "already exists");
    fs::write(folder.path().join("notes"), "no key").unwrap();
    identity("import notes --data-dir there").assert_fails(1, "is no identity");
    let file = folder.path().join("key.pem");
    fs::write(&file, fs::read_to_string(&file).unwrap().replace('\n', "\r\n")).unwrap();

    let imported = identity("import key.pem --data-dir there").stdout;
    assert_eq!(identity("show --data-dir there").stdout, old);
    identity(&format!("import {} --data-dir there", imported.split_whitespace().last().unwrap()));
    assert!(identity("show --data-dir there").stdout == new && new != old);
}
