//! Detects that the server's port has closed, when the server stopped without closing the connection.

use std::time::Duration;

use gloam_netcode::transport::ClientEvent;

/// This is longer than QUIC's keep-alive interval, so a live server sends a packet within it.
const MIN_SILENCE: Duration = Duration::from_millis(1200);

/// Anyone can forge an ICMP "port unreachable" report. So the port counts as closed only if such
/// reports go on for [`MIN_SILENCE`], while no packet comes from the server.
#[derive(Default)]
pub(crate) struct ClosedPortDetector {
    /// When the first report since the server's last packet arrived.
    first_refused_at: Option<Duration>,
    received_bytes: u64,
}

impl ClosedPortDetector {
    /// Takes each event of the transport. Returns whether this event shows that the port has closed.
    pub fn observe(&mut self, now: Duration, event: ClientEvent<'_>) -> bool {
        match event {
            ClientEvent::PortRefused => {
                let first_refused_at = *self.first_refused_at.get_or_insert(now);
                now >= first_refused_at + MIN_SILENCE
            }
            ClientEvent::Path(path) if path.received_bytes != self.received_bytes => {
                self.received_bytes = path.received_bytes;
                self.first_refused_at = None;
                false
            }
            _ => false,
        }
    }
}
