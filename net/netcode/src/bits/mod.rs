//! Writes and reads numbers bit by bit, in codes that are shorter for smaller numbers.
//!
//! Bits fill each byte from its most significant end, and zeros pad the last byte.

mod code;
mod malformed;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use code::Code;
pub use malformed::Malformed;
pub(crate) use reader::Reader;
pub(crate) use writer::Writer;
