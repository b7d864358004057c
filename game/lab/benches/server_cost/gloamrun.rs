//! Runs the `serve`, `bots` and `admin` commands of a Gloamrun binary.
//!
//! Only the documented command line is used, so an earlier release is measured in the same way.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use gloam_protocol::Mode;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use crate::process::{Core, Process, Usage};

/// Time for the clocks of the last players to settle. The bots' report leaves out as much.
pub const WARM_UP: Duration = Duration::from_secs(3);
const POLL_PERIOD: Duration = Duration::from_millis(500);
/// If nobody gets a seat for this long, the server will seat no more. A queue waits for 5 s.
const PATIENCE: Duration = Duration::from_secs(8);
/// Bots join at this rate unless a part says otherwise, so that no burst makes the server seem full.
const JOINS_PER_S: usize = 200;

#[derive(Clone)]
pub struct Program {
    binary: PathBuf,
}

/// The bots of one `bots` command.
#[derive(Clone, Copy)]
pub struct Crowd {
    pub count: usize,
    pub mode: Mode,
    pub ramp_seconds: usize,
    pub seed: usize,
}

impl Crowd {
    pub fn new(count: usize, mode: Mode) -> Self {
        Self { count, mode, ramp_seconds: count / JOINS_PER_S, seed: 1 }
    }
}

/// One measurement of a server whose players are all in a round.
pub struct Run {
    pub usage: Usage,
    pub idle_mb: f64,
    /// Who was in a room at the end of the window.
    pub seated: Seated,
    pub report: BotsReport,
}

impl Program {
    pub fn new(binary: PathBuf) -> Self {
        Self { binary }
    }

    /// Starts a server with these lines in its config, and a data folder of its own.
    pub fn serve(&self, config: &str) -> Result<Server> {
        self.serve_in(tempfile::tempdir()?, config)
    }

    pub fn serve_in(&self, folder: TempDir, config: &str) -> Result<Server> {
        let file = folder.path().join("config.toml");
        fs::write(&file, format!("listen = '127.0.0.1:0'\nseed = 1\n{config}"))?;
        let mut command = Command::new(&self.binary);
        command.arg("serve").arg("--config").arg(file).arg("--data-dir").arg(folder.path());
        let mut process = Process::start(&mut command, Core::Server)?;
        let address = loop {
            if let Some(address) = process.read_line()?.strip_prefix("players join at ") {
                break address.to_owned();
            }
        };
        Ok(Server { program: self.clone(), process, address, folder })
    }
}

pub struct Server {
    pub process: Process,
    pub address: String,
    program: Program,
    folder: TempDir,
}

#[derive(Clone, Copy)]
pub struct Seated {
    pub players: usize,
    pub rooms: usize,
}

/// A row of `admin players`.
#[derive(Deserialize)]
struct PlayerRow {
    identity: String,
    room: Option<u64>,
}

impl Server {
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Stops the server, and returns its data folder.
    pub fn stop(mut self) -> Result<TempDir> {
        self.process.interrupt()?;
        self.process.wait_for_log()?;
        Ok(self.folder)
    }

    /// Lets a crowd join, waits until it is playing, and measures one window.
    pub fn measure(&self, crowd: Crowd, window: Duration) -> Result<Run> {
        let idle_mb = self.process.resident_mb()?;
        let bots = self.add_bots(crowd)?;
        self.wait_for_seats(crowd.count)?;
        thread::sleep(WARM_UP);
        let usage = Usage::measure(&self.process, &[&bots.process], window)?;
        let seated = self.seated()?;
        Ok(Run { usage, idle_mb, seated, report: bots.finish()? })
    }

    pub fn add_bots(&self, crowd: Crowd) -> Result<Bots> {
        let mut command = Command::new(&self.program.binary);
        command.args(["bots", &self.address, "--json", "--mode", crowd.mode.key()]);
        command.arg(format!("--count={}", crowd.count));
        command.arg(format!("--ramp-seconds={}", crowd.ramp_seconds));
        command.arg(format!("--seed={}", crowd.seed));
        Ok(Bots { process: Process::start(&mut command, Core::Clients)? })
    }

    /// Waits until that many players have got a seat, or no more get one. Returns how many have.
    pub fn wait_for_seats(&self, players: usize) -> Result<usize> {
        // A bot whose run has already ended still counts. It soon has another seat.
        let mut identities = BTreeSet::new();
        let mut grew_at = Instant::now();
        while identities.len() < players && grew_at.elapsed() < PATIENCE {
            thread::sleep(POLL_PERIOD);
            for player in self.players_in_rooms()? {
                if identities.insert(player.identity) {
                    grew_at = Instant::now();
                }
            }
        }
        ensure!(!identities.is_empty(), "no bot got into a room");
        Ok(identities.len())
    }

    fn seated(&self) -> Result<Seated> {
        let players = self.players_in_rooms()?;
        let rooms: BTreeSet<_> = players.iter().map(|player| player.room).collect();
        Ok(Seated { players: players.len(), rooms: rooms.len() })
    }

    fn players_in_rooms(&self) -> Result<Vec<PlayerRow>> {
        let mut players: Vec<PlayerRow> = self.ask("players")?;
        players.retain(|player| player.room.is_some());
        Ok(players)
    }

    pub fn runs_recorded(&self) -> Result<u64> {
        #[derive(Deserialize)]
        struct Status {
            runs_recorded: Option<u64>,
        }
        self.ask::<Status>("status")?.runs_recorded.context("the database is down")
    }

    fn ask<T: DeserializeOwned>(&self, question: &str) -> Result<T> {
        Ok(serde_json::from_slice(&self.admin(&[question, "--json"])?)?)
    }

    /// Runs an admin command, and returns its stdout.
    pub fn admin(&self, args: &[&str]) -> Result<Vec<u8>> {
        let mut command = Command::new(&self.program.binary);
        command.arg("admin").arg("--data-dir").arg(self.folder()).args(args);
        let output = Core::Clients.run(|| Ok(command.output()?))?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(output.stdout)
    }
}

pub struct Bots {
    pub process: Process,
}

/// The fields of the bots' JSON report that the benchmark uses. Rates are for one client.
#[derive(Deserialize)]
pub struct BotsReport {
    pub connected: u32,
    pub disconnects: u32,
    pub snapshots_per_s: f64,
    pub snapshot_bytes: f64,
    pub down_bytes_per_s: f64,
    pub up_bytes_per_s: f64,
    pub longest_gap_ms: f64,
    pub jumps_per_min: f64,
    pub corrections_per_min: f64,
    /// The lines of stderr that say why bots never connected.
    #[serde(skip)]
    pub refusals: Vec<String>,
}

impl Bots {
    pub fn finish(mut self) -> Result<BotsReport> {
        self.process.interrupt()?;
        let report = serde_json::from_str(&self.process.read_line()?)?;
        let log = self.process.wait_for_log()?;
        let refusals = log.lines().filter(|line| line.contains("never connected"));
        Ok(BotsReport { refusals: refusals.map(str::to_owned).collect(), ..report })
    }
}
