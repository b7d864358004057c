//! Collects all the *stamps* of a file, which say when each datagram was sent or arrived, from both
//! ends of the link.

use gloam_client::LinkEnd;
use gloam_netcode::Stamps;

use crate::format::record::ByteReader;
use crate::format::stamp_coder::StampCoder;
use crate::format::{MAX_FRAMES, ReplayError};

/// An end sends and receives at most one datagram in a tick, and a tick has two frames, so an
/// undamaged file stays well under this limit.
const MAX_STAMPS_PER_LIST: usize = MAX_FRAMES as usize;

#[derive(Default)]
pub(super) struct LinkStamps {
    pub client: Stamps,
    pub server: Stamps,
    client_coder: StampCoder,
    server_coder: StampCoder,
}

impl LinkStamps {
    /// Adds a record of the stamps that were made at one `end`.
    pub fn read(&mut self, end: LinkEnd, record: ByteReader) -> Result<(), ReplayError> {
        let (coder, stamps) = match end {
            LinkEnd::Client => (&mut self.client_coder, &mut self.client),
            LinkEnd::Server => (&mut self.server_coder, &mut self.server),
        };
        coder.read(record, stamps)?;
        if stamps.sent.len().max(stamps.arrived.len()) > MAX_STAMPS_PER_LIST {
            return Err(ReplayError::TooLarge);
        }
        Ok(())
    }
}
