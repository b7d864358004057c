//! The real server on a thread of the player's own process, for solo play or for friends.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use gloam_connect::{InviteSecret, ServerAddress, player_key};
use gloam_discovery::HostingStatus;
use gloam_rules::MAX_SEATS;
use gloam_server::Config;
use parking_lot::Mutex;

use crate::error::HostError;
use crate::guest_watch::GuestWatch;
use crate::serve::Host;
use crate::settings::{Settings, Socket, Text};
use crate::signals::Signals;

/// Nobody else is coming, so the queue is only a breath before the round.
const SOLO_COUNTDOWN: Duration = Duration::from_secs(1);
/// Under the data folder. Both kinds of server keep their saves there.
const FOLDER: &str = "solo";

/// Dropping it stops the server, and waits until its saves are on disk.
pub struct EmbeddedHost {
    address: ServerAddress,
    status: Arc<Mutex<HostingStatus>>,
    signals: Signals,
    thread: Option<JoinHandle<()>>,
}

impl EmbeddedHost {
    /// Listens on a free loopback port. The secret keeps this computer's other users out.
    pub fn solo(data_dir: &Path, seed: u64) -> Result<Self, HostError> {
        let fill = MAX_SEATS as u8;
        let secret = InviteSecret::random();
        let config = Config { solo: true, fill, countdown: SOLO_COUNTDOWN, ..Config::new(seed) };
        let config = Config { password: Some(secret.reveal()), ..config };
        let settings = Settings {
            listen: listening_on((Ipv4Addr::LOCALHOST, 0).into()),
            ..Settings::default()
        };
        Self::run(Host::open_with(&settings, &data_dir.join(FOLDER), config)?, secret)
    }

    /// Listens on the usual port if it is free, and announces itself on the LAN. It hears only this
    /// computer's own networks, unless `settings` open the router's port. Others then need the
    /// secret of its [address](Self::address), or the password.
    pub fn for_friends(data_dir: &Path, settings: Settings) -> Result<Self, HostError> {
        let fill = MAX_SEATS.to_string().parse().ok();
        let settings =
            Settings { lan: Some(true), idle_seconds: "0".parse().ok(), fill, ..settings };
        let open =
            |listen| Host::open(&Settings { listen, ..settings.clone() }, &data_dir.join(FOLDER));
        let mut host = match open(None) {
            Err(HostError::Bind(_)) => open(listening_on((Ipv6Addr::UNSPECIFIED, 0).into()))?,
            opened => opened?,
        };
        let secret = InviteSecret::random();
        let watch = GuestWatch {
            host_player: player_key::load_or_create(data_dir)?.fingerprint().0,
            is_open_to_internet: settings.open_port == Some(true),
            secret,
            status: Arc::downgrade(&host.outreach.status),
        };
        watch.start(&mut host)?;
        Self::run(host, secret)
    }

    fn run(host: Host, secret: InviteSecret) -> Result<Self, HostError> {
        let mut address = host.address().clone();
        address.secret = Some(secret);
        let status = host.outreach.status.clone();
        let signals = Signals::default();
        let thread = thread::Builder::new().name("own server".to_owned()).spawn({
            let signals = signals.clone();
            move || {
                if let Err(error) = host.run(&signals) {
                    tracing::error!("{error}");
                }
            }
        })?;
        Ok(Self { address, status, signals, thread: Some(thread) })
    }

    /// With the server's fingerprint, and a secret that is new at each start.
    pub fn address(&self) -> &ServerAddress {
        &self.address
    }

    pub fn status(&self) -> HostingStatus {
        self.status.lock().clone()
    }
}

impl Drop for EmbeddedHost {
    fn drop(&mut self) {
        self.signals.stop.store(true, Ordering::Relaxed);
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

fn listening_on(socket: SocketAddr) -> Option<Text<Socket>> {
    Some(Text(Socket(socket)))
}
