//! The parameters of the two variable-length codes, which the writer and the reader share.

/// An exponential-Golomb code. Numbers below `2^order` take `order + 1` bits, and each doubling
/// past that takes two more bits. A field whose values are usually small gets a low order.
#[derive(Clone, Copy)]
pub(crate) struct Code {
    /// Must be less than 32.
    pub order: u32,
}

/// A truncated binary code, which is the shortest code for a set of equally likely numbers.
pub(super) struct TruncatedBinary {
    /// The length of the short codewords. The other codewords are one bit longer.
    pub short_bits: u32,
    /// The numbers below this one get the short codewords.
    pub short_codewords: u32,
}

impl TruncatedBinary {
    /// Returns the code for the numbers in `0..count`. `count` must not be zero.
    pub fn for_count(count: u32) -> Self {
        let short_bits = count.ilog2();
        Self { short_bits, short_codewords: (2 << short_bits) - count }
    }
}
