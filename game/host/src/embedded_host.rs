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
use crate::inviter::Inviter;
use crate::settings::{Settings, Socket, Text};
use crate::signals::Signals;

/// A solo player has nobody to wait for, so the countdown is short.
const SOLO_COUNTDOWN: Duration = Duration::from_secs(1);
/// The folder, inside the data folder, where solo games and games for friends keep their saves.
pub(crate) const SOLO_FOLDER: &str = "solo";

/// A running server. Dropping it stops the server, and waits until its saves are on disk.
pub struct EmbeddedHost {
    address: ServerAddress,
    inviter: Arc<Inviter>,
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
        Self::run(
            Host::open_with(&settings, &data_dir.join(SOLO_FOLDER), config, None)?,
            Some(secret),
        )
    }

    /// Starts a server that friends can join, on the default port if that is free, and announces it
    /// on the LAN.
    ///
    /// The server answers only this computer's own networks, unless `settings` open the router's
    /// port or name a hub. A player from elsewhere then needs the password, or the invite in the
    /// [status](Self::status). The hub never lists the game.
    pub fn for_friends(
        data_dir: &Path,
        mut settings: Settings,
        accepts_travellers: bool,
    ) -> Result<Self, HostError> {
        settings.lan = Some(true);
        settings.idle_seconds = "0".parse().ok();
        settings.fill = MAX_SEATS.to_string().parse().ok();
        settings.listen = None;
        settings.list = None;
        let folder = data_dir.join(SOLO_FOLDER);
        let open = |settings: &Settings| {
            Host::open_with(settings, &folder, settings.server_config()?, None)
        };
        let mut host = match open(&settings) {
            Err(HostError::Bind(_)) => {
                settings.listen = listening_on((Ipv6Addr::UNSPECIFIED, 0).into());
                open(&settings)?
            }
            opened => opened?,
        };
        if accepts_travellers {
            host.server().accept_travellers();
        }
        let Fingerprint(host_player) = player_key::load_or_create(data_dir)?.fingerprint();
        let watch = GuestWatch {
            host_player,
            is_open_to_internet: settings.open_port(),
            status: Arc::downgrade(&host.announcer.status),
        };
        watch.start(&mut host)?;
        let secret = host.inviter.secret();
        Self::run(host, secret)
    }

    fn run(host: Host, secret: Option<InviteSecret>) -> Result<Self, HostError> {
        let mut address = host.address().clone();
        address.secret = secret;
        let inviter = host.inviter.clone();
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
        Ok(Self { address, inviter, status, signals, thread: Some(thread) })
    }

    /// The server's address for this computer, with its fingerprint and its first secret, which is
    /// new at each start.
    pub fn address(&self) -> &ServerAddress {
        &self.address
    }

    pub fn status(&self) -> HostingStatus {
        let status = self.status.lock().clone();
        HostingStatus { invite: Some(self.inviter.invite(status.lan_ip)), ..status }
    }

    /// Revokes the invite, and puts a new one in the [status](Self::status). Guests who are connected
    /// stay. This does not block.
    pub fn replace_invite(&self) {
        self.inviter.replace().expect("an invite that is kept in no file cannot fail");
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
