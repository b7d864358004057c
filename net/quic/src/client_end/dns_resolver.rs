//! Resolves a server's name on a background thread, again at each redial.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::Duration;

use gloam_udp::Addresses;
use parking_lot::Mutex;

use crate::host_port::{HostPort, LookupError};

/// The least time between two lookups, however many clients redial.
const MIN_LOOKUP_INTERVAL: Duration = Duration::from_secs(1);

/// The [`Addresses`] behind a host name. If a later lookup fails, the old addresses are kept.
pub struct DnsResolver {
    /// The latest addresses, or `None` until the first lookup has finished.
    addresses: Arc<Mutex<Option<Vec<SocketAddr>>>>,
    /// Has room for one request, so any number of requests during a lookup cause one more lookup.
    requests: SyncSender<()>,
}

impl DnsResolver {
    /// Makes the first lookup on the calling thread, which may block for seconds.
    pub fn start(server: &HostPort) -> Result<Self, LookupError> {
        let server = server.clone();
        Self::start_with(move || server.resolve())
    }

    /// Like [`Self::start`], with `look_up` in place of the operating system's resolver.
    pub(crate) fn start_with(
        mut look_up: impl FnMut() -> Result<Vec<SocketAddr>, LookupError> + Send + 'static,
    ) -> Result<Self, LookupError> {
        let addresses = look_up()?;
        Ok(Self::spawn(Some(addresses), look_up))
    }

    /// Returns at once. The addresses of a name are [pending](Addresses::is_pending) at first.
    pub fn in_background(server: &HostPort) -> Arc<dyn Addresses> {
        if let Some(socket) = server.as_socket() {
            return Arc::new(vec![socket]);
        }
        let server = server.clone();
        let resolver = Self::spawn(None, move || server.resolve());
        resolver.refresh();
        Arc::new(resolver)
    }

    /// Starts the thread, which ends when the resolver is dropped.
    fn spawn(
        addresses: Option<Vec<SocketAddr>>,
        mut look_up: impl FnMut() -> Result<Vec<SocketAddr>, LookupError> + Send + 'static,
    ) -> Self {
        let addresses = Arc::new(Mutex::new(addresses));
        let (requests, received_requests) = mpsc::sync_channel(1);
        let resolver = Self { addresses: addresses.clone(), requests };
        thread::spawn(move || {
            while received_requests.recv().is_ok() {
                match look_up() {
                    Ok(found) => *addresses.lock() = Some(found),
                    Err(error) => {
                        tracing::debug!(%error, "keeping the server's old addresses");
                        // A failed first lookup leaves an empty list, which is no longer pending.
                        addresses.lock().get_or_insert_default();
                    }
                }
                thread::sleep(MIN_LOOKUP_INTERVAL);
            }
        });
        resolver
    }
}

impl Addresses for DnsResolver {
    fn current(&self) -> Vec<SocketAddr> {
        self.addresses.lock().clone().unwrap_or_default()
    }

    fn is_pending(&self) -> bool {
        self.addresses.lock().is_none()
    }

    fn refresh(&self) {
        // The send fails only if a request is already waiting.
        self.requests.try_send(()).ok();
    }
}
