//! Runs the procedures in the hosts' documentation, with the commands read from its pages. Each
//! runs with players connected, and a procedure that can be repeated runs twice.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use gloam_client::Stage;
use gloam_mocks::postgres::Cluster;
use gloam_rules::taming::RunEnd;
use serde_json::Value;
use tempfile::{TempDir, tempdir};

use super::QUICK;
use crate::harness::{Ended, Server, admin, gloamrun, run, serve, signal};
use crate::test_clients::TestClients;

const PAGE: &str = concat!(
    include_str!("../../docs/hosting.md"),
    include_str!("../../docs/fleet.md"),
    include_str!("../../docs/community.md")
);
const UNIT: &str = include_str!("../../deploy/gloamrun.service");
const BACKUP_UNIT: &str = include_str!("../../deploy/gloamrun-backup.service");

/// The lines of a block of commands under this heading.
fn commands(heading: &str, block: usize) -> Vec<String> {
    let section = PAGE.split_once(&format!("# {heading}\n")).unwrap().1;
    let block = section.split("\n#").next().unwrap().split("```sh\n").nth(block + 1).unwrap();
    block.split("```").next().unwrap().replace("\\\n", "").lines().map(str::to_owned).collect()
}

/// A host's machine, with players who stay connected throughout. This type does the job of systemd.
struct Machine {
    home: TempDir,
    server: Server,
    players: TestClients,
}

impl Machine {
    fn new() -> Self {
        let home = tempdir().unwrap();
        fs::write(home.path().join("gloamrun.toml"), "").unwrap();
        let server = Self::launch(&home, "127.0.0.1:0");
        Self { players: TestClients::log_in(&server, [1, 2], "Wren"), home, server }
    }

    fn launch(home: &TempDir, socket: &str) -> Server {
        let flags = format!("{QUICK} --config gloamrun.toml --listen {socket}");
        Server::spawn(serve(&home.path().join("data"), &flags).current_dir(home), Stdio::null())
    }

    fn data_dir(&self) -> PathBuf {
        self.home.path().join("data")
    }

    fn configure(&self, text: &str) {
        fs::write(self.home.path().join("gloamrun.toml"), text).unwrap();
    }

    fn status(&self) -> Value {
        admin(&self.data_dir(), "status --json").json()
    }

    /// Waits for the server to exit. Players in a round leave it first, so that a drain can end.
    fn wait_for_exit(&mut self) -> Option<i32> {
        let in_round = self.players.clients().filter(|client| *client.stage() == Stage::Round);
        in_round.for_each(|client| client.leave_run());
        let server = &mut self.server.process.child;
        self.players.wait_for_all(|_| server.try_wait().unwrap().is_some());
        server.wait().unwrap().code()
    }

    /// Starts the server, and returns once every player has reconnected.
    fn start(&mut self) {
        let reconnects = self.players.first().reconnects();
        self.server = Self::launch(&self.home, &self.server.process.socket);
        self.players.wait_for_all(|client| client.reconnects() > reconnects);
    }

    fn enter(&mut self, line: &str) -> Option<Ended> {
        let verb = line
            .strip_prefix("sudo systemctl ")
            .and_then(|command| command.strip_suffix(" gloamrun"));
        match verb {
            None => return Some(self.shell(line)),
            Some("reload") => {
                let line = UNIT.lines().find_map(|line| line.strip_prefix("ExecReload="));
                return Some(self.shell(line.unwrap()));
            }
            Some("start") => self.start(),
            Some(verb @ ("stop" | "restart")) => {
                signal(&self.server.process.child, "TERM");
                assert_eq!(self.wait_for_exit(), Some(0));
                if verb == "restart" {
                    self.start();
                }
            }
            Some(other) => panic!("systemctl has no stand-in for {other}"),
        }
        None
    }

    /// Runs the lines, asserts that each succeeds, and returns what they printed.
    fn follow(&mut self, lines: &[String]) -> String {
        let ended = lines.iter().filter_map(|line| self.enter(line));
        ended
            .inspect(|result| assert_eq!(result.status, Some(0), "{result:#?}"))
            .map(|result| result.stdout)
            .collect()
    }

