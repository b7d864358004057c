//! The serve loop: the server between its socket and its store.

use std::io;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use gloam_netcode::transport::{Incoming, Outgoing, PeerId, ServerApp};
use gloam_quic::udp::{BindError, ServerSocket, UdpServer};
use gloam_quic::{Credentials, ServerAddress, ServerEnd, ServerLimits, TrustError};
use gloam_server::{Config, Server};

use crate::admin::Admin;
use crate::store::{OpenError, Store};

const STOP_CHECK_PERIOD: Duration = Duration::from_millis(100);
/// How long a stopping server waits for the database to take the last results.
const SAVE_LIMIT: Duration = Duration::from_secs(10);
const GOODBYE: &str = "The server is shutting down.";

#[derive(Debug, thiserror::Error)]
pub enum HostError {
    #[error(transparent)]
    Bind(#[from] BindError),
    #[error(transparent)]
    Store(#[from] OpenError),
    #[error(transparent)]
    Certificate(#[from] TrustError),
    #[error("the server cannot run: {0}")]
    System(#[from] io::Error),
}

/// A server whose store is the database, which works on a thread of its own.
struct StoredServer {
    server: Server,
    store: Store,
}

impl ServerApp for StoredServer {
    fn handle(&mut self, now: Duration, peer: PeerId, event: Incoming<'_>) {
        self.server.handle(now, peer, event);
    }

    fn update(&mut self, now: Duration) {
        while let Some(reply) = self.store.poll() {
            self.server.handle_store(now, reply);
        }
        self.server.update(now);
        self.submit_requests();
    }

    fn poll(&mut self) -> Option<(PeerId, Outgoing)> {
        // The transport polls after it reports a closed connection, which may end a run.
        self.submit_requests();
        self.server.poll()
    }

    fn next_wake(&self) -> Option<Duration> {
        self.server.next_wake()
    }
}

impl StoredServer {
    fn submit_requests(&mut self) {
        while let Some(request) = self.server.poll_store() {
            self.store.submit(request);
        }
    }
}

/// A server that is ready for players.
pub struct Host {
    admin: Option<Admin>,
    transport: UdpServer<StoredServer>,
    socket: SocketAddr,
    address: ServerAddress,
}

impl Host {
    /// A solo server has a new certificate each time, and no admin channel.
    pub fn open(listen: SocketAddr, data_dir: &Path, config: Config) -> Result<Self, HostError> {
        let socket = ServerSocket::bind(listen)?;
        let waker = socket.waker();
        let store = Store::open(data_dir, move || waker.wake())?;
        let (credentials, admin) = match config.solo {
            true => (Credentials::random(), None),
            false => (Credentials::server(data_dir)?, Some(Admin::listen(data_dir, &store)?)),
        };
        let game = StoredServer { server: Server::new(config), store };
        let end = ServerEnd::new(game, &credentials, ServerLimits::default(), None);
        Ok(Self {
            admin,
            socket: socket.address(),
            address: ServerAddress::new(socket.address(), Some(credentials.fingerprint())),
            transport: UdpServer::new(socket, end),
        })
    }

    pub fn socket(&self) -> SocketAddr {
        self.socket
    }

    /// What a player on this machine types.
    pub fn address(&self) -> &ServerAddress {
        &self.address
    }

    /// Serves until `stop` is set. Then tells the players, and finishes saving.
    pub fn run(mut self, stop: &AtomicBool) -> Result<(), HostError> {
        while !stop.load(Ordering::Relaxed) {
            let next_check = self.transport.now() + STOP_CHECK_PERIOD;
            while let Some(wait) = next_check.checked_sub(self.transport.now()) {
                self.transport.turn(wait)?;
            }
            if let Some(admin) = &self.admin {
                let status = self.server().status();
                admin.publish(status.players, status.rooms);
            }
        }
        // A solo player's goodbye arrives just before the stop, and must still end their run.
        self.transport.turn(Duration::ZERO)?;
        self.transport.end.app.server.shut_down(GOODBYE);
        self.transport.shut_down(GOODBYE)?;

        let deadline = self.transport.now() + SAVE_LIMIT;
        while self.server().is_saving() && self.transport.now() < deadline {
            self.transport.turn(STOP_CHECK_PERIOD)?;
        }
        if self.server().is_saving() {
            tracing::warn!(
                "the database did not take every result; no player was told that it had"
            );
        }
        Ok(())
    }

    fn server(&self) -> &Server {
        &self.transport.end.app.server
    }
}
