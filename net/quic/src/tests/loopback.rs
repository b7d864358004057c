//! An echo server on a real loopback socket, and the parts of a client for it.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gloam_link::{Link, LinkSpec};
use parking_lot::Mutex;

use super::TEST_GAME;
use super::toy_games::Echo;
use crate::udp::{ServerSocket, UdpServer};
use crate::{Credentials, Dial, Proof, ProofStore, ServerEnd, ServerLimits, ServerTrust};

/// The longest that one turn of a server or a pool waits, so that one thread can run both.
pub const TURN: Duration = Duration::from_millis(1);

pub struct EchoServer {
    pub udp: UdpServer<Echo>,
    pub address: SocketAddr,
}

impl EchoServer {
    pub fn start(credentials: &Credentials) -> Self {
        Self::start_on("127.0.0.1:0".parse().unwrap(), credentials)
    }

    pub fn start_on(address: SocketAddr, credentials: &Credentials) -> Self {
        let socket = ServerSocket::bind(address).unwrap();
        Self { address: socket.address(), udp: UdpServer::new(socket, echo_end(credentials)) }
    }

    /// Replaces the server behind the socket, as a crash and a restart would. Returns the old game.
    pub fn restart(&mut self, credentials: &Credentials) -> Echo {
        std::mem::replace(&mut self.udp.end, echo_end(credentials)).app
    }

    pub fn game(&self) -> &Echo {
        &self.udp.end.app
    }

    /// Runs the server until `is_done` returns true, so a slow machine only makes a test slower.
    pub fn serve_until(&mut self, mut is_done: impl FnMut(&Echo) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !is_done(self.game()) {
            assert!(Instant::now() < deadline, "the condition never came true");
            self.udp.turn(TURN).unwrap();
        }
    }
}

fn echo_end(credentials: &Credentials) -> ServerEnd<Echo> {
    ServerEnd::new(Echo::default(), credentials, ServerLimits::default(), None)
}

pub fn new_key() -> Credentials {
    Credentials::random(&TEST_GAME)
}

/// Returns the dial of a new player, who accepts any server's key.
pub fn dial(addresses: Vec<SocketAddr>) -> Dial {
    let trust = Arc::new(ServerTrust::new(addresses[0].into(), None));
    Dial { credentials: new_key(), trust, addresses: Arc::new(addresses), hub: None, seed: None }
}

pub fn perfect_link() -> Link {
    Link::new(LinkSpec::PERFECT, 0, 0)
}

/// Keeps every proof that it is given. Clones share the list.
#[derive(Clone, Debug, Default)]
pub struct ProofList(Arc<Mutex<Vec<Proof>>>);

impl ProofList {
    pub fn all(&self) -> Vec<Proof> {
        self.0.lock().clone()
    }
}

impl ProofStore for ProofList {
    fn remembered(&self) -> Option<Proof> {
        self.all().pop()
    }

    fn remember(&self, proof: Proof) {
        self.0.lock().push(proof);
    }

    fn location(&self) -> String {
        "the test's list".to_owned()
    }
}
