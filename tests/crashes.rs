//! Breaks real servers and databases while real clients change their characters.

mod audited_server;
mod ledger;
mod write_ahead_log;

use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use gloam_client::Stage;
use gloam_mocks::postgres::Cluster;
use gloam_rules::seeded;
use rand::RngExt;
use tempfile::tempdir;

use self::audited_server::{AuditedServer, QUICK, create_characters, runs};
use self::ledger::Ledger;
use self::write_ahead_log::WriteAheadLog;
use crate::harness::{Server, admin, eventually, gloamrun, run, serve};
use crate::test_clients::TestClients;

const KILLS: u32 = 100;
const TORN_COMMITS: u32 = 20;

fn runs_recorded(data_dir: &Path) -> u64 {
    gloam_host::admin::status(data_dir).unwrap().runs_recorded.unwrap()
}

/// Starts a server on the folder's own database, and checks it against the ledgers.
fn audit(data_dir: &Path, ledgers: Vec<Ledger>, seed: u32) -> AuditedServer {
    let audited =
        AuditedServer::log_in(Server::start(data_dir, &format!("{QUICK} --seed {seed}")), ledgers);
    assert_eq!(runs_recorded(data_dir), runs(&audited.ledgers));
    audited
}

fn limit_file_size(server: &Server, bytes: &str) {
    let pid = server.process.child.id().to_string();
    let limits = ["--pid", &pid, "--core=0:", &format!("--fsize={bytes}:")];
    assert!(Command::new("prlimit").args(limits).status().unwrap().success());
}

/// Every other kill is timed for the middle of a commit. How many land there depends on how slowly
/// the disk flushes.
#[test]
fn killing_the_server_loses_nothing_confirmed_and_duplicates_nothing() {
    // The folder is on the build's disk, since the system's temporary folder may never flush.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut ledgers = create_characters(folder.path(), 2);
    let mut in_mid_commit = 0;
    for kill in 0..KILLS {
        let rng = &mut seeded(kill.into());
        let mut audited = audit(folder.path(), ledgers, kill);
        audited.play(rng.random_range(0..3), rng);

        let log = WriteAheadLog::watch(folder.path());
        audited.send_requests(rng);
        if kill % 2 == 0 {
            let deadline = Instant::now() + Duration::from_millis(50);
            while !log.is_in_mid_commit() && Instant::now() < deadline {
                thread::yield_now();
            }
        } else {
            thread::sleep(Duration::from_micros(rng.random_range(0..10_000)));
        }
        ledgers = audited.kill();
        in_mid_commit += u32::from(log.is_in_mid_commit());
    }

    let runs = runs(&audit(folder.path(), ledgers, 0).ledgers);
    println!("{KILLS} kills, {in_mid_commit} in mid-commit; {runs} runs recorded");
    assert!(runs > 0);
}

/// The kernel ends a process that writes past its limit as abruptly as `kill -9`, at a chosen byte.
#[cfg(target_os = "linux")]
#[test]
fn dying_in_mid_commit_loses_nothing_confirmed_and_duplicates_nothing() {
    const SIGXFSZ: i32 = 25;
    let folder = tempdir().unwrap();
    let mut ledgers = create_characters(folder.path(), 2);
    for death in 0..TORN_COMMITS {
        let rng = &mut seeded(death.into());
        let mut audited = audit(folder.path(), ledgers, death);
        audited.play(3, rng);
        // A round opens before its start is saved. This query returns only after that save.
        runs_recorded(folder.path());

        let end = WriteAheadLog::watch(folder.path()).end();
        let last_byte = end.offset_bytes + rng.random_range(1..4 * end.frame_bytes);
        limit_file_size(&audited.server, &last_byte.to_string());
        eventually(|| {
            audited.send_requests(rng);
            audited.server.process.child.try_wait().unwrap().is_some()
        });
        assert_eq!(audited.server.process.child.wait().unwrap().signal(), Some(SIGXFSZ));
        let log = WriteAheadLog::watch(folder.path());
        assert!(log.end().offset_bytes <= last_byte && last_byte <= log.length_bytes());
        ledgers = audited.kill();
    }
    assert!(runs(&audit(folder.path(), ledgers, 0).ledgers) > 0);
}

