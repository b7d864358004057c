//! A child process that is pinned to one core, and what the kernel has counted for it.

use std::fs;
use std::io::{BufRead, BufReader, Read, Seek};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, Signal, kill_process};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

#[derive(Clone, Copy)]
pub enum Core {
    Server,
    Clients,
}

impl Core {
    /// Runs `work` on this core alone. Threads and processes that it starts stay there.
    pub fn run<T>(self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let before = sched_getaffinity(None)?;
        let mut cores = CpuSet::new();
        cores.set(self as usize);
        sched_setaffinity(None, &cores).context("the benchmark needs two cores")?;
        let result = work();
        sched_setaffinity(None, &before)?;
        result
    }
}

/// The process is killed when this is dropped.
pub struct Process {
    child: Child,
    stdout: BufReader<ChildStdout>,
    stderr: fs::File,
}

impl Process {
    pub fn start(command: &mut Command, core: Core) -> Result<Self> {
        let stderr = tempfile::tempfile()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr.try_clone()?);
        let mut child =
            core.run(|| command.spawn().with_context(|| format!("cannot run {command:?}")))?;
        let stdout = BufReader::new(child.stdout.take().context("no stdout")?);
        Ok(Self { child, stdout, stderr })
    }

    /// Waits for the next line of stdout. If the process ends instead, the error has its stderr.
    pub fn read_line(&mut self) -> Result<String> {
        let mut line = String::new();
        if self.stdout.read_line(&mut line)? == 0 {
            bail!("a process ended early:\n{}", self.wait_for_log()?);
        }
        Ok(line.trim_end().to_owned())
    }

    /// Waits for the process to end, and returns all that it wrote to stderr.
    pub fn wait_for_log(&mut self) -> Result<String> {
        self.child.wait()?;
        let mut log = String::new();
        self.stderr.rewind()?;
        self.stderr.read_to_string(&mut log)?;
        Ok(log)
    }

    pub fn close_stdin(&mut self) {
        self.child.stdin = None;
    }

    /// Does what Ctrl-C would.
    pub fn interrupt(&self) -> Result<()> {
        Ok(kill_process(Pid::from_child(&self.child), Signal::INT)?)
    }

    /// The time for which the scheduler has run the process's living threads, in the kernel or not.
    pub fn cpu_time(&self) -> Result<Duration> {
        let mut total = Duration::ZERO;
        for thread in fs::read_dir(format!("/proc/{}/task", self.child.id()))? {
            // The read fails if the thread has ended since it was listed.
            if let Ok(counts) = fs::read_to_string(thread?.path().join("schedstat")) {
                let nanoseconds = counts.split(' ').next().unwrap_or_default();
                total += Duration::from_nanos(nanoseconds.parse()?);
            }
        }
        Ok(total)
    }

    pub fn resident_mb(&self) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
        let kibibytes = line.context("the process has ended")?.trim_end_matches("kB").trim();
        Ok(kibibytes.parse::<f64>()? * 1024.0 / 1e6)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// What a server and its clients used during a window of time.
pub struct Usage {
    pub server_cpu_pct: f64,
    pub clients_cpu_pct: f64,
    /// The server's whole resident memory at the end.
    pub resident_mb: f64,
}

impl Usage {
    /// Sleeps for the length of the window.
    pub fn measure(server: &Process, clients: &[&Process], window: Duration) -> Result<Self> {
        let clients_cpu_time =
            || clients.iter().map(|process| process.cpu_time()).sum::<Result<Duration>>();
        let clients_before = clients_cpu_time()?;
        let server_before = server.cpu_time()?;
        let start = Instant::now();
        thread::sleep(window);
        let server_time = server.cpu_time()?.saturating_sub(server_before);
        let elapsed = start.elapsed();
        let clients_time = clients_cpu_time()?.saturating_sub(clients_before);
        Ok(Self {
            server_cpu_pct: 100.0 * server_time.div_duration_f64(elapsed),
            clients_cpu_pct: 100.0 * clients_time.div_duration_f64(elapsed),
            resident_mb: server.resident_mb()?,
        })
    }
}
