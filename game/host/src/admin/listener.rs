//! Accepts the admin channel's connections, and serves each on a thread of its own, so that a long
//! command such as a backup holds up no other.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use super::socket::{self, AdminSocket, Stream};

/// While this many connections are open, a further one is closed without an answer.
const MAX_CONNECTIONS: usize = 64;
/// This pause keeps a lasting failure, such as having no file descriptor left, from filling the log.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);
/// The timeout of the connection that wakes the accepting thread so that it can stop.
const WAKE_TIMEOUT: Duration = Duration::from_millis(100);

/// Dropping this stops the accepting thread and removes the socket.
pub(super) struct Listener {
    data_dir: PathBuf,
    is_stopping: Arc<AtomicBool>,
}

/// What the accepting thread shares with the thread of each connection.
struct Acceptor<F> {
    socket: AdminSocket,
    timeout: Duration,
    serve: F,
}

impl Listener {
    /// Replaces any socket in `data_dir`, and calls `serve` for each connection. `timeout` limits
    /// each read and write on a connection.
    pub fn spawn(
        data_dir: &Path,
        timeout: Duration,
        serve: impl Fn(Stream) -> io::Result<()> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let acceptor = Arc::new(Acceptor { socket: AdminSocket::bind(data_dir)?, timeout, serve });
        let is_stopping = Arc::new(AtomicBool::new(false));
        let stop_flag = is_stopping.clone();
        thread::Builder::new().name("admin".into()).spawn(move || acceptor.run(&stop_flag))?;
        Ok(Self { data_dir: data_dir.to_owned(), is_stopping })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.is_stopping.store(true, Ordering::Release);
        // The thread is blocked in `accept`, and a connection wakes it. Both calls fail if somebody
        // has removed the socket, and then there is nothing to tidy.
        let _ = socket::connect(&self.data_dir, WAKE_TIMEOUT);
        let _ = socket::remove(&self.data_dir);
    }
}

impl<F: Fn(Stream) -> io::Result<()> + Send + Sync + 'static> Acceptor<F> {
    fn run(self: Arc<Self>, is_stopping: &AtomicBool) {
        for stream in self.socket.listener.incoming() {
            if is_stopping.load(Ordering::Acquire) {
                return;
            }
            if let Err(error) = stream.and_then(|stream| self.spawn_connection(stream)) {
                tracing::warn!(%error, "an admin connection failed");
                thread::sleep(PAUSE_AFTER_FAILURE);
            }
        }
    }

    fn spawn_connection(self: &Arc<Self>, stream: Stream) -> io::Result<()> {
        // The accepting thread has one reference, and each open connection has another.
        let open_connections = Arc::strong_count(self) - 1;
        if open_connections >= MAX_CONNECTIONS {
            return Err(io::Error::other("too many are open"));
        }
        let acceptor = self.clone();
        thread::Builder::new().name("admin".into()).spawn(move || {
            // This fails only if the client has gone or is not authorised, so nobody is told.
            let _ = acceptor.socket.admit(stream, acceptor.timeout).and_then(&acceptor.serve);
        })?;
        Ok(())
    }
}
