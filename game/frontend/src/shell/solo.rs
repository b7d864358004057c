//! The server inside this process.

use std::sync::Arc;
use std::task::Poll;
use std::thread::{self, JoinHandle};

/// Starts the embedded server, or says why it cannot. It may block.
pub type StartSolo = Arc<dyn Fn() -> Result<SoloServer, String> + Send + Sync>;

pub struct SoloServer {
    /// With the fingerprint of the server's certificate.
    pub address: String,
    /// Dropping this stops the server, once its saves are written.
    pub keep_alive: Box<dyn Send>,
}

/// Once started, the server runs until the window closes, so there are never two on one database.
pub struct Solo {
    start: StartSolo,
    starting: Option<JoinHandle<Result<SoloServer, String>>>,
    running: Option<SoloServer>,
}

impl Solo {
    pub fn new(start: StartSolo) -> Self {
        Self { start, starting: None, running: None }
    }

    /// Starts the server if need be. After a failure, the next call tries again.
    pub fn poll_address(&mut self) -> Poll<Result<String, String>> {
        if let Some(thread) = self.starting.take_if(|thread| thread.is_finished()) {
            let crashed = |_| Err("The solo server crashed while starting.".to_owned());
            self.running = Some(thread.join().unwrap_or_else(crashed)?);
        }
        if let Some(server) = &self.running {
            return Poll::Ready(Ok(server.address.clone()));
        }
        if self.starting.is_none() {
            let start = Arc::clone(&self.start);
            self.starting = Some(thread::spawn(move || start()));
        }
        Poll::Pending
    }
}

impl Drop for Solo {
    fn drop(&mut self) {
        // A server that is still starting must get to close its database too.
        _ = self.starting.take().map(JoinHandle::join);
    }
}
