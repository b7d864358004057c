//! Messages on a byte stream: each is its length, as four little-endian bytes, then its body.

const HEADER_BYTES: usize = 4;

pub(crate) fn frame(message: &[u8]) -> Vec<u8> {
    let length = u32::try_from(message.len()).unwrap_or(u32::MAX);
    [&length.to_le_bytes(), message].concat()
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a message of {length} bytes is over the limit of {limit}")]
pub struct TooLong {
    pub length: usize,
    pub limit: usize,
}

/// Puts messages back together. It holds only bytes that have arrived, and never more than one
/// message of an allowed length.
pub struct Deframer {
    limit: usize,
    partial: Vec<u8>,
}

impl Deframer {
    pub fn new(limit: usize) -> Self {
        Self { limit, partial: Vec::new() }
    }

    pub fn feed(&mut self, mut bytes: &[u8], mut found: impl FnMut(&[u8])) -> Result<(), TooLong> {
        loop {
            let wanted = HEADER_BYTES + self.announced_length()?.unwrap_or(0) - self.partial.len();
            if wanted == 0 {
                // Taking it frees the memory, which one large message would otherwise pin.
                found(&std::mem::take(&mut self.partial)[HEADER_BYTES..]);
                continue;
            }
            if bytes.is_empty() {
                return Ok(());
            }
            let (taken, rest) = bytes.split_at(wanted.min(bytes.len()));
            self.partial.extend_from_slice(taken);
            bytes = rest;
        }
    }

    fn announced_length(&self) -> Result<Option<usize>, TooLong> {
        match self.partial.first_chunk().map(|header| u32::from_le_bytes(*header) as usize) {
            Some(length) if length > self.limit => Err(TooLong { length, limit: self.limit }),
            length => Ok(length),
        }
    }
}
