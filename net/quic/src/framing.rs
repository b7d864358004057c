//! Frames messages on a byte stream. Each frame is a length, as four little-endian bytes, and a body.

const HEADER_BYTES: usize = 4;

/// Returns `message` behind its length.
pub(crate) fn frame(message: &[u8]) -> Vec<u8> {
    let length = u32::try_from(message.len()).unwrap_or(u32::MAX);
    [&length.to_le_bytes(), message].concat()
}

/// A frame's header announces a message that is longer than the receiver allows.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a message of {length_bytes} bytes is over the limit of {limit_bytes}")]
pub struct TooLong {
    /// The length that the header announces.
    pub length_bytes: usize,
    /// The longest message that the receiver allows.
    pub limit_bytes: usize,
}

/// Reassembles messages from a stream that arrives in arbitrary pieces.
///
/// It buffers at most one message, and allocates only for bytes that have arrived, so a peer cannot
/// reserve memory by announcing a length.
pub struct Deframer {
    limit_bytes: usize,
    /// The part of the current frame that has arrived, with its header.
    partial: Vec<u8>,
}

impl Deframer {
    /// Returns a deframer that refuses messages longer than `limit_bytes`.
    pub fn new(limit_bytes: usize) -> Self {
        Self { limit_bytes, partial: Vec::new() }
    }

    /// Takes the stream's next bytes, and calls `on_message` for each message that they complete.
    pub fn feed(
        &mut self,
        mut bytes: &[u8],
        mut on_message: impl FnMut(&[u8]),
    ) -> Result<(), TooLong> {
        loop {
            let missing_bytes = self.frame_bytes()? - self.partial.len();
            if missing_bytes == 0 {
                // The buffer is not reused, so that one large message does not hold its memory.
                let frame = std::mem::take(&mut self.partial);
                on_message(&frame[HEADER_BYTES..]);
                continue;
            }
            if bytes.is_empty() {
                return Ok(());
            }
            let (taken, rest) = bytes.split_at(missing_bytes.min(bytes.len()));
            self.partial.extend_from_slice(taken);
            bytes = rest;
        }
    }

    /// Returns the size of the current frame, or of a header while the header is incomplete.
    fn frame_bytes(&self) -> Result<usize, TooLong> {
        let Some(header) = self.partial.first_chunk() else { return Ok(HEADER_BYTES) };
        let length_bytes = u32::from_le_bytes(*header) as usize;
        if length_bytes > self.limit_bytes {
            return Err(TooLong { length_bytes, limit_bytes: self.limit_bytes });
        }
        Ok(HEADER_BYTES + length_bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_message_is_refused_from_its_header_alone() {
        let refusal = Deframer::new(10).feed(&[0xff; 4], |_| panic!("no message has arrived"));
        assert_eq!(refusal, Err(TooLong { length_bytes: u32::MAX as usize, limit_bytes: 10 }));
    }

    #[test]
    fn messages_survive_any_split_of_the_stream() {
        let sent = [&b""[..], b"a", b"", b"0123456789"];
        let stream = sent.map(frame).concat();
        for chunk_bytes in 1..=stream.len() {
            let mut deframer = Deframer::new(10);
            let mut received = Vec::new();
            for chunk in stream.chunks(chunk_bytes) {
                deframer.feed(chunk, |message| received.push(message.to_vec())).unwrap();
            }
            assert_eq!(received, sent);
        }
    }
}
