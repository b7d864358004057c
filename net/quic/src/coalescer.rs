//! Holds back QUIC's own frames, such as acknowledgements, so that they share the game's next packet.
//!
//! Each end also asks the other to acknowledge rarely, but quinn never resends that request if it is
//! lost. On a narrow link it often is lost, and packets that hold only an acknowledgement would then
//! crowd out the game's.

use std::time::{Duration, Instant};

/// The longest that a frame is held. The peer has been told to expect this delay.
pub(crate) const MAX_ACK_DELAY: Duration = Duration::from_millis(100);
/// Frames are held only for this long after the game's last datagram, since another may never come.
/// It is longer than the interval between datagrams at a game's lowest send rate.
const MAX_DATAGRAM_GAP: Duration = Duration::from_millis(300);

/// Decides whether a flush of one connection sends now, or waits for the game's next datagram.
#[derive(Default)]
pub(crate) struct Coalescer {
    /// Whether the game has queued a datagram since the last send.
    has_datagram: bool,
    /// Until this time, another datagram is expected.
    expects_datagram_until: Option<Instant>,
    /// At this time, held frames are sent even without a datagram.
    hold_until: Option<Instant>,
}

impl Coalescer {
    /// Notes that the game has queued a datagram, which the next flush must send.
    pub fn note_datagram(&mut self) {
        self.has_datagram = true;
    }

    /// Whether a flush with nothing urgent should send nothing.
    pub fn is_holding(&self, now: Instant) -> bool {
        !self.has_datagram && self.hold_until.is_some_and(|until| now < until)
    }

    /// Notes that everything queued is being sent, and starts the next hold if datagrams are flowing.
    pub fn note_send(&mut self, now: Instant) {
        if self.has_datagram {
            self.has_datagram = false;
            self.expects_datagram_until = Some(now + MAX_DATAGRAM_GAP);
        }
        let expects_datagram = self.expects_datagram_until.is_some_and(|until| now < until);
        self.hold_until = expects_datagram.then(|| now + MAX_ACK_DELAY);
    }

    /// Returns when the current hold ends.
    pub fn next_timeout(&self) -> Option<Instant> {
        self.hold_until
    }
}
