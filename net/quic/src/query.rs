//! The packets of a status query, which anyone may send to a server's port without a connection.
//!
//! A query is one packet outside QUIC: the application's `query_magic`, a nonce, and padding. The
//! reply is its `reply_magic`, the same nonce, and a body that the game chooses. A reply is never
//! larger than its query, so a forged source address cannot be used to amplify an attack.

use crate::application::Application;

/// The size to which a query is padded.
pub(crate) const QUERY_BYTES: usize = 1200;

/// Random bytes that tie a reply to its query.
pub(crate) type Nonce = [u8; 8];

pub(crate) fn encode_query(application: &Application, nonce: Nonce) -> Vec<u8> {
    let mut packet = [&application.query_magic[..], &nonce].concat();
    packet.resize(QUERY_BYTES, 0);
    packet
}

pub(crate) fn is_query(application: &Application, packet: &[u8]) -> bool {
    packet.len() >= QUERY_BYTES && packet.starts_with(&application.query_magic)
}

/// Returns the reply to `query`, or `None` if it would be larger than the query.
pub(crate) fn encode_reply(
    application: &Application,
    query: &[u8],
    body: &[u8],
) -> Option<Vec<u8>> {
    let nonce: &Nonce = query.strip_prefix(&application.query_magic)?.first_chunk()?;
    let reply = [&application.reply_magic[..], nonce, body].concat();
    (reply.len() <= query.len()).then_some(reply)
}

/// Returns the body of `packet`, if it is the reply to the query that had this nonce.
pub(crate) fn decode_reply<'a>(
    application: &Application,
    packet: &'a [u8],
    nonce: Nonce,
) -> Option<&'a [u8]> {
    packet.strip_prefix(&application.reply_magic)?.strip_prefix(&nonce)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::TEST_GAME;

    #[test]
    fn a_short_packet_is_not_a_query() {
        let query = encode_query(&TEST_GAME, [7; 8]);
        assert!(is_query(&TEST_GAME, &query));
        assert!(!is_query(&TEST_GAME, &query[..QUERY_BYTES - 1]));
    }

    #[test]
    fn a_reply_is_never_larger_than_its_query_and_is_not_a_query_itself() {
        let query = encode_query(&TEST_GAME, [7; 8]);
        let replies: Vec<_> = (0..2000)
            .filter_map(|body_bytes| encode_reply(&TEST_GAME, &query, &vec![0; body_bytes]))
            .collect();
        assert_eq!(replies.iter().map(Vec::len).max(), Some(QUERY_BYTES));
        assert!(!replies.iter().any(|reply| is_query(&TEST_GAME, reply)));
    }

    #[test]
    fn a_reply_counts_only_with_the_nonce_of_its_query() {
        let reply = encode_reply(&TEST_GAME, &encode_query(&TEST_GAME, [7; 8]), b"body").unwrap();
        assert_eq!(decode_reply(&TEST_GAME, &reply, [7; 8]), Some(&b"body"[..]));
        assert_eq!(decode_reply(&TEST_GAME, &reply, [8; 8]), None);
    }
}