    fn shell(&mut self, line: &str) -> Ended {
        let line = match line.split_once("gloamrun-server ") {
            Some((_, words)) => words.replace("/var/lib/gloamrun", "data"),
            None => line.replacen("admin ", "admin --data-dir data ", 1),
        };
        let binary = gloamrun("");
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("\"$0\" {line}")]).arg(binary.get_program()).env_clear();
        let shell = shell.current_dir(&self.home).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = shell.spawn().unwrap();
        self.players.wait_for_all(|_| child.try_wait().unwrap().is_some());
        child.wait_with_output().unwrap().into()
    }

    fn leave_runs(&mut self) {
        self.players.clients().for_each(|client| client.leave_run());
        self.dismiss_results();
    }

    fn dismiss_results(&mut self) {
        let is_over = |stage: &Stage| matches!(stage, Stage::Results(report) if report.end == RunEnd::Disconnect);
        self.players.wait_for_all(|client| is_over(client.stage()));
        self.players.clients().for_each(|client| client.dismiss_results());
        self.players.wait_for_all(|client| !client.is_waiting());
    }
}

#[test]
fn trying_a_new_server() {
    let mut machine = Machine::new();
    let socket = &machine.server.process.socket;
    let here = |line: &String| line.replace("localhost", socket).replace("seconds 20", "seconds 4");
    let lines = Vec::from_iter(commands("In five minutes", 1).iter().map(here));
    for characters in [6, 10] {
        assert!(machine.follow(&lines).contains(&format!("characters     {characters}")));
    }
}

#[test]
fn looking_after_a_community() {
    let mut machine = Machine::new();
    machine.players = TestClients::log_in(&machine.server, [3], "Robin");
    machine.follow(&["admin character delete 2".to_owned(), "admin backup monday.db".to_owned()]);
    let headings = ["Moderators", "One player, from a backup", "A player who has lost their key"];
    let headings = headings.into_iter().chain(["A request for deletion", "Pruning"]);
    let printed = String::from_iter(headings.map(|heading| machine.follow(&commands(heading, 0))));
    assert!(
        printed.contains("gave character 1") && machine.status()["characters"] == 1,
        "{printed}"
    );
}

#[test]
fn policing_and_backing_up() {
    let mut machine = Machine::new();
    let lines = commands("Running it", 0);
    let (backup, orders) = lines.split_last().unwrap();
    for is_first in [true, false] {
        let [mut kicked, mut banned] = [1, 2]
            .map(|bot| TestClients::log_in(&machine.server, [10 + bot], &format!("Bot {bot}")));
        assert!(machine.follow(orders).contains("Wren"));
        machine.players.wait_for_all(|client| !client.is_cut_off());
        kicked.wait_for_close("Mind your name");
        banned.wait_for_close("banned");
        match machine.shell(backup) {
            ended if is_first => assert_eq!(ended.status, Some(0)),
            ended => ended.assert_fails(1, "already exists"),
        }
    }
}

#[test]
fn changing_the_settings() {
    let mut machine = Machine::new();
    let speed = |client: &gloam_client::Client| client.tuning().unwrap().movement.walk_px_per_s;
    for (old, new, by_signal) in
        [(200, 220, false), (220, 240, false), (240, 260, true), (260, 280, true)]
    {
        machine.players.enter_cave();
        machine.configure(&format!("tuning.movement.walk_px_per_s = {new}"));
        let mut camper = TestClients::log_in(&machine.server, [3], "Ash");
        if by_signal {
            signal(&machine.server.process.child, "HUP");
        } else {
            let printed = machine.follow(&commands("Changing the settings", 0));
            assert_eq!(printed, "reloaded; changed: tuning\n");
        }
        camper.wait_for_all(|client| speed(client) == new);
        machine.players.turn();
        assert!(machine.players.clients().all(|client| speed(client) == old));
        machine.leave_runs();
        assert!(
            machine
                .players
                .clients()
                .all(|client| speed(client) == new && client.reconnects() == 0)
        );
    }
}

