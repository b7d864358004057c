//! Runs the servers in `game/lab/peers`, whose `lib.rs` describes their command line.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use gloam_protocol::Mode;
use gloam_rules::TICK_HZ;
use serde::Deserialize;
use tempfile::NamedTempFile;

use crate::gloamrun::BotsReport;
use crate::options::{Options, Rival};
use crate::process::{Core, Process, Usage};
use crate::views;

/// What QUIC adds to a datagram of a quinn client, apart from acknowledgements: a header with an
/// 8-byte connection id, the frame's type and length, and the cipher's tag.
const QUIC_OVERHEAD_BYTES: f64 = 28.0;

pub struct Peer {
    pub rival: Rival,
    binary: PathBuf,
    /// Only replicon sends recorded views.
    views: Option<NamedTempFile>,
}

pub struct PeerRun {
    pub usage: Usage,
    pub traffic: Traffic,
}

/// The UDP packets that one client really received and sent, and their payload.
#[derive(Deserialize)]
pub struct Traffic {
    pub down_packets_per_s: f64,
    pub down_bytes_per_s: f64,
    pub up_packets_per_s: f64,
    pub up_bytes_per_s: f64,
}

impl Peer {
    pub fn new(rival: Rival, folder: &Path, mode: Mode) -> Result<Self> {
        let views = if rival == Rival::Replicon { Some(views::of_bots(mode)?) } else { None };
        Ok(Self { rival, binary: folder.join(rival.to_string()), views })
    }

    /// Measures one window, with packets of the sizes that Gloamrun's bots reported.
    pub fn measure(&self, clients: usize, ours: &BotsReport, window: Duration) -> Result<PeerRun> {
        let packet_bytes = |bytes_per_s: f64| bytes_per_s / f64::from(TICK_HZ);
        let mut down_bytes = packet_bytes(ours.down_bytes_per_s);
        let mut up_bytes = packet_bytes(ours.up_bytes_per_s);
        if self.rival == Rival::Quinn {
            down_bytes = ours.snapshot_bytes;
            up_bytes = (up_bytes - QUIC_OVERHEAD_BYTES).max(1.0);
        }

        let mut command = Command::new(&self.binary);
        command.args(["serve", &clients.to_string()]);
        match &self.views {
            Some(file) => command.arg(file.path()),
            None => command.arg(format!("{down_bytes:.0}")),
        };
        let mut server = Process::start(&mut command, Core::Server)?;
        let address = server.read_line()?;

        let mut command = Command::new(&self.binary);
        command.args(["clients", &clients.to_string(), &address, &format!("{up_bytes:.0}")]);
        let mut load = Process::start(&mut command, Core::Clients)?;
        ensure!(load.read_line()? == "ready", "the clients of {} are not ready", self.rival);
        let usage = Usage::measure(&server, &[&load], window)?;
        load.close_stdin();
        Ok(PeerRun { usage, traffic: serde_json::from_str(&load.read_line()?)? })
    }
}

pub fn compare_bytes(options: &Options) -> Result<()> {
    let binary = options.peers_folder()?.join(Rival::Replicon.to_string());
    let views = views::of_crowd()?;
    println!("Bytes a tick in the scenario `crowd`, at rtt=100ms");
    let status = Command::new(binary).arg("bytes").arg(views.path()).status()?;
    ensure!(status.success(), "the replicon peer failed");
    Ok(())
}
