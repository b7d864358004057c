//! Waits for a socket to become readable, for a timeout, or for another thread.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use mio::{Events, Poll, Registry, Token};

const WAKER_TOKEN: Token = Token(usize::MAX);

/// Interrupts a [`Poller`]'s wait from another thread.
#[derive(Clone, Debug)]
pub struct Waker(Arc<mio::Waker>);

impl Waker {
    /// Ends the current wait, or the next one if the poller is not waiting.
    pub fn wake(&self) {
        if let Err(error) = self.0.wake() {
            tracing::warn!("cannot wake the network thread: {error}");
        }
    }
}

/// Waits for sockets, a timeout or a [`Waker`].
pub struct Poller {
    poll: Poll,
    events: Events,
    waker: Waker,
}

impl Poller {
    /// Returns a poller that watches no sockets yet.
    pub fn new() -> io::Result<Self> {
        let poll = Poll::new()?;
        let waker = Waker(Arc::new(mio::Waker::new(poll.registry(), WAKER_TOKEN)?));
        Ok(Self { poll, events: Events::with_capacity(1024), waker })
    }

    /// Returns the registry with which to watch a socket.
    pub fn registry(&self) -> &Registry {
        self.poll.registry()
    }

    /// Returns a handle that interrupts this poller's waits.
    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    /// Waits for at most `timeout`, and returns the tokens of the sockets that became ready.
    ///
    /// mio rounds a timeout up to whole milliseconds, which would lengthen every emulated delay. So
    /// this rounds down and may return early. The caller's next wait is then shorter than a
    /// millisecond, and is done by sleeping.
    pub fn wait(&mut self, timeout: Duration) -> io::Result<impl Iterator<Item = usize>> {
        let rounded_down = Duration::from_millis(timeout.as_millis() as u64);
        if rounded_down.is_zero() {
            std::thread::sleep(timeout);
        }
        if let Err(error) = self.poll.poll(&mut self.events, Some(rounded_down))
            && error.kind() != io::ErrorKind::Interrupted
        {
            return Err(error);
        }
        let tokens = self.events.iter().map(|event| event.token());
        Ok(tokens.filter(|token| *token != WAKER_TOKEN).map(usize::from))
    }
}

/// Returns the time from `now` to `wake`, but at most `limit`. With no `wake`, it returns `limit`.
pub fn time_until(now: Duration, wake: Option<Duration>, limit: Duration) -> Duration {
    wake.map_or(limit, |wake| wake.saturating_sub(now).min(limit))
}
