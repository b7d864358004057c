//! Copies received packets into the owned buffers that quinn takes, without allocating for each.

use bytes::BytesMut;

/// Packets up to this size share one allocation. It is small because quinn keeps the buffer of a
/// packet with out-of-order stream data, and a client could otherwise pin much more than it sent.
const REUSED_BYTES: usize = 128;

#[derive(Default)]
pub(super) struct PacketBuffer {
    spare: BytesMut,
}

impl PacketBuffer {
    /// Returns a copy of `packet`. If quinn has dropped the previous copy, its memory is reused.
    pub fn copy(&mut self, packet: &[u8]) -> BytesMut {
        if packet.len() > REUSED_BYTES {
            return packet.into();
        }
        if !self.spare.try_reclaim(packet.len()) {
            self.spare = BytesMut::with_capacity(REUSED_BYTES);
        }
        self.spare.extend_from_slice(packet);
        self.spare.split()
    }
}
