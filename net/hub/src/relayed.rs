//! A packet on the relay: one byte, the guest's session, and a payload that the hub cannot read.

const MARKER: u8 = 1;
/// What the relay adds to each packet.
pub const RELAY_HEADER_BYTES: usize = 1 + size_of::<u64>();
/// The hub relays no larger packet.
pub(crate) const MAX_RELAYED_BYTES: usize = 1500;

/// Replaces the contents of `packet` with `payload` behind the relay's header.
pub(crate) fn wrap(session: u64, payload: &[u8], packet: &mut Vec<u8>) {
    packet.clear();
    packet.push(MARKER);
    packet.extend_from_slice(&session.to_be_bytes());
    packet.extend_from_slice(payload);
}

/// Returns the session and the payload. Only a packet to or from a hub can be read in this way.
pub(crate) fn unwrap(packet: &[u8]) -> Option<(u64, &[u8])> {
    let (session, payload) = packet.strip_prefix(&[MARKER])?.split_first_chunk()?;
    Some((u64::from_be_bytes(*session), payload))
}

/// Returns the payload of a packet that came from a hub, unless it is one of the hub's own messages.
pub fn relayed_payload(packet: &[u8]) -> Option<&[u8]> {
    unwrap(packet).map(|(_, payload)| payload)
}
