//! Reads the numbers that a [`Writer`](super::Writer) wrote. The bytes come from the network, so
//! every read can fail and none can panic.

use super::code::{Code, TruncatedBinary};
use super::malformed::Malformed;

/// Each method that reads is the inverse of the writer's method of the same name.
pub(crate) struct Reader<'a> {
    /// The bytes that have not been loaded into `window` yet.
    unloaded: &'a [u8],
    /// The next `window_bits` bits, from the most significant end, followed by zeros.
    window: u64,
    window_bits: u32,
    total_bytes: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { unloaded: bytes, window: 0, window_bits: 0, total_bytes: bytes.len() }
    }

    pub fn bits_read(&self) -> u32 {
        (self.total_bytes - self.unloaded.len()) as u32 * u8::BITS - self.window_bits
    }

    #[inline]
    pub fn flag(&mut self) -> Result<bool, Malformed> {
        Ok(self.fixed(1)? == 1)
    }

    #[inline]
    pub fn fixed(&mut self, bits: u32) -> Result<u32, Malformed> {
        if self.window_bits < bits {
            self.refill();
            if self.window_bits < bits {
                return Err(Malformed::Truncated);
            }
        }
        // Two shifts, because a single shift by 64 would overflow when `bits` is zero.
        let value = (self.window >> u32::BITS >> (u32::BITS - bits)) as u32;
        self.window <<= bits;
        self.window_bits -= bits;
        Ok(value)
    }

    pub fn unsigned(&mut self, code: Code) -> Result<u32, Malformed> {
        if self.window == 0 {
            self.refill();
        }
        let zeros = self.window.leading_zeros().min(self.window_bits);
        let bits_after_leading_one = zeros + code.order;
        if bits_after_leading_one > u32::BITS {
            return Err(Malformed::OutOfRange("number"));
        }
        if zeros == self.window_bits {
            return Err(Malformed::Truncated);
        }
        self.window <<= zeros + 1;
        self.window_bits -= zeros + 1;
        let biased = (1 << bits_after_leading_one) + u64::from(self.fixed(bits_after_leading_one)?);
        u32::try_from(biased - (1 << code.order)).map_err(|_| Malformed::OutOfRange("number"))
    }

    /// Reads an unsigned number, and refuses one above `max`. The error names the `field`.
    pub fn at_most(&mut self, code: Code, max: u32, field: &'static str) -> Result<u32, Malformed> {
        let value = self.unsigned(code)?;
        if value > max {
            return Err(Malformed::OutOfRange(field));
        }
        Ok(value)
    }

    pub fn signed(&mut self, code: Code) -> Result<i32, Malformed> {
        let zigzag = self.unsigned(code)?;
        Ok((zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed())
    }

    pub fn unary(&mut self, max: u32) -> Result<u32, Malformed> {
        let mut value = 0;
        while value < max && self.flag()? {
            value += 1;
        }
        Ok(value)
    }

    pub fn truncated_binary(&mut self, count: u32) -> Result<u32, Malformed> {
        let TruncatedBinary { short_bits, short_codewords } = TruncatedBinary::for_count(count);
        let prefix = self.fixed(short_bits)?;
        if prefix < short_codewords {
            return Ok(prefix);
        }
        Ok((prefix << 1 | self.fixed(1)?) - short_codewords)
    }

    /// Fails if more is left unread than the padding of the last byte.
    pub fn finish(self) -> Result<(), Malformed> {
        if !self.unloaded.is_empty() || self.window_bits >= u8::BITS {
            return Err(Malformed::TrailingBytes);
        }
        Ok(())
    }

    /// Loads as many whole bytes into the window as fit.
    fn refill(&mut self) {
        while self.window_bits <= u64::BITS - u8::BITS
            && let Some(&byte) = self.unloaded.split_off_first()
        {
            self.window_bits += u8::BITS;
            self.window |= u64::from(byte) << (u64::BITS - self.window_bits);
        }
    }
}
