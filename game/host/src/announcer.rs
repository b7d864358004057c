//! Helps players to find and reach the server: announces it on the LAN, and asks the router to
//! forward its port, if the settings say so. It also reports whether the hub has accepted the server.

use std::net::SocketAddr;
use std::sync::Arc;

use gloam_connect::ServerAddress;
use gloam_discovery::{
    Announcement, HostingStatus, HubStatus, PortLease, PortStatus, Registration,
};
use gloam_quic::Fingerprint;
use parking_lot::Mutex;

use crate::settings::{Settings, Text};

/// Dropping this ends the announcement, and has the router stop forwarding the port.
pub struct Announcer {
    _announcement: Option<Announcement>,
    _lease: Option<PortLease>,
    /// Whether the announcement and the port forwarding have worked, to show to a player who hosts.
    /// The host of a dedicated server reads the log instead.
    pub status: Arc<Mutex<HostingStatus>>,
}

impl Announcer {
    pub fn start(settings: &Settings, socket: SocketAddr, fingerprint: Fingerprint) -> Self {
        let status = Arc::new(Mutex::new(HostingStatus::default()));
        let mut announcer = Self { _announcement: None, _lease: None, status: status.clone() };
        if let Some(Text(hub)) = settings.hub.clone() {
            status.lock().hub = Some(HubStatus { hub, registration: Registration::Pending });
        }
        if settings.lan() {
            match Announcement::start(socket, fingerprint) {
                Ok(announcement) => announcer._announcement = Some(announcement),
                Err(error) => {
                    tracing::warn!("the server is not announced: {error}");
                    status.lock().lan_problem = Some(error.to_string());
                }
            }
        }
        if settings.open_port() {
            status.lock().port = Some(PortStatus::Asking);
            announcer._lease = Some(PortLease::start(socket.port(), move |port| {
                log_port(&port, fingerprint);
                status.lock().port = Some(port);
            }));
        }
        announcer
    }

    /// Tells the host that the state of the registration has changed.
    pub fn report_registration(&self, registration: Registration) {
        let Some(status) = &mut self.status.lock().hub else { return };
        status.registration = registration;
        match registration {
            Registration::Failed(_) => tracing::warn!("{status}; the server keeps trying"),
            _ => tracing::info!("{status}"),
        }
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
