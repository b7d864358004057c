//! `gloamrun admin`: commands to a running server, over a socket that only the server's user can
//! open.
//!
//! The command line calls the functions of `client`. In the server, `listener` accepts the
//! connection and `command_handler` carries out the command. `command` defines the messages
//! between the two.

mod character_index;
mod client;
mod command;
mod command_handler;
mod listener;
mod lookup;
#[cfg(any(not(unix), test))]
mod loopback;
mod reports;
#[cfg(all(test, unix))]
mod tests;
mod text_line;
mod time_span;
#[cfg(unix)]
mod unix;

use std::io::{self, BufReader};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use gloam_store::Store;

pub use self::client::{
    AdminError, audit_log, back_up, character, characters, export, import, invite, order, players,
    sanctions, status,
};
pub use self::command::{CharacterChange, Interpretation, Order, Selector};
use self::command::{MAX_COMMAND_BYTES, Response, receive, send};
use self::command_handler::CommandHandler;
use self::listener::Listener;
#[cfg(not(unix))]
use self::loopback as socket;
pub use self::reports::{CharacterSheet, PlayerRow, SanctionRow, StatusReport};
pub use self::text_line::TextLine;
pub use self::time_span::TimeSpan;
#[cfg(unix)]
use self::unix as socket;
use crate::inviter::Inviter;
use crate::loop_queue::LoopHandle;

/// The channel's own folder, inside the data folder. It holds the socket, and each backup until the
/// command line has fetched it.
const FOLDER: &str = "admin";
/// How long the server waits for a command to arrive, and then for its turn at the database.
const SERVER_TIMEOUT: Duration = Duration::from_secs(10);

/// The server's end of the admin channel. It answers commands on threads of its own, until it is
/// dropped.
pub(crate) struct Admin {
    _listener: Listener,
}

impl Admin {
    /// Starts to listen in `data_dir`. `store` holds the lock on that folder, so any socket or
    /// backup that is found there was left by an earlier server, and is removed.
    pub fn listen(
        data_dir: &Path,
        store: &Store,
        game: LoopHandle,
        inviter: Arc<Inviter>,
        reload: impl Fn() -> Result<String, String> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let handler = CommandHandler {
            game,
            inviter,
            reload: Box::new(reload),
            store: store.admin(SERVER_TIMEOUT),
            data_dir: data_dir.to_owned(),
        };
        handler.remove_stale_backups();
        let serve = move |stream| serve_connection(&handler, stream);
        Ok(Self { _listener: Listener::spawn(data_dir, SERVER_TIMEOUT, serve)? })
    }
}

/// Reads one command, carries it out and sends the responses.
fn serve_connection(handler: &CommandHandler, mut stream: socket::Stream) -> io::Result<()> {
    let outcome = match receive(&mut BufReader::new(&mut stream), MAX_COMMAND_BYTES) {
        Ok(command) => {
            // A client that has given up has told its user that the command failed, so the command
            // must not run. Sending to such a client fails, which returns here.
            send(&mut stream, &Response::<()>::Progress(0.0))?;
            handler.answer(command, |fraction| {
                // A command that has begun is finished even if its client has gone.
                let _ = send(&mut stream, &Response::<()>::Progress(fraction));
            })
        }
        Err(error) => Err(format!("the server did not understand the command ({error})")),
    };
    send(stream, &outcome.map_or_else(Response::Err, Response::Ok))
}
