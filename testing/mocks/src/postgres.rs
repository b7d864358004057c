//! A real PostgreSQL server in a temporary folder, reached through a Unix socket in that folder.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub const PASSWORD: &str = "s3cret";
/// The user who owns the cluster if the tests run as root, since PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

pub struct Cluster {
    folder: TempDir,
    server: Option<Child>,
}

impl Cluster {
    /// Creates an empty cluster and starts it.
    #[expect(clippy::new_without_default, reason = "it starts a server, which no default should")]
    pub fn new() -> Self {
        let mut cluster = Self { folder: tempfile::tempdir().unwrap(), server: None };
        let folder = cluster.folder.path();
        fs::write(folder.join("password"), PASSWORD).unwrap();
        if fs::metadata(folder).unwrap().uid() == 0 {
            for path in [folder, &folder.join("password")] {
                chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
            }
        }
        let flags = "-D data -U gloamrun -A password --pwfile password -E UTF8 --no-locale -N";
        let made = cluster.program("initdb").args(flags.split(' ')).output();
        let made = made.expect("these tests need PostgreSQL, which `./x test` installs");
        assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
        cluster.start();
        cluster
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Returns the URL of one database of the cluster. The database `postgres` always exists.
    pub fn url(&self, database: &str) -> String {
        let socket = self.folder().display();
        format!("postgres://gloamrun:{PASSWORD}@localhost:5432/{database}?host={socket}")
    }

    /// Starts the server, and waits until it accepts connections.
    pub fn start(&mut self) {
        let deadline = Instant::now() + Duration::from_secs(120);
        let folder = self.folder.path();
        let is_ready = |mut probe: Command| {
            probe.args(["-q", "-U", "gloamrun", "-h"]).arg(folder).status().unwrap().success()
        };
        let mut postgres = self.program("postgres");
        postgres.args(["-D", "data", "-h", "", "-k"]).arg(folder).stderr(Stdio::null());
        self.server = Some(postgres.spawn().unwrap());
        while !is_ready(self.program("pg_isready")) {
            assert!(Instant::now() < deadline, "PostgreSQL did not start");
            thread::sleep(Duration::from_millis(50));
        }
    }

    /// Ends the server with no checkpoint, so that the next start is a crash recovery.
    pub fn crash(&mut self) {
        if let Some(mut server) = self.server.take() {
            let mut kill = self.program("pg_ctl");
            kill.args(["kill", "QUIT", &server.id().to_string()]).status().unwrap();
            server.wait().unwrap();
        }
    }

    /// Returns a command for one of PostgreSQL's programs, which Debian keeps out of `PATH`.
    fn program(&self, name: &str) -> Command {
        let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let folders = versions.map(|version| version.path().join("bin"));
        let newest: Option<PathBuf> = folders.filter(|bin| bin.join("initdb").exists()).max();
        self.as_owner(&newest.as_deref().unwrap_or(Path::new("")).join(name))
    }

    /// Returns a command that runs in the cluster's folder, as the folder's owner.
    pub fn as_owner(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        let owner = fs::metadata(self.folder.path()).unwrap();
        command.uid(owner.uid()).gid(owner.gid()).current_dir(&self.folder).env_remove("PGPORT");
        command
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.crash();
    }
}
