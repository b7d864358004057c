//! Runs the real server on a thread of the player's own process, for solo play or for friends.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use gloam_connect::{InviteSecret, ServerAddress, player_key};
use gloam_discovery::HostingStatus;
use gloam_quic::Fingerprint;
use gloam_rules::MAX_SEATS;
use gloam_server::Config;
use parking_lot::Mutex;

use crate::error::HostError;
use crate::guest_watch::GuestWatch;
use crate::host::Host;
use crate::settings::{Settings, Socket, Text};
use crate::signals::Signals;

/// A solo player has nobody to wait for, so the countdown is short.
const SOLO_COUNTDOWN: Duration = Duration::from_secs(1);
/// The folder, inside the data folder, where solo games and games for friends keep their saves.
const FOLDER: &str = "solo";

/// A running server. Dropping it stops the server, and waits until its saves are on disk.
pub struct EmbeddedHost {
    address: ServerAddress,
    status: Arc<Mutex<HostingStatus>>,
    signals: Signals,
    thread: Option<JoinHandle<()>>,
}

impl EmbeddedHost {
    /// Starts a server for one player, on a free loopback port. The secret in its
    /// [address](Self::address) keeps this computer's other users out.
    pub fn solo(data_dir: &Path, seed: u64) -> Result<Self, HostError> {
        let secret = InviteSecret::random();
        let config = Config {
            solo: true,
            fill: MAX_SEATS as u8,
            countdown: SOLO_COUNTDOWN,
            password: Some(secret.reveal()),
            ..Config::new(seed)
        };
        let settings = Settings {
            listen: listening_on((Ipv4Addr::LOCALHOST, 0).into()),
            ..Settings::default()
        };
        Self::run(Host::open_with(&settings, &data_dir.join(FOLDER), config)?, secret)
    }

    /// Starts a server that friends can join, on the default port if that is free, and announces it
    /// on the LAN.
    ///
    /// The server answers only this computer's own networks, unless `settings` open the router's
    /// port. A player from elsewhere then needs the password, or the secret in the server's
    /// [address](Self::address).
    pub fn for_friends(data_dir: &Path, mut settings: Settings) -> Result<Self, HostError> {
        settings.lan = Some(true);
        settings.idle_seconds = "0".parse().ok();
        settings.fill = MAX_SEATS.to_string().parse().ok();
        settings.listen = None;
        let folder = data_dir.join(FOLDER);
        let mut host = match Host::open(&settings, &folder) {
            Err(HostError::Bind(_)) => {
                settings.listen = listening_on((Ipv6Addr::UNSPECIFIED, 0).into());
                Host::open(&settings, &folder)?
            }
            opened => opened?,
        };
        let secret = InviteSecret::random();
        let Fingerprint(host_player) = player_key::load_or_create(data_dir)?.fingerprint();
        let watch = GuestWatch {
            host_player,
            is_open_to_internet: settings.open_port(),
            secret,
            status: Arc::downgrade(&host.announcer.status),
        };
        watch.start(&mut host)?;
        Self::run(host, secret)
    }

    fn run(host: Host, secret: InviteSecret) -> Result<Self, HostError> {
        let mut address = host.address().clone();
        address.secret = Some(secret);
        let status = host.announcer.status.clone();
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

    /// The server's address, with its fingerprint and a secret that is new at each start.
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
            // If the thread has panicked, the panic hook has already reported that.
            let _ = thread.join();
        }
    }
}

fn listening_on(socket: SocketAddr) -> Option<Text<Socket>> {
    Some(Text(Socket(socket)))
}