#[test]
fn upgrading() {
    let mut machine = Machine::new();
    for runs in [2, 4] {
        machine.players.enter_cave();
        machine.follow(&commands("Stopping and upgrading", 0));
        machine.dismiss_results();
        assert_eq!(machine.status()["runs_recorded"], runs);
    }
}

#[test]
fn every_other_way_to_stop() {
    let mut machine = Machine::new();
    let before = machine.players.first().profile().cloned();
    for way in ["drain", "INT", "QUIT", "KILL"].into_iter().flat_map(|way| [way; 2]) {
        machine.players.enter_cave();
        match way {
            "drain" => assert_eq!(machine.shell("admin drain --seconds 0").status, Some(0)),
            _ => signal(&machine.server.process.child, way),
        }
        let server = &mut machine.server.process.child;
        machine.players.wait_for_all(|_| server.try_wait().unwrap().is_some());
        assert_eq!(server.wait().unwrap().code(), (way != "KILL").then_some(0));
        machine.start();
        assert_eq!(machine.players.first().profile().cloned(), before, "{way}");
        assert_eq!(machine.status()["runs_recorded"], 0);
    }
}

#[test]
fn restoring() {
    let mut machine = Machine::new();
    let lines = commands("Backups", 0);
    machine.shell("admin backup monday.db");
    let monday = machine.players.first().profile().cloned();
    machine.shell("admin restore monday.db").assert_fails(1, "stop it first");
    let kept = [(); 2].map(|()| {
        machine.players.enter_cave();
        let printed = machine.follow(&lines);
        assert_eq!(machine.players.first().profile().cloned(), monday);
        assert_eq!(machine.status()["runs_recorded"], 0);
        printed.split_once("kept what was there as ").unwrap().1.trim().to_owned()
    });

    assert_ne!(kept[0], kept[1]);
    machine.follow(&Vec::from_iter(lines.iter().map(|line| line.replace("monday.db", &kept[0]))));
    assert_eq!(machine.status()["runs_recorded"], 2);
}

/// Runs a line that needs no server, in the machine's folder and as the user of the tests.
fn run_plainly(home: &TempDir, line: &str) {
    let line = line
        .trim_start_matches("sudo ")
        .replace("\"$USER\"", "\"$(id -u)\"")
        .replace("/usr/local/bin/gloamrun-server", env!("CARGO_BIN_EXE_gloamrun"))
        .replace("/var/lib/gloamrun", "data");
    let mut shell = Command::new("sh");
    let ended = run(shell.args(["-c", &line]).env("STATE_DIRECTORY", "nightly").current_dir(home));
    assert_eq!(ended.status, Some(0), "{ended:#?}");
}

fn fingerprint_of(server: &Server) -> String {
    server.address.split_once('#').unwrap().1.to_owned()
}

#[test]
fn losing_the_disk_and_restoring_a_nightly_backup() {
    let mut machine = Machine::new();
    let known = fingerprint_of(&machine.server);
    let nightly = machine.home.path().join("nightly");
    fs::create_dir(&nightly).unwrap();
    for line in BACKUP_UNIT.lines().filter_map(|line| line.strip_prefix("ExecStart=")) {
        run_plainly(&machine.home, &line.replace("$$", "$").replace("%%", "%"));
    }
    let backup = fs::read_dir(&nightly).unwrap().next().unwrap().unwrap().path();
    fs::rename(backup, machine.home.path().join("monday.db")).unwrap();

    for installs_afresh in [false, true] {
        machine.enter("sudo systemctl stop gloamrun");
        fs::remove_dir_all(machine.data_dir()).unwrap();
        run_plainly(
            &machine.home,
            &commands("Backups", 1)[0].replace("-o gloamrun -g gloamrun", ""),
        );
        if installs_afresh {
            assert_ne!(fingerprint_of(&Machine::launch(&machine.home, "127.0.0.1:0")), known);
        }
        machine.follow(&commands("Backups", 0)[1..]);
        assert_eq!(fingerprint_of(&machine.server), known);
        assert_eq!(machine.status()["characters"], 2);
        let database = fs::read(machine.data_dir().join("gloamrun.db")).unwrap();
        assert!(!String::from_utf8_lossy(&database).contains("PRIVATE KEY"));
    }

    fs::create_dir(machine.home.path().join("other")).unwrap();
    let restored =
        run(gloamrun("admin --data-dir other restore monday.db --key-only")
            .current_dir(&machine.home));
    assert!(!machine.home.path().join("other/gloamrun.db").exists(), "{restored:#?}");
    assert_eq!(fingerprint_of(&Server::start(&machine.home.path().join("other"), "")), known);
}

