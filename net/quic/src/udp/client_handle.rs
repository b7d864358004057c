//! One client on a thread of its own, for a program that also draws.

use std::error::Error;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use gloam_link::{Link, LinkSpec};
use gloam_netcode::transport::{ClientAction, ClientApp, ClientEvent, CloseKind};
use parking_lot::Mutex;

use super::client_socket::{ClientSocket, LINGER};
use super::{DnsResolver, Poller, Waker, time_until};
use crate::client_end::{ClientEnd, Dial};
use crate::server_address::ServerAddress;
use crate::trust::{Credentials, ServerTrust};

#[derive(Clone, Debug)]
pub struct ConnectOptions {
    pub address: ServerAddress,
    /// Holds the player's key and the known servers.
    pub data_dir: PathBuf,
    /// False for a server whose key is new each time, and whose fingerprint is in the address.
    pub remember_server: bool,
    pub link: LinkSpec,
}

impl ConnectOptions {
    fn dial(&self) -> Result<Dial, Box<dyn Error>> {
        let Self { address, data_dir, .. } = self;
        let trust = Arc::new(match self.remember_server {
            true => ServerTrust::load(address, data_dir)?,
            false => ServerTrust::in_memory(address),
        });
        let credentials = Credentials::player(data_dir)?;
        let addresses = Arc::new(DnsResolver::start(address)?);
        Ok(Dial { credentials, trust, addresses, seed: None })
    }
}

/// What the frame and the network's thread both use.
///
/// QUIC is not in it, since checking a certificate may fetch a revocation list for seconds.
struct Shared<A> {
    app: A,
    /// The latest time that the game was given, so that it never sees its clock go back.
    now: Duration,
    link: LinkSpec,
    is_connected: bool,
    is_leaving: bool,
    has_failed: bool,
}

/// The game as the network's thread sees it: locked for one call at a time.
struct SharedApp<A>(Arc<Mutex<Shared<A>>>);

impl<A> SharedApp<A> {
    fn visit<R>(&self, now: Duration, visit: impl FnOnce(&mut A, Duration) -> R) -> R {
        let shared = &mut *self.0.lock();
        shared.now = shared.now.max(now);
        visit(&mut shared.app, shared.now)
    }
}

impl<A: ClientApp> ClientApp for SharedApp<A> {
    fn handle(&mut self, now: Duration, event: ClientEvent<'_>) {
        // The player may leave as soon as the game shows that it is connected.
        self.0.lock().is_connected |= matches!(event, ClientEvent::Connected(_));
        self.visit(now, |app, now| app.handle(now, event));
    }

    fn update(&mut self, now: Duration) {
        self.visit(now, A::update);
    }

    fn poll(&mut self) -> Option<ClientAction> {
        self.0.lock().app.poll()
    }

    fn next_wake(&self) -> Option<Duration> {
        self.0.lock().app.next_wake()
    }
}

/// A running client. No call waits for DNS, a file or the server. Whatever goes wrong reaches the
/// game as `ClientEvent::Closed`. Dropping the handle says goodbye to the server.
pub struct ClientHandle<A> {
    shared: SharedApp<A>,
    start: Instant,
    waker: Waker,
    thread: Option<JoinHandle<()>>,
}

impl<A: ClientApp + Send + 'static> ClientHandle<A> {
    pub fn spawn(app: A, options: ConnectOptions) -> io::Result<Self> {
        let now = Duration::ZERO;
        let link = options.link.clone();
        let shared = Shared {
            app,
            now,
            link: link.clone(),
            is_connected: false,
            is_leaving: false,
            has_failed: false,
        };
        let shared = SharedApp(Arc::new(Mutex::new(shared)));
        let end = ClientEnd::new(SharedApp(shared.0.clone()), Link::new(link, rand::random(), 0));
        let poller = Poller::new()?;
        let start = Instant::now();
        let waker = poller.waker();
        let network = move || run(end, &options, poller, start);
        let thread = thread::Builder::new().name("client".to_owned()).spawn(network)?;
        Ok(Self { shared, start, waker, thread: Some(thread) })
    }
}

impl<A> ClientHandle<A> {
    /// Visits the game, with the time on its clock, and then has what it queued sent. The network
    /// waits meanwhile, so only copy things in and out.
    pub fn with<R>(&self, visit: impl FnOnce(&mut A, Duration) -> R) -> R {
        let result = self.shared.visit(self.start.elapsed(), visit);
        self.waker.wake();
        result
    }

    /// The program is ending through a fault and not by the player's choice, so the goodbye asks the
    /// server to keep their seat.
    pub fn note_failure(&self) {
        self.shared.0.lock().has_failed = true;
    }

    pub fn set_link(&self, spec: &LinkSpec) {
        self.shared.0.lock().link.clone_from(spec);
    }
}

impl<A> Drop for ClientHandle<A> {
    fn drop(&mut self) {
        let mut shared = self.shared.0.lock();
        shared.is_leaving = true;
        let was_connected = shared.is_connected;
        drop(shared);
        self.waker.wake();
        // A thread that is not connected has nothing to say, and may be waiting for DNS.
        if let Some(thread) = self.thread.take().filter(|_| was_connected) {
            _ = thread.join();
        }
    }
}

fn run<A: ClientApp>(
    mut end: ClientEnd<SharedApp<A>>,
    options: &ConnectOptions,
    mut poller: Poller,
    start: Instant,
) {
    let mut socket = ClientSocket::new(0);
    let mut link = options.link.clone();
    let mut left_at = None;
    loop {
        match end.needs_dial().then(|| options.dial()) {
            Some(Ok(dial)) => end.connect(start.elapsed(), dial),
            Some(Err(error)) => end.fail(start.elapsed(), &error.to_string(), CloseKind::Final),
            None => {}
        }
        let mut shared = end.app.0.lock();
        let now = start.elapsed();
        shared.is_connected = end.is_connected();
        let new_link = (shared.link != link).then(|| shared.link.clone());
        let Shared { is_leaving, has_failed, .. } = *shared;
        drop(shared);
        if let Some(new_link) = new_link {
            link = new_link;
            end.set_link(link.clone());
        }
        if is_leaving && left_at.is_none() {
            let reason = if has_failed { "the player's game failed" } else { "the player left" };
            end.leave(reason, has_failed);
            left_at = Some(now);
        }
        let wake = socket.serve(now, &mut end, poller.registry());
        if left_at.is_some_and(|left_at| end.is_finished() || now > left_at + LINGER) {
            return;
        }
        match poller.wait(time_until(start.elapsed(), wake, LINGER)) {
            Ok(ready) => socket.readable |= ready.count() > 0,
            Err(error) => return end.fail(now, &error.to_string(), CloseKind::Final),
        }
    }
}
