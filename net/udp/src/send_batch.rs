//! Collects outgoing packets, so that one system call can send many.

use std::ops::Range;

use crate::route::Route;

/// A full batch is sent at once, so that the first players of a tick do not wait for the last.
const MAX_PACKETS: usize = 64;

/// Packets that wait to be sent together.
#[derive(Default)]
pub struct SendBatch {
    /// The packets' contents, one after another.
    bytes: Vec<u8>,
    /// Each packet's route, and its place in `bytes`.
    packets: Vec<(Route, Range<usize>)>,
}

impl SendBatch {
    /// Adds a copy of a packet.
    pub fn push(&mut self, route: Route, contents: &[u8]) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(contents);
        self.packets.push((route, start..self.bytes.len()));
    }

    /// Whether the batch should be sent now.
    pub fn is_full(&self) -> bool {
        self.packets.len() >= MAX_PACKETS
    }

    pub(crate) fn packets(&self) -> impl Iterator<Item = (Route, &[u8])> {
        self.packets.iter().map(|(route, range)| (*route, &self.bytes[range.clone()]))
    }

    /// Empties the batch, and keeps its memory.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.packets.clear();
    }
}
