//! Tests of recording replays over real sockets, by a client and by its host.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::tempdir;

use crate::harness::{Server, eventually, gloamrun, run, signal};

fn only_file(folder: &Path) -> PathBuf {
    let files = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    assert_eq!(files.len(), 1, "{files:?}");
    files[0].clone()
}

fn describe(file: &Path) -> Value {
    run(gloamrun("replay --json").arg(file)).json()
}

#[test]
fn a_player_and_their_host_record_the_same_link_and_a_test_can_fail_on_it() {
    let folder = tempdir().unwrap();
    let [own, hosts, page] = ["own", "hosts", "link.html"].map(|name| folder.path().join(name));
    let flags = format!("--countdown 0 --fill 4 --record {}", hosts.display());
    let mut server = Server::start(folder.path(), &flags);
    let bots = format!(
        "bots {} --mode robots --seconds 14 --lag rtt=300ms,down.loss=20% --record",
        server.address
    );
    assert_eq!(run(gloamrun(&bots).arg(&own)).status, Some(0));
    signal(&server.process.child, "INT");
    server.process.child.wait().unwrap();

    for (folder, recorded_by) in [(&own, "player"), (&hosts, "host")] {
        let described = describe(&only_file(folder));
        assert!(
            described["recorded_by"] == recorded_by && described["complete"] == true,
            "{described:#}"
        );
        let [up, down] = ["up", "down"].map(|way| &described["link"][way]);
        assert!(up["loss_pct"].as_f64() < Some(5.0), "{described:#}");
        assert!((8.0..35.0).contains(&down["loss_pct"].as_f64().unwrap()), "{described:#}");
        assert!(down["delay_ms"]["p50"].as_f64() >= Some(145.0), "{described:#}");
    }
    let file = only_file(&own);
    run(gloamrun("replay --html").arg(&file).arg(&file)).assert_fails(1, "is no report page");
    assert_eq!(run(gloamrun("replay --html").arg(&page).arg(&file)).status, Some(0));
    assert!(fs::read_to_string(page).unwrap().contains("The nearest plain link"));
    let test = format!("nettest --scenario roam --lag replay={} --fail-if", file.display());
    run(gloamrun(&test).arg("rtt_ms.p50>280")).assert_fails(1, "--lag replay=");
}

#[test]
fn what_was_recorded_before_a_crash_plays() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), "--countdown 0");
    let own = folder.path().join("own");
    let mut bot = gloamrun(&format!("bots {} --seconds 100 --record", server.address));
    let mut bot = bot.arg(&own).stderr(std::process::Stdio::null()).spawn().unwrap();
    eventually(|| {
        let files = fs::read_dir(&own).into_iter().flatten().flatten();
        let mut replays = files.filter_map(|file| gloam_replay::Replay::open(&file.path()).ok());
        replays.any(|replay| replay.summary.seconds() > 1.0)
    });
    bot.kill().unwrap();
    bot.wait().unwrap();
    let described = describe(&only_file(&own));
    assert!(described["complete"] == false && described["seconds"].as_f64() > Some(1.0));
}

/// A command that runs the binary in a shell, after the shell has run `setting`.
fn gloamrun_after(setting: &str, words: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setting}; exec \"$0\" {words}")]).arg(gloamrun("").get_program());
    shell
}

#[test]
fn replays_qlogs_and_key_logs_are_private() {
    let folder = tempdir().unwrap();
    let mut test =
        gloamrun_after("umask 0", "nettest --scenario roam --seconds 2 --record replays");
    test.current_dir(&folder).env("QLOGDIR", "qlogs").env("SSLKEYLOGFILE", "keys.log");
    assert_eq!(run(&mut test).status, Some(0));
    let mut paths =
        Vec::from(["replays", "qlogs", "keys.log"].map(|name| folder.path().join(name)));
    let files = paths[..2].iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    paths.extend(Vec::from_iter(files.map(|file| file.unwrap().path())));
    assert!(paths.len() >= 6, "{paths:?}");
    for path in paths {
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn a_full_disk_leaves_no_empty_replay() {
    let folder = tempdir().unwrap();
    let no_room = "trap '' XFSZ; ulimit -f 0";
    let mut test = gloamrun_after(no_room, "nettest --scenario roam --seconds 2 --record .");
    run(test.current_dir(&folder)).assert_fails(1, "cannot write replays");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
