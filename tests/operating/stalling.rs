//! Tests of a log that nobody reads, a database that another program has locked, and an interrupted
//! restore.

use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};

use gloam_client::Stage;
use gloam_host::admin::{self as channel, Order};
use tempfile::tempdir;

use super::QUICK;
use super::watching::{figure, get, metrics_socket};
use crate::harness::{Server, admin, eventually, gloamrun, run, serve, signal};
use crate::test_clients::TestClients;

/// Both ends of a stream whose buffer is full, so that writes block until it is read.
fn full_pipe() -> (UnixStream, OwnedFd) {
    let (reader, mut writer) = UnixStream::pair().unwrap();
    writer.set_nonblocking(true).unwrap();
    while writer.write(&[b'\n'; 4096]).is_ok() {}
    writer.set_nonblocking(false).unwrap();
    (reader, writer.into())
}

#[test]
fn play_goes_on_while_the_log_is_not_read_and_dropped_lines_are_counted() {
    let folder = tempdir().unwrap();
    let (reader, writer) = full_pipe();
    let flags = format!("{QUICK} --metrics 127.0.0.1:0");
    let mut server = Server::spawn(&mut serve(folder.path(), &flags), writer);
    let metrics = metrics_socket(&mut server);
    let mut test_clients = TestClients::log_in(&server, [1], "Wren");
    let dropped = || figure(&get(&metrics, "/metrics"), "dropped_log_lines_total");
    test_clients.wait_for_all(|_| {
        // Each order logs a line.
        for _ in 0..50 {
            let order = Order::Say { text: "Hello".parse().unwrap(), in_fleet: false };
            channel::order(folder.path(), order, |_| ()).unwrap();
        }
        dropped() > 0.0
    });
    test_clients.enter_cave();

    let mut lines = BufReader::new(reader).lines().map_while(io::Result::ok);
    let notice = lines.find(|line| line.contains("dropped lines of the log")).unwrap();
    let reported: f64 = notice.split_once("lines=").unwrap().1.parse().unwrap();
    eventually(|| dropped() == reported);
}

#[test]
fn a_server_whose_output_is_never_read_starts_and_stops() {
    let folder = tempdir().unwrap();
    let (_reader, writer) = full_pipe();
    let mut command = serve(folder.path(), QUICK);
    command.stdout(writer.try_clone().unwrap()).stderr(writer);
    let mut server = command.spawn().unwrap();
    eventually(|| admin(folder.path(), "players").status == Some(0));
    assert_eq!(command.status().unwrap().code(), Some(1), "a second server is refused");
    signal(&server, "TERM");
    assert!(server.wait().unwrap().success());
}

#[test]
fn under_a_write_lock_admin_answers_truly_and_saves_wait() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), QUICK);
    let dir = folder.path();
    let mut crowd = TestClients::log_in(&server, 0..16, "Wren");
    let mut ash = TestClients::log_in(&server, [99], "Ash");
    assert_eq!(admin(dir, "ban 192.0.2.1").status, Some(0));
    crowd.enter_cave();
    admin(dir, "status").assert_fails(0, "");

    let mut shell = Command::new("sqlite3");
    shell.arg(dir.join("gloamrun.db")).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut holder = shell.spawn().expect("this test needs sqlite3, which `./x test` installs");
    writeln!(holder.stdin.as_ref().unwrap(), ".timeout 60000\nBEGIN IMMEDIATE; SELECT 1;").unwrap();
    BufReader::new(holder.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    crowd.clients().for_each(|client| client.leave_run());
    crowd.wait_for_all(|client| *client.stage() == Stage::Saving);

    // If each waiting save used its own two-second timeout, these commands would never reach the
    // store.
    for order in ["ban Ash", "unban 192.0.2.1"] {
        admin(dir, order).assert_fails(1, "locked the database, and nothing was changed");
        [&mut crowd, &mut ash].into_iter().for_each(TestClients::turn);
    }
    assert_eq!(admin(dir, "status --json").json()["runs_recorded"], 0);
    assert_eq!(admin(dir, &format!("backup {}/b.db", dir.display())).status, Some(0));

    holder.wait().unwrap();
    crowd.wait_for_all(|client| matches!(client.stage(), Stage::Results(_)));
    assert_eq!(admin(dir, "bans").stdout.trim(), "192.0.2.1  \"\"");
    ash.enter_cave();
}

/// The kernel ends a process that writes past its limit as abruptly as `kill -9`.
#[cfg(target_os = "linux")]
#[test]
fn a_restore_that_dies_at_any_byte_leaves_a_whole_database() {
    let folder = tempdir().unwrap();
    let dir = folder.path();
    let backup = folder.path().join("monday.db");
    let mut server = Server::start(dir, QUICK);
    TestClients::log_in(&server, 0..2, "Wren");
    admin(dir, &format!("backup {}", backup.display()));
    // These characters make the database longer than the backup, so that some deaths come while the
    // safety copy is written.
    TestClients::log_in(&server, 2..60, "Wren");

    let mut characters = 60;
    let mut deaths = 0;
    while characters == 60 {
        drop(server);
        let limits = ["--core=0".to_owned(), format!("--fsize={}", 1 + deaths * 12_000)];
        let mut restore = Command::new("prlimit");
        restore.args(limits).arg(gloamrun("").get_program()).args(["admin", "--data-dir"]);
        let ended = run(restore.arg(dir).arg("restore").arg(&backup));
        server = Server::start(dir, QUICK);
        characters = channel::status(dir).unwrap().characters.unwrap();
        assert_eq!(characters, if ended.status == Some(0) { 2 } else { 60 }, "{ended:#?}");
        deaths += 1;
    }
    assert!(deaths > 5, "{deaths}");
}
