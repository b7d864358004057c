//! Runs the binary as a user would.

use std::io::{BufRead, BufReader, Lines};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Output, Stdio};

use serde_json::Value;

/// The binary with these space-separated words, and none of the user's own settings.
pub fn gloamrun(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gloamrun"));
    let names = std::env::vars_os().map(|(name, _)| name);
    for name in names.filter(|name| name.to_string_lossy().starts_with("GLOAMRUN_")) {
        command.env_remove(name);
    }
    command.args(words.split_whitespace()).stdin(Stdio::null());
    command
}

/// A command that has ended.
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
    /// `127.0.0.1:port`.
    pub socket: String,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Listener {
    /// Waits until the command says where it listens.
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut listener = Self { child, socket: String::new(), lines };
        listener.socket = listener.line_after("listening on ");
        listener
    }

    fn line_after(&mut self, prefix: &str) -> String {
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
    /// With its fingerprint.
    pub address: String,
}

impl Server {
    /// Listens on a free loopback port, unless `flags` has `--listen`.
    pub fn start(data_dir: &Path, flags: &str) -> Self {
        let mut command = gloamrun(&format!("serve {flags}"));
        command.env("GLOAMRUN_LISTEN", "127.0.0.1:0").arg("--data-dir").arg(data_dir);
        let mut process = Listener::start(&mut command);
        Self { address: process.line_after("players join at "), process }
    }
}
