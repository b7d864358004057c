//! The real server on a thread of the player's own process, for solo play or for friends.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Receiver;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use gloam_discovery::PortStatus;
use gloam_quic::ServerAddress;
use gloam_rules::MAX_SEATS;
use gloam_server::Config;

use crate::error::HostError;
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
    /// Each change of what the router has done, if it was asked.
    pub port_news: Option<Receiver<PortStatus>>,
    signals: Signals,
    thread: Option<JoinHandle<()>>,
}

impl EmbeddedHost {
    /// Listens on a free loopback port.
    pub fn solo(data_dir: &Path, seed: u64) -> Result<Self, HostError> {
        let fill = MAX_SEATS as u8;
        let config = Config { solo: true, fill, countdown: SOLO_COUNTDOWN, ..Config::new(seed) };
        let settings = Settings {
            listen: listening_on((Ipv4Addr::LOCALHOST, 0).into()),
            ..Settings::default()
        };
        Self::run(Host::open_with(&settings, &data_dir.join(FOLDER), config)?)
    }

    /// Listens everywhere, on the usual port if it is free, and announces itself on the LAN.
    pub fn for_friends(data_dir: &Path, settings: Settings) -> Result<Self, HostError> {
        let fill = MAX_SEATS.to_string().parse().ok();
        let settings =
            Settings { lan: Some(true), idle_seconds: "0".parse().ok(), fill, ..settings };
        let open =
            |listen| Host::open(&Settings { listen, ..settings.clone() }, &data_dir.join(FOLDER));
        Self::run(match open(None) {
            Err(HostError::Bind(_)) => open(listening_on((Ipv6Addr::UNSPECIFIED, 0).into()))?,
            opened => opened?,
        })
    }

    fn run(mut host: Host) -> Result<Self, HostError> {
        let port_news = host.outreach.port_news.take();
        let (address, signals) = (host.address().clone(), Signals::default());
        let thread = thread::Builder::new().name("own server".to_owned()).spawn({
            let signals = signals.clone();
            move || {
                if let Err(error) = host.run(&signals) {
                    tracing::error!("{error}");
                }
            }
        })?;
        Ok(Self { address, port_news, signals, thread: Some(thread) })
    }

    pub fn address(&self) -> &ServerAddress {
        &self.address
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
