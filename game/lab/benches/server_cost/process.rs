//! A server in a process of its own, and what the kernel has counted for it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use gloam_quic::{Credentials, Dial, ServerAddress, ServerTrust};
use tempfile::TempDir;

use crate::Result;

/// Linux reports CPU time in hundredths of a second.
const CLOCK_TICK: Duration = Duration::from_millis(10);

pub struct ServerProcess {
    pub address: ServerAddress,
    child: Child,
    folder: TempDir,
}

impl ServerProcess {
    /// The real server, with these lines in its config.
    pub fn configured(config: &str) -> Result<Self> {
        Self::start(&["serve", config], tempfile::tempdir()?)
    }

    /// Runs this program with `role` and a folder. Its first line must be its address.
    pub fn start(role: &[&str], folder: TempDir) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        let mut child = command.args(role).arg(folder.path()).stdout(Stdio::piped()).spawn()?;
        let mut line = String::new();
        BufReader::new(child.stdout.take().ok_or("no output")?).read_line(&mut line)?;
        Ok(Self { address: line.parse()?, child, folder })
    }

    pub fn dial(&self) -> Result<Dial> {
        Ok(Dial {
            credentials: Credentials::random(),
            trust: Arc::new(ServerTrust::in_memory(&self.address)),
            addresses: Arc::new(self.address.resolve()?),
            seed: None,
        })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// User and system time, over all threads.
    pub fn cpu_time(&self) -> Result<Duration> {
        let stat = self.read("stat")?;
        let (_, after_name) = stat.rsplit_once(')').ok_or("no name in stat")?;
        let times = after_name.split_whitespace().skip(11).take(2);
        times.map(|ticks| Ok(CLOCK_TICK * ticks.parse()?)).sum()
    }

    pub fn resident_mb(&self) -> Result<f64> {
        let status = self.read("status")?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).ok_or("no VmRSS")?;
        Ok(line.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0 / 1e6)
    }

    fn read(&self, file: &str) -> Result<String> {
        Ok(fs::read_to_string(format!("/proc/{}/{file}", self.child.id()))?)
    }
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
