//! Appends numbers to a string of bits.

use super::code::{Code, TruncatedBinary};

/// Collects bits in a register and stores them 32 at a time. [`clear`](Self::clear) keeps the
/// buffer, so a writer that is used again does not allocate.
#[derive(Default)]
pub(crate) struct Writer {
    bytes: Vec<u8>,
    /// The lowest `pending_bits` bits have not been stored in `bytes` yet.
    pending: u64,
    /// Less than 32 between calls.
    pending_bits: u32,
}

impl Writer {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.pending_bits = 0;
    }

    pub fn bits_written(&self) -> u32 {
        self.bytes.len() as u32 * u8::BITS + self.pending_bits
    }

    #[inline]
    pub fn flag(&mut self, flag: bool) {
        self.fixed(1, flag.into());
    }

    /// Writes `value` in exactly `bits` bits. The value must fit, and `bits` is at most 32.
    #[inline]
    pub fn fixed(&mut self, bits: u32, value: u32) {
        debug_assert!(bits <= u32::BITS && u64::from(value) >> bits == 0);
        self.pending = self.pending << bits | u64::from(value);
        self.pending_bits += bits;
        if self.pending_bits >= u32::BITS {
            self.pending_bits -= u32::BITS;
            let word = (self.pending >> self.pending_bits) as u32;
            self.bytes.extend_from_slice(&word.to_be_bytes());
        }
    }

    /// Writes `value + 2^order` in binary, after as many zeros as tell the reader its width.
    #[inline]
    pub fn unsigned(&mut self, code: Code, value: u32) {
        let biased = u64::from(value) + (1 << code.order);
        let width = biased.ilog2() + 1;
        let zeros = width - 1 - code.order;
        if zeros + width <= u32::BITS {
            self.fixed(zeros + width, biased as u32);
        } else {
            self.long_codeword(zeros, width, biased);
        }
    }

    /// Writes a codeword of more than 32 bits in parts. `biased` itself can be 33 bits wide.
    #[cold]
    fn long_codeword(&mut self, zeros: u32, width: u32, biased: u64) {
        self.fixed(zeros, 0);
        self.fixed(width - 1, (biased >> 1) as u32);
        self.flag(biased & 1 == 1);
    }

    /// Writes `value` with zigzag coding, which maps 0, -1, 1, -2, … to 0, 1, 2, 3, ….
    #[inline]
    pub fn signed(&mut self, code: Code, value: i32) {
        self.unsigned(code, ((value << 1) ^ (value >> 31)).cast_unsigned());
    }

    /// Writes `value` ones, and then a zero unless `value` is `max`. `max` is less than 32.
    #[inline]
    pub fn unary(&mut self, value: u32, max: u32) {
        let ones = (1 << value) - 1;
        if value < max {
            self.fixed(value + 1, ones << 1);
        } else {
            self.fixed(value, ones);
        }
    }

    /// Writes one of the equally likely numbers in `0..count`.
    #[inline]
    pub fn truncated_binary(&mut self, count: u32, value: u32) {
        let TruncatedBinary { short_bits, short_codewords } = TruncatedBinary::for_count(count);
        if value < short_codewords {
            self.fixed(short_bits, value);
        } else {
            self.fixed(short_bits + 1, value + short_codewords);
        }
    }

    /// Pads the last byte with zeros, and returns all that has been written.
    pub fn finish(&mut self) -> &[u8] {
        let word = (self.pending << (u32::BITS - self.pending_bits)) as u32;
        let length = self.bytes.len() + self.pending_bits.div_ceil(u8::BITS) as usize;
        self.bytes.extend_from_slice(&word.to_be_bytes());
        self.bytes.truncate(length);
        self.pending_bits = 0;
        &self.bytes
    }

    /// Does the same as [`finish`](Self::finish), and gives up the buffer.
    pub fn into_bytes(mut self) -> Vec<u8> {
        self.finish();
        self.bytes
    }
}
