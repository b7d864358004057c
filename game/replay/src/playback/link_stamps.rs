//! Collects all the stamps of a file, from both ends of the link.

use gloam_client::LinkEnd;
use gloam_netcode::Stamps;

use crate::format::record::ByteReader;
use crate::format::stamp_coder::StampCoder;
use crate::format::{MAX_FRAMES, ReplayError};

/// An end sends and receives at most one datagram in a tick, so no true list is half this long.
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
