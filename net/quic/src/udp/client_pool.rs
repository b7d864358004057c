//! Runs many clients on one thread, as a swarm of bots does.

use std::io;
use std::time::{Duration, Instant};

use gloam_link::Link;
use gloam_netcode::transport::ClientApp;
use gloam_udp::{Poller, time_until};

use super::client_socket::{ClientSocket, EXIT_TIMEOUT};
use crate::client_end::{ClientEnd, Dial};
use crate::timers::Timers;

/// Runs many clients on the calling thread, each with its own socket.
pub struct ClientPool<A> {
    /// A client's index here is also its timer's index and its socket's token.
    clients: Vec<PooledClient<A>>,
    poller: Poller,
    timers: Timers,
    start: Instant,
}

struct PooledClient<A> {
    end: ClientEnd<A>,
    socket: ClientSocket,
}

impl<A: ClientApp> ClientPool<A> {
    /// Returns an empty pool, and starts its clock.
    pub fn new() -> io::Result<Self> {
        let poller = Poller::new()?;
        Ok(Self { clients: Vec::new(), poller, timers: Timers::default(), start: Instant::now() })
    }

    /// Returns the time on the clock that the games are given.
    pub fn now(&self) -> Duration {
        self.start.elapsed()
    }

    /// Adds a client behind the emulated `link`. It dials in the next [`turn`](Self::turn).
    pub fn add(&mut self, app: A, link: Link, dial: Dial) {
        let index = self.clients.len();
        let now = self.now();
        let mut end = ClientEnd::new(app, link);
        end.connect(now, dial);
        self.clients.push(PooledClient { end, socket: ClientSocket::new(index) });
        self.timers.set(index, Some(now));
    }

    /// Returns the clients in the order in which they were added.
    pub fn clients(&self) -> impl ExactSizeIterator<Item = &ClientEnd<A>> {
        self.clients.iter().map(|client| &client.end)
    }

    /// Returns the clients for changing. An action that is queued this way is carried out when its
    /// client next wakes.
    pub fn clients_mut(&mut self) -> impl ExactSizeIterator<Item = &mut ClientEnd<A>> {
        self.clients.iter_mut().map(|client| &mut client.end)
    }

    /// Waits until there is work, for at most `max_wait`. Then runs each client that has a packet or
    /// a timer due.
    pub fn turn(&mut self, max_wait: Duration) -> io::Result<()> {
        let timeout = time_until(self.now(), self.timers.next(), max_wait);
        for index in self.poller.wait(timeout)? {
            self.clients[index].socket.is_readable = true;
            self.timers.set(index, Some(Duration::ZERO));
        }
        // The due clients are collected first, so that one which is always due runs only once.
        let now = self.now();
        let due: Vec<_> = std::iter::from_fn(|| self.timers.pop_due(now)).collect();
        for index in due {
            let PooledClient { end, socket } = &mut self.clients[index];
            let next_wake = socket.turn(self.start.elapsed(), end, self.poller.registry());
            self.timers.set(index, next_wake);
        }
        Ok(())
    }

    /// Closes every connection, tells the server `reason`, and returns the games.
    pub fn shut_down(mut self, reason: &str) -> io::Result<Vec<A>> {
        for (index, client) in self.clients.iter_mut().enumerate() {
            client.end.close_for_exit(reason, false);
            self.timers.set(index, Some(Duration::ZERO));
        }
        let deadline = self.now() + EXIT_TIMEOUT;
        self.turn(Duration::ZERO)?;
        while self.now() < deadline && !self.clients().all(ClientEnd::is_finished) {
            self.turn(deadline.saturating_sub(self.now()))?;
        }
        Ok(self.clients.into_iter().map(|client| client.end.app).collect())
    }
}
