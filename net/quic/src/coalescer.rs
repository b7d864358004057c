//! Makes QUIC's own frames wait for the game's next packet, while datagrams are flowing.
//!
//! Each end asks the other for few acknowledgements, but quinn never resends that request if it is
//! lost. On a narrow link it often is, and bare acknowledgements would then crowd out the game.

use std::time::{Duration, Instant};

/// The longest that a frame waits. The peer has been asked to expect this much.
pub(crate) const MAX_ACK_DELAY: Duration = Duration::from_millis(100);
/// Datagrams count as flowing for this long, which covers the slowest rate that a game sends at.
const FLOW_GAP: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(crate) struct Coalescer {
    has_datagram: bool,
    flowing_until: Option<Instant>,
    held_until: Option<Instant>,
}

impl Coalescer {
    pub fn note_datagram(&mut self) {
        self.has_datagram = true;
    }

    /// Whether frames that are not urgent must go on waiting.
    pub fn is_holding(&self, now: Instant) -> bool {
        !self.has_datagram && self.held_until.is_some_and(|until| now < until)
    }

    /// Whether to send what is ready.
    pub fn lets_through(&mut self, now: Instant, is_urgent: bool) -> bool {
        if !is_urgent && self.is_holding(now) {
            return false;
        }
        if std::mem::take(&mut self.has_datagram) {
            self.flowing_until = Some(now + FLOW_GAP);
        }
        let is_flowing = self.flowing_until.is_some_and(|until| now < until);
        self.held_until = is_flowing.then(|| now + MAX_ACK_DELAY);
        true
    }

    pub fn next_timeout(&self) -> Option<Instant> {
        self.held_until
    }
}
