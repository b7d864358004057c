//! Tests of admin commands that could harm the wrong player, or lose more than was meant.

use std::fs;
use std::path::Path;

use gloam_client::Stage;
use serde_json::Value;
use tempfile::tempdir;

use super::QUICK;
use crate::harness::{Server, admin, eventually};
use crate::test_clients::{TestClients, credentials};

/// Runs an admin command that must succeed, and returns its output. `DIR` stands for the data
/// folder.
#[track_caller]
fn done(dir: &Path, words: &str) -> String {
    let ended = admin(dir, &words.replace("DIR", dir.to_str().unwrap()));
    assert_eq!(ended.status, Some(0), "{ended:?}");
    ended.stdout
}

fn names(dir: &Path) -> Vec<String> {
    let characters = admin(dir, "characters --json").json();
    let characters = characters.as_array().unwrap().iter();
    characters.map(|character| character["name"].as_str().unwrap().to_owned()).collect()
}

/// The path of the safety copy that a command's output names.
fn kept_file(printed: &str) -> &str {
    printed.split_once("kept what was there as ").unwrap().1.lines().next().unwrap()
}

#[test]
fn a_name_that_reads_as_an_id_or_an_address_is_refused_by_every_command() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), QUICK);
    let dir = folder.path();
    let [_wren, _bond, mut everyone] = [(1, "Wren"), (2, "001"), (3, "0.0.0.0/0")]
        .map(|(player, name)| TestClients::log_in(&server, [player], name));
    done(dir, "backup DIR/monday.db");
    let export = format!("export 001 {0}/out.json --from {0}/monday.db", dir.display());
    for words in ["delete 001", "show 001", "rename 001 Ash", "transfer 001 Wren", &export] {
        admin(dir, &format!("character {words}")).assert_fails(1, "--by-id");
    }
    admin(dir, "character transfer 3 001").assert_fails(1, "give one's identity");
    for command in ["kick", "ban", "mute"] {
        admin(dir, &format!("{command} 0.0.0.0/0")).assert_fails(1, "--by-address");
    }
    assert_eq!(admin(dir, "status --json").json()["players"], 3);

    let [bond, third] = [2, 3].map(|player| credentials(player).fingerprint());
    let deleted = done(dir, "character delete --by-name 001");
    assert_eq!(deleted, format!("deleted character 2, 001, of {bond}\n"));
    admin(dir, "character delete 001").assert_fails(1, "write 1");
    assert!(
        done(dir, "ban --by-name 0.0.0.0/0").contains(&format!("{third} (0.0.0.0/0) for good"))
    );
    everyone.wait_for_close("banned");
    for command in ["kick", "unban"] {
        admin(dir, &format!("{command} 0.0.0.0/0")).assert_fails(1, "--by-address");
    }
    assert!(done(dir, "mute --by-address 0.0.0.0/0").contains("Wren"));
}

#[test]
fn a_prune_refuses_an_unclear_age_spares_those_who_play_and_can_be_undone() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), QUICK);
    let dir = folder.path();
    let [mut gone, _camper, mut runner] = [(1, "Gone"), (2, "Camper"), (3, "Runner")]
        .map(|(player, name)| TestClients::log_in(&server, [player], name));
    for words in ["prune --characters 6M", "prune --runs 6m", "ban Gone --for 6M"] {
        admin(dir, words).assert_fails(2, "write 6mo or 6min");
    }
    assert!(done(dir, "prune --characters 6mo").contains("0 characters"));
    runner.enter_cave();
    gone.first().leave_character();
    gone.wait_for_all(|client| *client.stage() == Stage::Characters);
    eventually(|| done(dir, "prune --characters 1s --dry-run").contains("Gone"));

    let printed = done(dir, "prune --characters 1s");
    assert_eq!(names(dir), ["Camper", "Runner"]);
    done(dir, &format!("character export Gone DIR/gone.json --from {}", kept_file(&printed)));
    done(dir, "character import DIR/gone.json");
    assert_eq!(names(dir), ["Gone", "Camper", "Runner"]);
}

