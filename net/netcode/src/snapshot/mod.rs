//! Snapshots, which carry views from the server to a client.
//!
//! A snapshot is one datagram: a [`Header`], a [`Receipt`](crate::input::Receipt) for the client's
//! commands, and the view as a delta against a *baseline*, which is an earlier view that both ends
//! have. A *full snapshot* has no baseline, and is a delta against the empty view.

mod baseline;
mod bit_counts;
mod budget;
mod decoder;
mod delta;
mod encoder;
mod header;
mod polar_cache;
mod sent_history;
#[cfg(test)]
mod tests;
mod velocity_code;
mod workspace;

pub use bit_counts::{BitCounts, COUNTED_KINDS, FieldBits};
pub(crate) use decoder::{Decoder, Snapshot};
pub(crate) use encoder::Encoder;
pub(crate) use header::Header;
pub use workspace::SnapshotWorkspace;
