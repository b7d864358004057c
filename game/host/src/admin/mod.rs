//! `gloamrun admin`: commands to a running server, over a socket that only its user can open.
//!
//! A connection carries one command and its responses, each a line of JSON.

mod client;
mod command;
mod directory;
mod handler;
mod listener;
mod lookup;
#[cfg(any(not(unix), test))]
mod loopback;
mod reports;
#[cfg(all(test, unix))]
mod tests;
#[cfg(unix)]
mod unix;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::time::Duration;

use serde::{Serialize, de::DeserializeOwned};

pub use self::client::{
    AdminError, back_up, bans, character, characters, export, import, log, order, players, status,
};
use self::command::Response;
pub use self::command::{CharacterChange, Line, Order, Reading, Whom};
use self::handler::CommandHandler;
use self::listener::Listener;
#[cfg(not(unix))]
use self::loopback as socket;
pub use self::reports::{BanRow, CharacterSheet, PlayerRow, StatusReport};
#[cfg(unix)]
use self::unix as socket;
use crate::loop_queue::LoopHandle;
use gloam_store::Store;
pub use gloam_store::bans::BanKind;
pub use gloam_store::calendar::Span;

/// In the data folder. It holds the socket, and a backup on its way to the caller.
const FOLDER: &str = "admin";
/// An import of a character with 200,000 runs fits.
const MAX_COMMAND_BYTES: u64 = 32 * 1024 * 1024;
/// How long the server waits for a command, and then for its turn at the database.
const SERVER_TIMEOUT: Duration = Duration::from_secs(10);

/// Answers commands on threads of its own, until it is dropped.
pub(crate) struct Admin {
    _listener: Listener,
}

impl Admin {
    /// `store` holds the lock on `data_dir`, so whatever an earlier server left there is stale.
    pub fn listen(
        data_dir: &Path,
        store: &Store,
        game: LoopHandle,
        reload: impl Fn() -> Result<String, String> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let handler = CommandHandler {
            game,
            reload: Box::new(reload),
            store: store.handle(),
            database: store.url().clone(),
            data_dir: data_dir.to_owned(),
            folder: data_dir.join(FOLDER),
        };
        handler.remove_stale_backups();
        let listener = Listener::spawn(data_dir, SERVER_TIMEOUT, move |mut stream| {
            let reply = match receive(&mut BufReader::new(&mut stream), MAX_COMMAND_BYTES) {
                Ok(command) => {
                    // This cannot be sent to a caller who has given up, and been told of a failure.
                    send(&mut stream, &Response::<()>::Progress(0.0))?;
                    handler.answer(command, |share| {
                        _ = send(&mut stream, &Response::<()>::Progress(share))
                    })
                }
                Err(error) => Err(format!("the server did not understand the command ({error})")),
            };
            send(stream, &reply.map_or_else(Response::Err, Response::Ok))
        })?;
        Ok(Self { _listener: listener })
    }
}

fn send(mut stream: impl Write, message: &impl Serialize) -> io::Result<()> {
    let line = serde_json::to_string(message)? + "\n";
    stream.write_all(line.as_bytes())
}

fn receive<T: DeserializeOwned>(stream: &mut impl BufRead, max_bytes: u64) -> io::Result<T> {
    let mut line = String::new();
    stream.take(max_bytes).read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}
