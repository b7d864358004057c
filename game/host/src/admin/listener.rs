//! Takes the admin channel's connections.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use super::socket::{self, AdminSocket, Stream};

/// Past this many at once, a connection is closed unanswered.
const MAX_CONNECTIONS: usize = 64;
/// Keeps a failure that lasts, such as having no descriptor left, from filling the log.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);

pub struct Listener {
    data_dir: PathBuf,
    stopping: Arc<AtomicBool>,
}

impl Listener {
    /// Replaces any socket in `data_dir`, and hands each connection to `answer` on a thread of
    /// its own, so that a backup holds up no other command.
    pub fn spawn(
        data_dir: &Path,
        timeout: Duration,
        answer: impl Fn(Stream) -> io::Result<()> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let shared = Arc::new((AdminSocket::bind(data_dir)?, answer));
        let stopping = Arc::new(AtomicBool::new(false));
        let stop = stopping.clone();
        thread::Builder::new().name("admin".into()).spawn(move || {
            let start = |stream| {
                if Arc::strong_count(&shared) > MAX_CONNECTIONS {
                    return Err(io::Error::other("too many are open"));
                }
                let shared = shared.clone();
                // It fails only if the caller has gone, or is a stranger.
                let serve = move || _ = shared.0.admit(stream, timeout).and_then(&shared.1);
                thread::Builder::new().name("admin".into()).spawn(serve)
            };
            let incoming = shared.0.listener.incoming();
            for stream in incoming.take_while(|_| !stop.load(Ordering::Acquire)) {
                if let Err(error) = stream.and_then(start) {
                    tracing::warn!(%error, "an admin connection failed");
                    thread::sleep(PAUSE_AFTER_FAILURE);
                }
            }
        })?;
        Ok(Self { data_dir: data_dir.to_owned(), stopping })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.stopping.store(true, Ordering::Release);
        // The connection wakes the thread. If the socket is gone, there is nothing to tidy.
        let _ = socket::connect(&self.data_dir, PAUSE_AFTER_FAILURE);
        let _ = socket::remove(&self.data_dir);
    }
}