#[test]
fn giving_a_fleet_the_key_that_players_know() {
    let machine = Machine::new();
    commands("The key", 0).iter().for_each(|line| run_plainly(&machine.home, line));
    for folder in ["a", "b"] {
        let sibling = Server::start(&machine.home.path().join(folder), "");
        assert_eq!(fingerprint_of(&sibling), fingerprint_of(&machine.server));
    }
}

#[test]
fn rescuing_a_database_that_was_removed_and_one_that_was_replaced() {
    let mut machine = Machine::new();
    let [path, older] = ["data/gloamrun.db", "older.db"].map(|name| machine.home.path().join(name));
    machine.shell("admin backup older.db");
    for (runs, is_removed) in [(2, true), (4, false)] {
        machine.players.enter_cave();
        machine.leave_runs();
        machine.players.enter_cave();
        if is_removed {
            fs::remove_file(&path).unwrap()
        } else {
            fs::rename(&older, &path).unwrap()
        }
        machine.players.clients().for_each(|client| client.leave_run());
        machine.players.wait_for_all(|client| *client.stage() == Stage::Saving);
        let complaint = machine.shell("admin status").stdout;
        let rescued =
            complaint.split_once("confirmed is in ").unwrap().1.split_once(". ").unwrap().0;
        assert_eq!(machine.shell(&format!("admin backup {runs}.db")).status, Some(0));
        assert!(machine.players.clients().all(|client| *client.stage() == Stage::Saving));

        signal(&machine.server.process.child, "TERM");
        assert_eq!(machine.wait_for_exit(), Some(1));
        for file in [&format!("{runs}.db"), rescued] {
            let restored = machine.shell(&format!("admin restore {file}"));
            assert!(restored.stdout.contains(&format!(" {runs} runs")), "{restored:#?}");
        }
        machine.start();
        assert_eq!(machine.status()["runs_recorded"], runs);
    }
}

#[test]
fn moving_to_postgres_and_restoring_there() {
    let mut machine = Machine::new();
    let cluster = Cluster::new();
    let url = cluster.url("postgres");
    let lines = commands("The database", 1);
    let copy = lines.last().unwrap().replace("/etc/gloamrun/", "");
    machine.shell("admin backup monday.db");
    machine.configure(&format!("database = '{url}'"));
    for runs in [2, 4] {
        machine.players.enter_cave();
        machine.enter("sudo systemctl stop gloamrun");
        match machine.shell(&copy) {
            ended if runs == 2 => assert!(ended.stdout.contains("copied 2 characters")),
            ended => ended.assert_fails(1, "already holds characters"),
        }
        machine.start();
        machine.dismiss_results();
        assert_eq!(machine.status()["runs_recorded"], runs);
    }

    let lines = commands("Backups", 0);
    let lines =
        Vec::from_iter(lines.iter().map(|line| line.replace(".db", ".db --config gloamrun.toml")));
    for _ in 0..2 {
        machine.players.enter_cave();
        machine.follow(&lines);
        assert_eq!(machine.status()["runs_recorded"], 0);
    }
    machine.enter("sudo systemctl stop gloamrun");
    run(gloamrun("admin --data-dir data restore monday.db").current_dir(&machine.home))
        .assert_fails(1, "--config");
    run(&mut serve(&machine.data_dir(), "")).assert_fails(1, "--database sqlite:");
}
