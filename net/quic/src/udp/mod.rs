//! The two ends on real sockets, in real time.

mod asking;
mod client_handle;
mod client_socket;
mod listening_socket;
mod send_batch;
#[cfg(target_os = "linux")]
mod sendmmsg;
mod udp_server;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use mio::{Events, Poll, Registry, Token};

pub use crate::client_end::DnsResolver;
pub use asking::ask;
pub use client_handle::{ClientHandle, ConnectOptions};
pub use client_socket::{ClientPool, connect};
pub use listening_socket::{BindError, ListeningSocket, ReceiveBuffer, ReceivedPacket, bind};
pub use udp_server::{ServerSocket, UdpServer};

/// Larger than any packet that either end sends.
const MAX_PACKET_BYTES: usize = 2048;
const WAKE: Token = Token(usize::MAX);

/// Ends a driver's wait from another thread.
#[derive(Clone, Debug)]
pub struct Waker(Arc<mio::Waker>);

impl Waker {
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
    pub fn new() -> io::Result<Self> {
        let poll = Poll::new()?;
        let waker = Waker(Arc::new(mio::Waker::new(poll.registry(), WAKE)?));
        Ok(Self { poll, events: Events::with_capacity(1024), waker })
    }

    pub fn registry(&self) -> &Registry {
        self.poll.registry()
    }

    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    /// Returns the tokens of the sockets that have news, and may return early.
    ///
    /// mio rounds a timeout up to whole milliseconds, which would add up to one to every simulated
    /// delay. So this waits for the whole milliseconds, and the next call sleeps the rest.
    pub fn wait(&mut self, timeout: Duration) -> io::Result<impl Iterator<Item = usize>> {
        let whole = Duration::from_millis(timeout.as_millis() as u64);
        if whole.is_zero() {
            std::thread::sleep(timeout);
        }
        match self.poll.poll(&mut self.events, Some(whole)) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => Err(error),
            _ => Ok(self
                .events
                .iter()
                .filter(|event| event.token() != WAKE)
                .map(|event| event.token().0)),
        }
    }
}

/// The time from `now` to `wake`, or `limit` if that is less.
pub fn time_until(now: Duration, wake: Option<Duration>, limit: Duration) -> Duration {
    wake.map_or(limit, |wake| wake.saturating_sub(now).min(limit))
}
