//! Notices that the server's port has closed, although no goodbye came.

use std::time::Duration;

use gloam_netcode::transport::ClientEvent;

/// Longer than the pause between two of QUIC's keep-alives, so a live server is heard within it.
const SILENCE: Duration = Duration::from_millis(1200);

/// A refusal can be forged, so refusals count only while nothing comes from the server.
#[derive(Default)]
pub(crate) struct ClosedPortDetector {
    /// When the first refusal since the server's last packet came.
    refused_at: Option<Duration>,
    received_bytes: u64,
}

impl ClosedPortDetector {
    /// Takes each event of the transport. Says whether this one shows that the port has closed.
    pub fn observe(&mut self, now: Duration, event: ClientEvent<'_>) -> bool {
        match event {
            ClientEvent::PortRefused => {
                return now >= *self.refused_at.get_or_insert(now) + SILENCE;
            }
            ClientEvent::Path(path) if path.received_bytes != self.received_bytes => {
                self.received_bytes = path.received_bytes;
                self.refused_at = None;
            }
            _ => {}
        }
        false
    }
}
