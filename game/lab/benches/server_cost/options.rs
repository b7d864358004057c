//! The benchmark's command line.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::Result;
use clap::{Parser, ValueEnum, value_parser};
use gloam_protocol::Mode;

use crate::builds;
use crate::gloamrun::Program;

const PARTS_HELP: &str = "Parts:
  N         N players in each mode, on every contestant
  most      the same, with as many as the server admits and the other core can drive
  filled    100 people in rooms that bots fill, on this release and the earlier one
  record    112 players, with and without --record
  joins     1,000 join at once, while 16 play
  maps      ten of the largest maps are made, while 16 play
  capacity  more people come than the server admits, while 16 play
  backup    a backup of a large database
  rounds    memory over 120 rounds
  abuse     two minutes of junk packets and clients that break every rule
  bytes     the size of snapshots, against bevy_replicon";

/// Measures the server on one core, with its clients on another
#[derive(Parser)]
#[command(after_help = PARTS_HELP)]
pub struct Options {
    /// What to measure
    #[arg(default_values = ["32", "640", "most", "filled", "record", "joins"])]
    pub parts: Vec<Part>,
    /// How often to run each contestant. The last six parts of the list below run once
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u32).range(1..))]
    pub runs: u32,
    /// For how long CPU time is counted in each run
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u64).range(1..))]
    seconds: u64,
    /// The modes to play
    #[arg(long, value_delimiter = ',', default_values_t = Mode::ALL)]
    pub modes: Vec<Mode>,
    /// What to compare Gloamrun with
    #[arg(long, value_delimiter = ',', num_args = 0..=1, default_value = "earlier,udp,quinn,replicon")]
    against: Vec<Rival>,
    /// The binary of an earlier release. Without it, no earlier release is measured
    #[arg(long, value_name = "FILE")]
    earlier: Option<PathBuf>,
    /// The binary to measure [default: a headless release build of this source]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// The folder of the peers' binaries [default: a release build of game/lab/peers]
    #[arg(long, value_name = "DIR")]
    peers: Option<PathBuf>,
    /// `cargo bench` passes this flag.
    #[arg(long, hide = true)]
    bench: bool,
}

impl Options {
    pub fn window(&self) -> Duration {
        Duration::from_secs(self.seconds)
    }

    /// The release that is measured.
    pub fn program(&self) -> Result<Program> {
        self.binary.clone().map_or_else(builds::gloamrun, Ok).map(Program::new)
    }

    /// The earlier release, if one was given and is to be measured.
    pub fn earlier_program(&self) -> Option<Program> {
        self.earlier.clone().filter(|_| self.against.contains(&Rival::Earlier)).map(Program::new)
    }

    /// The chosen rivals that are built on other libraries.
    pub fn peer_rivals(&self) -> impl Iterator<Item = Rival> {
        self.against.iter().copied().filter(|&rival| rival != Rival::Earlier)
    }

    pub fn peers_folder(&self) -> Result<PathBuf> {
        self.peers.clone().map_or_else(builds::peers, Ok)
    }
}

/// A server that Gloamrun is compared with.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Rival {
    Earlier,
    Udp,
    Quinn,
    Replicon,
}

/// Prints the name that `--against` takes, which is also that of a peer's binary.
impl fmt::Display for Rival {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

#[derive(Clone, Copy)]
pub enum Part {
    Players(usize),
    Most,
    Filled,
    Record,
    Joins,
    Maps,
    Capacity,
    Backup,
    Rounds,
    Abuse,
    Bytes,
}

impl FromStr for Part {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        Ok(match typed {
            "most" => Self::Most,
            "filled" => Self::Filled,
            "record" => Self::Record,
            "joins" => Self::Joins,
            "maps" => Self::Maps,
            "capacity" => Self::Capacity,
            "backup" => Self::Backup,
            "rounds" => Self::Rounds,
            "abuse" => Self::Abuse,
            "bytes" => Self::Bytes,
            _ => match typed.parse() {
                Ok(count @ 1..) => Self::Players(count),
                _ => return Err("it is neither a number of players nor a part; see --help".into()),
            },
        })
    }
}
