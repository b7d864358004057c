//! What a host may ask for so that players can find and reach the server.

use std::net::SocketAddr;
use std::sync::Arc;

use gloam_connect::ServerAddress;
use gloam_discovery::{Announcement, HostingStatus, PortLease, PortStatus};
use gloam_quic::Fingerprint;
use parking_lot::Mutex;

use crate::settings::Settings;

/// Dropping it ends the announcement, and gives the router's port back.
pub struct Announcer {
    _announcement: Option<Announcement>,
    _lease: Option<PortLease>,
    /// How both have gone, for a player who hosts. An operator reads that in the log.
    pub status: Arc<Mutex<HostingStatus>>,
}

impl Announcer {
    pub fn start(settings: &Settings, socket: SocketAddr, fingerprint: Fingerprint) -> Self {
        let status = Arc::new(Mutex::new(HostingStatus::default()));
        let announcement = (settings.lan == Some(true)).then(|| {
            Announcement::start(socket, fingerprint).inspect_err(|error| {
                tracing::warn!("the server is not announced: {error}");
                status.lock().lan_problem = Some(error.to_string());
            })
        });
        let lease = (settings.open_port == Some(true)).then(|| {
            let status = status.clone();
            status.lock().port = Some(PortStatus::Asking);
            PortLease::start(socket.port(), move |port| {
                log_port(&port, fingerprint);
                status.lock().port = Some(port);
            })
        });
        Self { _announcement: announcement.and_then(Result::ok), _lease: lease, status }
    }
}

fn log_port(port: &PortStatus, fingerprint: Fingerprint) {
    if let PortStatus::Open(outside) = port {
        let address = ServerAddress::new(*outside, Some(fingerprint));
        tracing::info!("the router opened the port; players on the internet join at {address}");
    } else {
        tracing::warn!("{port}");
    }
}
