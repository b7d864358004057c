//! Runs the binary as a user would.

use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Output, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

/// A command that runs the binary with these space-separated arguments, and without the settings in
/// the user's environment.
pub fn gloamrun(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gloamrun"));
    let names = std::env::vars_os().map(|(name, _)| name);
    for name in names.filter(|name| name.to_string_lossy().starts_with("GLOAMRUN_")) {
        command.env_remove(name);
    }
    command.env_remove("AGONES_SDK_HTTP_PORT").args(words.split_whitespace()).stdin(Stdio::null());
    command
}

/// The exit status and output of a command that has ended.
#[derive(Debug)]
pub struct Ended {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ended {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

pub fn run(command: &mut Command) -> Ended {
    command.output().unwrap().into()
}

pub fn admin(data_dir: &Path, words: &str) -> Ended {
    run(gloamrun("admin --data-dir").arg(data_dir).args(words.split_whitespace()))
}

/// A `serve` command that listens on a free loopback port, unless `flags` has `--listen`.
pub fn serve(data_dir: &Path, flags: &str) -> Command {
    let mut command = gloamrun(&format!("serve {flags}"));
    command.env("GLOAMRUN_LISTEN", "127.0.0.1:0").arg("--data-dir").arg(data_dir);
    command
}

#[cfg(unix)]
pub fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// The files in a folder and its subfolders, or `path` itself if it is not a folder.
pub fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[track_caller]
pub fn eventually(mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(100);
    while !done() {
        assert!(Instant::now() < deadline, "it never happened");
        thread::sleep(Duration::from_millis(20));
    }
}

impl Ended {
    #[track_caller]
    pub fn assert_fails(&self, status: i32, words: &str) {
        assert!(self.status == Some(status) && self.stderr.contains(words), "{self:#?}");
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, Some(0), "{self:#?}");
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// A running `serve` or `proxy`, which is killed when this is dropped.
pub struct Listener {
    pub child: Child,
    /// The address that the process listens on, as `127.0.0.1:port`.
    pub socket: String,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Listener {
    /// Starts the command, and waits until it prints where it listens.
    pub fn start(command: &mut Command) -> Self {
        Self::start_logging(command, Stdio::null())
    }

    pub fn start_logging(command: &mut Command, log: Stdio) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut listener = Self { child, socket: String::new(), lines };
        listener.socket = listener.line_after("listening on ");
        listener
    }

    pub fn line_after(&mut self, prefix: &str) -> String {
        let line = self.lines.next().expect("the command ended early").unwrap();
        line.strip_prefix(prefix).unwrap_or_else(|| panic!("it printed {line:?}")).to_owned()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub struct Server {
    pub process: Listener,
    /// The server's address, including its certificate's fingerprint.
    pub address: String,
}

impl Server {
    pub fn start(data_dir: &Path, flags: &str) -> Self {
        Self::spawn(&mut serve(data_dir, flags), Stdio::null())
    }

    pub fn spawn(command: &mut Command, log: impl Into<Stdio>) -> Self {
        let mut process = Listener::start_logging(command, log.into());
        Self { address: process.line_after("players join at "), process }
    }
}