#[test]
fn two_servers_on_one_postgres_outlive_the_death_of_one_and_then_of_the_database() {
    let mut cluster = Cluster::new();
    let folders = [(); 2].map(|()| tempdir().unwrap());
    let url = cluster.url("postgres");
    let rng = &mut seeded(1);
    let start = |server: usize| {
        let mut command = serve(folders[server].path(), &format!("{QUICK} --seed 1"));
        Server::spawn(command.env("GLOAMRUN_DATABASE", &url), Stdio::null())
    };
    let mut ledgers = create_characters(folders[0].path(), 8);
    let mut copy = gloamrun(&format!("copy-database --from sqlite:gloamrun.db --to {url}"));
    assert!(run(copy.current_dir(&folders[0])).stdout.contains("copied 8 characters"));

    for _ in 0..2 {
        // The players change servers each time.
        let one = start(0);
        let two = start(1);
        let mut second = AuditedServer::log_in(two, ledgers.split_off(4));
        let mut first = AuditedServer::log_in(one, ledgers);
        for _ in 0..4 {
            second.send_requests(rng);
            first.play(1, rng);
        }
        first.send_requests(rng);
        second.send_requests(rng);
        thread::sleep(Duration::from_millis(rng.random_range(0..20)));
        let survivors = first.kill();
        second.play(2, rng);
        first = AuditedServer::log_in(start(0), survivors);
        first.play(2, rng);

        let mut onlooker = TestClients::log_in(&second.server, [100], "Ash");
        first.send_requests(rng);
        second.send_requests(rng);
        thread::sleep(Duration::from_millis(rng.random_range(0..20)));
        cluster.crash();
        assert_plays_on(&mut onlooker);
        first.play_into_outage(rng);
        second.play_into_outage(rng);
        cluster.start();
        first.play(3, rng);
        second.play(3, rng);
        ledgers = [second, first].into_iter().flat_map(AuditedServer::kill).collect();
    }

    let _releases_its_last_lease = start(1);
    let audited = AuditedServer::log_in(start(0), ledgers);
    assert!(runs(&audited.ledgers) > 0);
    assert_eq!(runs_recorded(folders[0].path()), runs(&audited.ledgers));
}

#[test]
fn a_character_in_a_run_on_one_server_is_refused_by_another() {
    let cluster = Cluster::new();
    let folders = [(); 2].map(|()| tempdir().unwrap());
    let flags = format!("{QUICK} --database {}", cluster.url("postgres"));
    let [one, two] = folders.each_ref().map(|folder| Server::start(folder.path(), &flags));
    let [mut here, mut there] = [&one, &two].map(|server| TestClients::log_in(server, [1], "Wren"));
    here.enter_cave();
    // The store answers in order, so the run's beginning is saved by then.
    runs_recorded(folders[0].path());

    there.first().queue(gloam_protocol::Mode::Extraction);
    there.wait_for_announcement("in a run on another server");
    let refusal = TestClients::log_in(&two, [1], "Wren").first().take_refusal();
    assert!(refusal.as_ref().unwrap().contains("in a run on another server"), "{refusal:?}");
}

/// Starts a round, and asserts that the server ticks it.
fn assert_plays_on(test_clients: &mut TestClients) {
    test_clients.enter_cave();
    let began = test_clients.first().newest_view().unwrap().0;
    test_clients.wait_for_all(|client| client.newest_view().unwrap().0 != began);
    assert_eq!(*test_clients.first().stage(), Stage::Round);
}

/// A file size limit of 0 makes every write of the server fail, as a full disk does.
#[cfg(target_os = "linux")]
#[test]
fn with_a_full_disk_play_goes_on_and_results_wait() {
    let folder = tempdir().unwrap();
    let rng = &mut seeded(2);
    let ledgers = create_characters(folder.path(), 4);
    let plain = serve(folder.path(), QUICK);
    let mut command = Command::new("env");
    command.arg("--ignore-signal=XFSZ").arg(plain.get_program()).args(plain.get_args());
    let server = Server::spawn(command.arg("--listen=127.0.0.1:0"), Stdio::null());
    let mut onlookers = [100, 101].map(|player| TestClients::log_in(&server, [player], "Ash"));
    let mut audited = AuditedServer::log_in(server, ledgers);
    audited.play(3, rng);

    for onlooker in &mut onlookers {
        limit_file_size(&audited.server, "0");
        assert_plays_on(onlooker);
        audited.play_into_outage(rng);
        admin(folder.path(), &format!("backup {}/b.db", folder.path().display()))
            .assert_fails(1, "backup");
        limit_file_size(&audited.server, "unlimited");
        audited.settle();
    }
    audit(folder.path(), audited.kill(), 0);
}

#[test]
fn a_backup_taken_under_load_restores() {
    let folder = tempdir().unwrap();
    let restored = tempdir().unwrap();
    let rng = &mut seeded(3);
    let mut audited = audit(folder.path(), create_characters(folder.path(), 6), 0);
    audited.play(4, rng);
    let words = format!("backup {}/gloamrun.db", restored.path().display());
    // Every state that each player was in while the backup ran.
    let mut states = Vec::new();
    thread::scope(|scope| {
        let mut note = |audited: &AuditedServer| {
            states.extend(
                audited.ledgers.iter().map(|ledger| (ledger.player, ledger.confirmed().clone())),
            );
        };
        note(&audited);
        let backup = scope.spawn(|| admin(folder.path(), &words));
        while !backup.is_finished() {
            audited.play(1, rng);
            note(&audited);
        }
        assert_eq!(backup.join().unwrap().status, Some(0));
    });
    admin(folder.path(), &words).assert_fails(1, "already exists");
    assert_eq!(std::fs::read_dir(folder.path().join("admin")).unwrap().count(), 1);

    let server = Server::start(restored.path(), QUICK);
    for (player, client) in (0..).zip(TestClients::log_in(&server, 0..6, "Wren").clients()) {
        assert!(states.contains(&(player, client.profile().unwrap().clone())));
    }
}
