//! Decides on which ticks to send, so that the traffic stays under the cap that
//! [`crate::rate_control`] chose.

/// The bytes that IP, UDP and QUIC add to each datagram.
pub(crate) const OVERHEAD_BYTES: usize = 55;
/// A packet is sent at least this often, however low the cap is.
pub(crate) const MAX_INTERVAL_TICKS: u32 = 8;

/// A token bucket of bytes. A packet's size is known only after it is encoded, so a packet may be
/// sent whenever the balance is not negative, and may overdraw it.
#[derive(Default)]
pub(crate) struct Pacer {
    balance_bytes: i32,
    ticks_since_send: u32,
}

impl Pacer {
    /// Counts one tick, and returns whether to send on it. Without a cap, every tick is sent.
    pub fn tick(&mut self, cap_bytes_per_tick: Option<u8>) -> bool {
        self.balance_bytes = match cap_bytes_per_tick {
            Some(cap) => (self.balance_bytes + i32::from(cap)).min(cap.into()),
            None => 0,
        };
        self.ticks_since_send += 1;
        let is_due = self.balance_bytes >= 0 || self.ticks_since_send >= MAX_INTERVAL_TICKS;
        if is_due {
            // A packet that goes out despite a debt also cancels the debt.
            self.balance_bytes = self.balance_bytes.max(0);
            self.ticks_since_send = 0;
        }
        is_due
    }

    /// Charges the bucket for a datagram that was sent.
    pub fn note_send(&mut self, datagram_bytes: usize) {
        self.balance_bytes -= (datagram_bytes + OVERHEAD_BYTES) as i32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sends_in_80_ticks(cap: Option<u8>, wire_bytes: usize) -> usize {
        let mut pacer = Pacer::default();
        let mut sends = 0;
        for _ in 0..80 {
            if pacer.tick(cap) {
                pacer.note_send(wire_bytes - OVERHEAD_BYTES);
                sends += 1;
            }
        }
        sends
    }

    #[test]
    fn larger_packets_go_less_often_but_never_stop() {
        let sends = [60, 80, 240, 1000].map(|wire_bytes| sends_in_80_ticks(Some(60), wire_bytes));
        assert_eq!(sends, [80, 61, 21, 10]);
        assert_eq!(sends_in_80_ticks(None, 1000), 80);
    }
}
