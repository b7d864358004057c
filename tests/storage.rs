//! Tests of `admin status`, and of the errors that `serve` gives for an unusable database.

use std::fs;

use serde_json::json;
use tempfile::tempdir;

use crate::harness::{Server, admin, gloamrun, run, serve};

#[test]
fn status_needs_a_running_server_and_prints_text_or_json() {
    let folder = tempdir().unwrap();
    admin(folder.path(), "status").assert_fails(1, "no server is running in");
    let server = Server::start(folder.path(), "");
    assert_eq!(
        admin(folder.path(), "status --json").json(),
        json!({
            "players": 0, "rooms": 0, "characters": 0, "monsters": 0, "runs_recorded": 0,
            "database_up": true, "database_problem": null, "pending_saves": 0, "queued": 0,
            "draining": false, "drain_seconds_left": null, "fleet": null, "siblings": [],
        })
    );
    assert!(admin(folder.path(), "status").stdout.contains("runs recorded  0"));
    drop(server);
    admin(folder.path(), "status").assert_fails(1, "no server is running in");
}

#[test]
fn a_second_server_on_one_folder_is_refused_and_leaves_the_first_alone() {
    let folder = tempdir().unwrap();
    let _first = Server::start(folder.path(), "");
    run(&mut serve(folder.path(), "")).assert_fails(1, "another Gloamrun is using the data folder");
    assert_eq!(admin(folder.path(), "status --json").json()["rooms"], 0);
}

#[test]
fn a_damaged_database_stops_the_server_and_is_left_alone() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("gloamrun.db");
    fs::write(&path, "not a database").unwrap();
    run(&mut serve(folder.path(), "")).assert_fails(1, "gloamrun.db is damaged");
    assert_eq!(fs::read_to_string(path).unwrap(), "not a database");
}

#[test]
fn a_database_s_password_reaches_no_error_log_or_help() {
    let folder = tempdir().unwrap();
    let absent = format!("host={}", folder.path().display());
    for (url, status, complaint) in [
        (format!("postgres://ann:s3cret@localhost/a?{absent}"), 1, "postgres://ann@localhost/a:"),
        (format!("postgres://ann@localhost/a?{absent}&pasword=s3cret"), 2, "\"pasword\""),
        (format!("postgres://ann:1/s3cret@localhost/a?{absent}"), 2, "%2F"),
        ("mysql://ann:s3cret@localhost/a".to_owned(), 2, "--database"),
    ] {
        let mut command = serve(folder.path(), "");
        let ended = run(command.env("GLOAMRUN_DATABASE", &url).env("GLOAMRUN_LOG", "trace"));
        ended.assert_fails(status, complaint);
        let help = run(gloamrun("serve --help").env("GLOAMRUN_DATABASE", &url));
        assert!(!format!("{ended:?}{help:?}").contains("s3cret"), "{ended:#?}");
    }
}

#[test]
fn a_link_to_a_missing_database_is_refused_and_a_restore_fills_its_target() {
    let [folder, disk] = [(); 2].map(|()| tempdir().unwrap());
    let link = folder.path().join("gloamrun.db");
    std::os::unix::fs::symlink(disk.path().join("saves.db"), &link).unwrap();
    run(&mut serve(folder.path(), "")).assert_fails(1, "a symbolic link to a file that is missing");
    let backup = concat!(env!("CARGO_MANIFEST_DIR"), "/game/store/src/tests/format-2.db");
    let restored = run(gloamrun("admin restore --data-dir").arg(folder.path()).arg(backup));
    assert!(restored.status == Some(0) && link.is_symlink() && link.exists(), "{restored:#?}");
}