#[test]
fn an_import_restores_a_character_that_was_renamed_and_transferred_and_can_be_undone() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), QUICK);
    let dir = folder.path();
    let mut wren = TestClients::log_in(&server, [1], "Wren");
    done(dir, "character export Wren DIR/wren.json");
    wren.enter_cave();
    wren.first().leave_run();
    wren.wait_for_all(|client| matches!(client.stage(), Stage::Results(_)));
    let new_key = credentials(2).fingerprint().to_string();
    done(dir, "character rename Wren Lark");
    done(dir, &format!("character transfer Lark {new_key}"));

    let runs = || {
        assert_eq!(names(dir), ["Lark"]);
        let sheet: Value = admin(dir, "character show Lark --json").json();
        assert_eq!(sheet["identity"], new_key);
        sheet["record"]["runs"].clone()
    };
    let printed = done(dir, "character import DIR/wren.json --replace");
    assert_eq!(runs(), 0);
    done(dir, &format!("character import {} --replace", kept_file(&printed)));
    assert_eq!(runs(), 1);
}

#[test]
fn a_sanction_is_not_shortened_by_another_nor_lost_in_a_restore() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), QUICK);
    let dir = folder.path();
    let _wren = TestClients::log_in(&server, [1], "Wren");
    done(dir, "backup DIR/monday.db");
    for command in ["mute", "ban"] {
        done(dir, &format!("{command} Wren --for 1h --reason cheats"));
        done(dir, &format!("{command} Wren"));
        admin(dir, &format!("{command} Wren --for 2s")).assert_fails(1, "for good, and that stays");
    }
    drop(server);
    assert!(done(dir, "restore DIR/monday.db").contains("2 bans and mutes were made"));
    TestClients::dial(&Server::start(dir, QUICK), [1]).wait_for_close("banned from this server.");
    let _server = Server::start(dir, QUICK);
    assert_eq!(admin(dir, "mutes --json").json()[0]["reason"], "cheats");
}

#[test]
fn a_deleted_character_s_names_are_in_no_file_of_the_data_folder() {
    let folder = tempdir().unwrap();
    let elsewhere = tempdir().unwrap();
    let server = Server::start(folder.path(), QUICK);
    let dir = folder.path();
    let _players = [(1, "Quillon"), (2, "Ash")]
        .map(|(player, name)| TestClients::log_in(&server, [player], name));
    let outside = elsewhere.path().display();
    done(dir, &format!("backup {outside}/monday.db"));
    done(dir, &format!("character export Quillon {outside}/quillon.json"));
    drop(server);
    let replaced = done(dir, &format!("restore {outside}/monday.db"));
    let _server = Server::start(dir, QUICK);
    done(dir, "character rename Quillon Vexmoor");
    done(dir, &format!("character import {outside}/quillon.json --replace"));
    done(dir, "mute Vexmoor --reason Vexmoor,again");

    done(dir, "character delete Vexmoor --reason Quillon's");
    for entry in fs::read_dir(dir).unwrap() {
        let path = entry.unwrap().path();
        let text = String::from_utf8_lossy(&fs::read(&path).unwrap_or_default()).to_lowercase();
        assert!(!text.contains("quillon") && !text.contains("vexmoor"), "{path:?}");
    }
    done(dir, &format!("character export Ash DIR/ash.json --from {}", kept_file(&replaced)));
}

#[test]
fn an_export_from_after_a_rename_that_a_restore_undid_makes_no_copy() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), QUICK);
    let dir = folder.path();
    let _wren = TestClients::log_in(&server, [1], "Wren");
    let refused = admin(dir, &format!("backup {}/no/monday.db", dir.display()));
    assert!(refused.status == Some(1) && !refused.stderr.contains("no/.tmp"), "{refused:?}");
    done(dir, "backup DIR/monday.db");
    done(dir, "character rename Wren Lark");
    done(dir, "character export Lark DIR/lark.json");
    drop(server);
    done(dir, "restore DIR/monday.db");
    let _server = Server::start(dir, QUICK);
    let import = format!("character import {}/lark.json --replace", dir.display());
    admin(dir, &import).assert_fails(1, "character 1, \"Wren\"");
    done(dir, "character rename Wren Lark");
    assert!(done(dir, &import).starts_with("restored character 1"));
    assert_eq!(names(dir), ["Lark"]);
}
