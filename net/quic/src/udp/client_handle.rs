//! Runs one client on its own network thread, for a program whose main thread draws frames.

use std::error::Error;
use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use gloam_link::{Link, LinkSpec};
use gloam_netcode::transport::{ClientAction, ClientApp, ClientEvent, CloseKind};
use gloam_udp::{Poller, Waker, time_until};
use parking_lot::{Mutex, MutexGuard};

use super::client_socket::{ClientSocket, EXIT_TIMEOUT};
use crate::client_end::{ClientEnd, Dial};

/// The longest that the network thread sleeps when it has nothing to do.
const MAX_WAIT: Duration = Duration::from_secs(1);

/// The handle of a client that runs on its own thread.
///
/// No method waits for DNS, a file or the server. Every failure reaches the game as
/// [`ClientEvent::Closed`]. Dropping the handle closes the connection and tells the server.
pub struct ClientHandle<A> {
    shared: SharedApp<A>,
    start: Instant,
    waker: Waker,
    thread: Option<JoinHandle<()>>,
}

impl<A: ClientApp + Send + 'static> ClientHandle<A> {
    /// Starts a network thread that runs `app` behind the emulated `link`.
    ///
    /// That thread calls `prepare_dial`, which may therefore block to read keys or resolve a name.
    /// If it fails, the game is told why, and it is called again when the game redials.
    pub fn spawn(
        app: A,
        link: LinkSpec,
        prepare_dial: impl FnMut() -> Result<Dial, Box<dyn Error>> + Send + 'static,
    ) -> io::Result<Self> {
        let state = Arc::new(Mutex::new(SharedState {
            app,
            now: Duration::ZERO,
            link: link.clone(),
            is_connected: false,
            is_handle_dropped: false,
            has_program_failed: false,
        }));
        let end =
            ClientEnd::new(SharedApp(state.clone()), Link::new(link.clone(), rand::random(), 0));
        let poller = Poller::new()?;
        let waker = poller.waker();
        let start = Instant::now();
        let thread = thread::Builder::new()
            .name("client".to_owned())
            .spawn(move || run_network_thread(end, link, prepare_dial, poller, start))?;
        Ok(Self { shared: SharedApp(state), start, waker, thread: Some(thread) })
    }
}

impl<A> ClientHandle<A> {
    /// Calls `visit` with the game and the time on its clock, and then wakes the network thread to
    /// send what the game queued. That thread is blocked meanwhile, so only copy data in and out.
    pub fn with<R>(&self, visit: impl FnOnce(&mut A, Duration) -> R) -> R {
        let result = self.shared.visit(self.start.elapsed(), visit);
        self.waker.wake();
        result
    }

    /// Notes that the program is ending through a fault and not by the player's choice. The server
    /// is then told that the player may return.
    pub fn note_failure(&self) {
        self.shared.lock().has_program_failed = true;
    }

    /// Changes the conditions of the emulated link, from the network thread's next turn.
    pub fn set_link(&self, spec: &LinkSpec) {
        self.shared.lock().link.clone_from(spec);
    }
}

impl<A> Drop for ClientHandle<A> {
    fn drop(&mut self) {
        let mut state = self.shared.lock();
        state.is_handle_dropped = true;
        let is_connected = state.is_connected;
        drop(state);
        self.waker.wake();
        // Without a connection the thread has no close to send, and it may be blocked on DNS.
        if is_connected && let Some(thread) = self.thread.take() {
            // A panic on that thread has already been reported by the panic hook.
            thread.join().ok();
        }
    }
}

/// The state that the handle and the network thread share.
///
/// QUIC is outside it, because verifying a certificate may fetch a revocation list for seconds, and
/// a frame must not wait for that.
struct SharedState<A> {
    app: A,
    /// The latest time that either thread gave the game, so that its clock never goes back.
    now: Duration,
    /// The conditions that the emulated link should have.
    link: LinkSpec,
    is_connected: bool,
    is_handle_dropped: bool,
    has_program_failed: bool,
}

/// A [`ClientApp`] that locks the shared game for one call at a time.
struct SharedApp<A>(Arc<Mutex<SharedState<A>>>);

impl<A> SharedApp<A> {
    fn lock(&self) -> MutexGuard<'_, SharedState<A>> {
        self.0.lock()
    }

    fn visit<R>(&self, now: Duration, visit: impl FnOnce(&mut A, Duration) -> R) -> R {
        let state = &mut *self.lock();
        state.now = state.now.max(now);
        visit(&mut state.app, state.now)
    }
}

impl<A: ClientApp> ClientApp for SharedApp<A> {
    fn handle(&mut self, now: Duration, event: ClientEvent<'_>) {
        // The handle may be dropped as soon as the game shows a connection, and must know of it.
        if matches!(event, ClientEvent::Connected(_)) {
            self.lock().is_connected = true;
        }
        self.visit(now, |app, now| app.handle(now, event));
    }

    fn update(&mut self, now: Duration) {
        self.visit(now, A::update);
    }

    fn poll(&mut self) -> Option<ClientAction> {
        self.lock().app.poll()
    }

    fn next_wake(&self) -> Option<Duration> {
        self.lock().app.next_wake()
    }
}

/// Runs the client until its handle has been dropped and its close has been sent.
fn run_network_thread<A: ClientApp>(
    mut end: ClientEnd<SharedApp<A>>,
    mut applied_link: LinkSpec,
    mut prepare_dial: impl FnMut() -> Result<Dial, Box<dyn Error>>,
    mut poller: Poller,
    start: Instant,
) {
    let mut socket = ClientSocket::new(0);
    let mut exit_deadline = None;
    loop {
        if end.needs_dial() {
            match prepare_dial() {
                Ok(dial) => end.connect(start.elapsed(), dial),
                Err(error) => end.fail(start.elapsed(), &error.to_string(), CloseKind::Final),
            }
        }

        let mut state = end.app.lock();
        let now = start.elapsed();
        state.is_connected = end.is_connected();
        let new_link = (state.link != applied_link).then(|| state.link.clone());
        let SharedState { is_handle_dropped, has_program_failed, .. } = *state;
        drop(state);

        if let Some(new_link) = new_link {
            end.set_link(new_link.clone());
            applied_link = new_link;
        }
        if is_handle_dropped && exit_deadline.is_none() {
            let reason =
                if has_program_failed { "the player's game failed" } else { "the player left" };
            end.close_for_exit(reason, has_program_failed);
            exit_deadline = Some(now + EXIT_TIMEOUT);
        }

        let next_wake = socket.turn(now, &mut end, poller.registry());
        if exit_deadline.is_some_and(|deadline| end.is_finished() || now > deadline) {
            return;
        }
        match poller.wait(time_until(start.elapsed(), next_wake, MAX_WAIT)) {
            Ok(ready) => socket.is_readable |= ready.count() > 0,
            Err(error) => {
                end.fail(now, &error.to_string(), CloseKind::Final);
                return;
            }
        }
    }
}
