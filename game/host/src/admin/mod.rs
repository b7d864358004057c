//! `gloamrun admin`: questions to a running server, over a socket that only its user can open.
//!
//! A connection carries one command and one reply, each a line of JSON.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod socket;
#[cfg(all(test, unix))]
mod tests;

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fmt, time::Duration};

use gloam_server::storage::{Answer, Query, StoreError};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::store::{Inquirer, Store};

const MAX_LINE_BYTES: u64 = 4096;
/// How long the server waits for a command, and then for the database.
const SERVER_PATIENCE: Duration = Duration::from_secs(5);
const CALLER_PATIENCE: Duration = Duration::from_secs(15);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Command {
    Status,
}

/// Scripts read these fields from `admin status --json`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    pub players: usize,
    pub rooms: usize,
    pub characters: u64,
    pub monsters: u64,
    pub runs_recorded: u64,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "players        {}", self.players)?;
        writeln!(f, "rooms          {}", self.rooms)?;
        writeln!(f, "characters     {}", self.characters)?;
        writeln!(f, "monsters       {}", self.monsters)?;
        write!(f, "runs recorded  {}", self.runs_recorded)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum AdminError {
    #[error("no server is running in {0}; start `gloamrun serve`, or give its --data-dir")]
    NoServer(PathBuf),
    #[error("the server in {0} belongs to another user; run this command as that user")]
    NotYours(PathBuf),
    #[error("cannot talk to the server in {0}: {1}")]
    Channel(PathBuf, io::Error),
    #[error("the server could not answer: {0}")]
    Refused(String),
}

/// Asks the server that runs in `data_dir`.
pub fn status(data_dir: &Path) -> Result<Status, AdminError> {
    let exchange = || {
        let mut stream = socket::connect(data_dir, CALLER_PATIENCE)?;
        send(&mut stream, &Command::Status)?;
        receive::<Result<Status, String>>(stream)
    };
    let folder = data_dir.to_owned();
    let reply = exchange().map_err(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::ConnectionRefused => AdminError::NoServer(folder),
        ErrorKind::PermissionDenied => AdminError::NotYours(folder),
        _ => AdminError::Channel(folder, error),
    });
    reply?.map_err(AdminError::Refused)
}

/// What the server's loop last said of itself.
#[derive(Default)]
struct Gauges {
    players: AtomicUsize,
    rooms: AtomicUsize,
}

/// Answers commands on a thread of its own, until it is dropped.
pub struct Admin {
    gauges: Arc<Gauges>,
    _listener: socket::Listener,
}

impl Admin {
    /// `store` holds the lock on `data_dir`, so any socket that is there already is stale.
    pub fn listen(data_dir: &Path, store: &Store) -> io::Result<Self> {
        let gauges = Arc::new(Gauges::default());
        let (shared, inquirer) = (gauges.clone(), store.inquirer());
        let listener = socket::Listener::spawn(data_dir, SERVER_PATIENCE, move |mut stream| {
            let reply = match receive(&mut stream) {
                Ok(Command::Status) => gather_status(&shared, &inquirer),
                Err(error) => Err(format!("it did not understand the command ({error})")),
            };
            send(stream, &reply)
        })?;
        Ok(Self { gauges, _listener: listener })
    }

    pub fn publish(&self, players: usize, rooms: usize) {
        self.gauges.players.store(players, Ordering::Relaxed);
        self.gauges.rooms.store(rooms, Ordering::Relaxed);
    }
}

fn gather_status(gauges: &Gauges, inquirer: &Inquirer) -> Result<Status, String> {
    match inquirer.ask(Query::Count, SERVER_PATIENCE) {
        Ok(Answer::Totals(totals)) => Ok(Status {
            players: gauges.players.load(Ordering::Relaxed),
            rooms: gauges.rooms.load(Ordering::Relaxed),
            characters: totals.characters,
            monsters: totals.monsters,
            runs_recorded: totals.runs_recorded,
        }),
        Err(StoreError::Unavailable { cause }) => Err(format!("its database failed ({cause})")),
        other => Err(format!("its database answered {other:?}")),
    }
}

fn send(mut stream: impl Write, message: &impl Serialize) -> io::Result<()> {
    let line = serde_json::to_string(message)? + "\n";
    stream.write_all(line.as_bytes())
}

fn receive<T: DeserializeOwned>(stream: impl Read) -> io::Result<T> {
    let mut line = String::new();
    BufReader::new(stream.take(MAX_LINE_BYTES)).read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}
