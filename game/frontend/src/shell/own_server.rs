//! The server inside this process, for solo play or for friends.

use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::Arc;
use std::task::Poll;
use std::thread::{self, JoinHandle};

use gloam_connect::ServerAddress;
use gloam_discovery::HostingStatus;
use gloam_protocol::HomeLink;

use crate::screens::{HostedGame, Hosting};

/// Starts a server, or returns why it cannot. The server is for friends if it is given a
/// [`Hosting`], and otherwise for solo play. The call may block.
pub type StartServer = Arc<dyn Fn(Option<Hosting>) -> Result<OwnServer, String> + Send + Sync>;

/// Returns the solo saves in a data folder, from which the player can bring a character into a
/// friend's game. The call must not block.
pub type OpenHome = fn(&Path) -> Option<Box<dyn HomeLink>>;

pub struct OwnServer {
    /// The server's address, with the fingerprint of its certificate and the invite's secret.
    pub address: ServerAddress,
    /// Reads the server's status without waiting. This and `replace_invite` own the server, so
    /// dropping both stops the server and waits until its saves are written.
    pub status: Box<dyn Fn() -> HostingStatus + Send>,
    /// Revokes the invite, and puts a new one in the status, without waiting.
    pub replace_invite: Box<dyn Fn() + Send>,
}

struct Running {
    server: OwnServer,
    is_for_friends: bool,
}

/// Starts and stops this process's server. Each start or stop runs on a thread and waits for the
/// previous one, so two servers never share a database.
pub struct OwnServers {
    start: StartServer,
    changing: Option<JoinHandle<Option<Result<Running, String>>>>,
    running: Option<Running>,
}

impl OwnServers {
    pub fn new(start: StartServer) -> Self {
        Self { start, changing: None, running: None }
    }

    /// Starts a server. If a solo server is asked for and one is already running, that one is kept.
    pub fn start(&mut self, hosting: Option<Hosting>) {
        let is_for_friends = hosting.is_some();
        if !is_for_friends && self.running.is_some() && !self.is_hosting() {
            return;
        }
        let start = Arc::clone(&self.start);
        self.replace(move || Some(start(hosting).map(|server| Running { server, is_for_friends })));
    }

    /// Drops the player's connection, and stops a server that is for friends or is still starting.
    ///
    /// Disconnecting during a run is a defeat, and a solo server must record it. A server for
    /// friends is stopped before the disconnect, so that the host's run is void like everyone
    /// else's.
    pub fn leave(&mut self, connection: impl Send + 'static) {
        if self.changing.is_some() || self.is_hosting() {
            self.replace(move || {
                drop(connection);
                None
            });
        }
    }

    /// Stops any server and closes `home`. Both lock the solo saves, which the next server or home
    /// needs.
    pub fn release_saves(&mut self, home: Option<Box<dyn HomeLink>>) {
        self.replace(move || {
            drop(home);
            None
        });
    }

    /// Whether a server is still starting or stopping, or a home is still closing.
    pub fn is_changing(&self) -> bool {
        self.changing.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    /// Waits until a server that is starting or stopping has done so.
    pub fn finish_change(&mut self) {
        _ = self.changing.take().map(JoinHandle::join);
    }

    /// After [`start`](Self::start), returns the loopback address of the server once it is running.
    pub fn poll_address(&mut self) -> Poll<Result<ServerAddress, String>> {
        if let Some(thread) = self.changing.take_if(|thread| thread.is_finished()) {
            let crashed = || Err("Your own server crashed while starting.".to_owned());
            self.running = Some(thread.join().ok().flatten().unwrap_or_else(crashed)?);
        }
        let Some(Running { server, .. }) = &self.running else { return Poll::Pending };
        let loopback = (Ipv4Addr::LOCALHOST, server.address.port()).into();
        let mut address = ServerAddress::new(loopback, server.address.fingerprint);
        address.secret = server.address.secret;
        Poll::Ready(Ok(address))
    }

    pub fn is_hosting(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.is_for_friends)
    }

    pub fn hosted(&self) -> Option<HostedGame> {
        let server = &self.running.as_ref().filter(|running| running.is_for_friends)?.server;
        let status = (server.status)();
        let address = status.invite.clone().unwrap_or_else(|| server.address.clone());
        Some(HostedGame { address, status })
    }

    pub fn replace_invite(&self) {
        if let Some(running) = &self.running {
            (running.server.replace_invite)();
        }
    }

    /// Stops the server that runs, and then calls `next`.
    fn replace(&mut self, next: impl FnOnce() -> Option<Result<Running, String>> + Send + 'static) {
        let running = self.running.take();
        let changing = self.changing.take();
        self.changing = Some(thread::spawn(move || {
            drop((running, changing.map(JoinHandle::join)));
            next()
        }));
    }
}

impl Drop for OwnServers {
    fn drop(&mut self) {
        // A server that is still starting or stopping must get to close its database too.
        self.finish_change();
    }
}
