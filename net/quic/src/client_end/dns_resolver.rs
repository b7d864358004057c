//! Looks a server's name up again, on a thread of its own.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use super::addresses::Addresses;
use crate::server_address::{AddressError, ServerAddress};

/// The least time between two lookups, however many clients redial.
const LOOKUP_SPACING: Duration = Duration::from_secs(1);

/// The addresses behind a name. A lookup that fails leaves them as they were.
pub struct DnsResolver {
    /// `None` until a first lookup has ended.
    known: Arc<Mutex<Option<Vec<SocketAddr>>>>,
    /// Holds one request, so that those which come during a lookup cause one more.
    requests: SyncSender<()>,
}

impl DnsResolver {
    /// Makes the first lookup on this thread, which may block for seconds.
    pub fn start(address: &ServerAddress) -> Result<Self, AddressError> {
        let address = address.clone();
        Self::start_with(move || address.resolve())
    }

    pub(crate) fn start_with(
        mut look_up: impl FnMut() -> Result<Vec<SocketAddr>, AddressError> + Send + 'static,
    ) -> Result<Self, AddressError> {
        Ok(Self::spawn(Some(look_up()?), look_up))
    }

    /// Never blocks. Its addresses are [pending](Addresses::is_pending) at first.
    pub(crate) fn begin(address: ServerAddress) -> Self {
        let resolver = Self::spawn(None, move || address.resolve());
        resolver.refresh();
        resolver
    }

    fn spawn(
        known: Option<Vec<SocketAddr>>,
        mut look_up: impl FnMut() -> Result<Vec<SocketAddr>, AddressError> + Send + 'static,
    ) -> Self {
        let known = Arc::new(Mutex::new(known));
        let (requests, inbox) = mpsc::sync_channel(1);
        let shared = known.clone();
        thread::spawn(move || {
            for () in inbox {
                match look_up() {
                    Ok(found) => *shared.lock() = Some(found),
                    Err(error) => {
                        tracing::debug!(%error, "keeping the server's old addresses");
                        shared.lock().get_or_insert_default();
                    }
                }
                thread::sleep(LOOKUP_SPACING);
            }
        });
        Self { known, requests }
    }
}

impl Addresses for DnsResolver {
    fn current(&self) -> Vec<SocketAddr> {
        self.known.lock().clone().unwrap_or_default()
    }

    fn is_pending(&self) -> bool {
        self.known.lock().is_none()
    }

    fn refresh(&self) {
        _ = self.requests.try_send(());
    }
}
