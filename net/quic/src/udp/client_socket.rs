//! Client ends on UDP sockets.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant};

use gloam_link::Link;
use gloam_netcode::transport::{ClientApp, ClientEvent};
use mio::net::UdpSocket;
use mio::{Interest, Registry, Token};

use super::{MAX_PACKET_BYTES, Poller, time_until};
use crate::client_end::{ClientEnd, Dial};
use crate::timers::Timers;

/// How long a leaving client waits for its goodbye to clear the link model.
pub(super) const LINGER: Duration = Duration::from_secs(1);
/// So that a flood cannot keep the game from running.
const MAX_PACKETS_PER_TURN: usize = 1024;
/// After this long a silence, a client checks that the machine still has the same address.
const ROUTE_CHECK: Duration = Duration::from_millis(500);

/// A socket that hears from one address only, and is told when nothing listens there.
pub fn connect(remote: SocketAddr, registry: &Registry, token: usize) -> io::Result<UdpSocket> {
    let mut socket = UdpSocket::bind(match remote {
        SocketAddr::V4(_) => (Ipv4Addr::UNSPECIFIED, 0).into(),
        SocketAddr::V6(_) => (Ipv6Addr::UNSPECIFIED, 0).into(),
    })?;
    socket.connect(remote)?;
    registry.register(&mut socket, Token(token), Interest::READABLE)?;
    Ok(socket)
}

/// One client's socket. Each dial gets a new one, and so does a machine that has changed networks.
pub(super) struct ClientSocket {
    token: usize,
    /// With the number of the attempt that it serves.
    current: Option<(u64, UdpSocket)>,
    /// When a packet last came, or the route was last checked.
    confirmed_at: Duration,
    /// mio reports a socket again only after it has been emptied.
    pub readable: bool,
}

impl ClientSocket {
    pub fn new(token: usize) -> Self {
        Self { token, current: None, confirmed_at: Duration::ZERO, readable: false }
    }

    /// Moves packets both ways and runs the client. Returns when to call again.
    pub fn serve<A: ClientApp>(
        &mut self,
        now: Duration,
        end: &mut ClientEnd<A>,
        registry: &Registry,
    ) -> Option<Duration> {
        if let Err(error) = self.receive(now, end) {
            report_error(now, end, &error);
        }
        end.update(now);
        if let Err(error) = self.send(now, end, registry) {
            report_error(now, end, &error);
        }
        if self.readable { Some(now) } else { end.next_wake() }
    }

    fn receive<A: ClientApp>(&mut self, now: Duration, end: &mut ClientEnd<A>) -> io::Result<()> {
        let Some((_, socket)) = self.current.as_ref().filter(|_| self.readable) else {
            self.readable = false;
            return Ok(());
        };
        let mut packet = [0; MAX_PACKET_BYTES];
        for _ in 0..MAX_PACKETS_PER_TURN {
            match socket.recv(&mut packet) {
                Ok(length) => {
                    self.confirmed_at = now;
                    end.receive(now, &packet[..length]);
                }
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    self.readable = false;
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn send<A: ClientApp>(
        &mut self,
        now: Duration,
        end: &mut ClientEnd<A>,
        registry: &Registry,
    ) -> io::Result<()> {
        self.current.take_if(|(attempt, _)| *attempt != end.attempts() || end.remote().is_none());
        while let Some(packet) = end.transmit(now) {
            let Some(remote) = end.remote() else { continue };
            if end.is_connected() && now > self.confirmed_at + ROUTE_CHECK {
                self.confirmed_at = now;
                self.follow_route(end, remote, registry)?;
            }
            let (_, socket) = match &self.current {
                Some(current) => current,
                None => {
                    self.current.insert((end.attempts(), connect(remote, registry, self.token)?))
                }
            };
            match socket.send(&packet) {
                Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }

    /// A connected socket keeps its first source address, so a new network needs a new socket.
    fn follow_route<A: ClientApp>(
        &mut self,
        end: &mut ClientEnd<A>,
        remote: SocketAddr,
        registry: &Registry,
    ) -> io::Result<()> {
        let fresh = connect(remote, registry, self.token)?;
        if let Some((_, socket)) = &mut self.current
            && socket.local_addr()?.ip() != fresh.local_addr()?.ip()
        {
            *socket = fresh;
            end.moved();
        }
        Ok(())
    }
}

/// Passes a socket's error on, in words that have no system's error code in them.
fn report_error<A: ClientApp>(now: Duration, end: &mut ClientEnd<A>, error: &io::Error) {
    // Windows calls a refused UDP packet a reset.
    if matches!(error.kind(), io::ErrorKind::ConnectionRefused | io::ErrorKind::ConnectionReset) {
        end.app.handle(now, ClientEvent::PortRefused);
        end.unreachable(now, "connection refused");
    } else {
        end.unreachable(now, &error.kind().to_string());
    }
}

/// Runs many clients on the calling thread, each with a socket of its own.
pub struct ClientPool<A> {
    clients: Vec<(ClientEnd<A>, ClientSocket)>,
    poller: Poller,
    timers: Timers,
    start: Instant,
}

impl<A: ClientApp> ClientPool<A> {
    pub fn new() -> io::Result<Self> {
        let poller = Poller::new()?;
        Ok(Self { clients: Vec::new(), poller, timers: Timers::default(), start: Instant::now() })
    }

    /// The clock that the games are given.
    pub fn now(&self) -> Duration {
        self.start.elapsed()
    }

    pub fn add(&mut self, app: A, link: Link, dial: Dial) {
        let index = self.clients.len();
        let now = self.now();
        let mut end = ClientEnd::new(app, link);
        end.connect(now, dial);
        self.clients.push((end, ClientSocket::new(index)));
        self.timers.set(index, Some(now));
    }

    /// In the order in which they were added.
    pub fn clients(&self) -> impl ExactSizeIterator<Item = &ClientEnd<A>> {
        self.clients.iter().map(|(end, _)| end)
    }

    pub fn clients_mut(&mut self) -> impl ExactSizeIterator<Item = &mut ClientEnd<A>> {
        self.clients.iter_mut().map(|(end, _)| end)
    }

    /// Waits until there is work, for at most `max_wait`, and does it.
    pub fn turn(&mut self, max_wait: Duration) -> io::Result<()> {
        let timeout = time_until(self.now(), self.timers.next(), max_wait);
        for index in self.poller.wait(timeout)? {
            self.clients[index].1.readable = true;
            self.timers.set(index, Some(Duration::ZERO));
        }
        let now = self.now();
        let due: Vec<_> = std::iter::from_fn(|| self.timers.pop_due(now)).collect();
        for index in due {
            let (end, socket) = &mut self.clients[index];
            self.timers.set(index, socket.serve(self.start.elapsed(), end, self.poller.registry()));
        }
        Ok(())
    }

    /// Tells the server that every client is leaving, and why. Returns the games.
    pub fn shut_down(mut self, reason: &str) -> io::Result<Vec<A>> {
        for (index, (end, _)) in self.clients.iter_mut().enumerate() {
            end.leave(reason, false);
            self.timers.set(index, Some(Duration::ZERO));
        }
        let deadline = self.now() + LINGER;
        self.turn(Duration::ZERO)?;
        while self.now() < deadline && !self.clients().all(ClientEnd::is_finished) {
            self.turn(deadline.saturating_sub(self.now()))?;
        }
        Ok(self.clients.into_iter().map(|(end, _)| end.app).collect())
    }
}
