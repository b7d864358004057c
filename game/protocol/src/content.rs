//! How a server's content, such as its species and moves, reaches clients. It is compressed, and
//! sent only to the clients that do not have it yet.

use std::fmt;
use std::sync::Arc;

use gloam_netcode::transport::MAX_REPLY_BYTES;
use gloam_rules::taming::Content;
use miniz_oxide::deflate::{CompressionLevel, compress_to_vec};
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Message, Unreadable};

/// How many servers' contents a client caches, and names in its hello.
pub const MAX_KEPT_CONTENTS: usize = 8;

/// The SHA-256 of a [`PackedContent`]. Each end computes the hash itself, so neither a damaged file
/// nor another server's content can be mistaken for the right content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContentHash(pub [u8; 32]);

impl fmt::Display for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

/// The content, as a welcome carries it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SentContent {
    /// The bytes of a [`PackedContent`].
    Packed(Arc<[u8]>),
    /// The client already has the content: its hello named this hash, or the previous welcome had
    /// the same content.
    Kept(ContentHash),
}

/// Content that has been encoded and then compressed with DEFLATE.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackedContent {
    bytes: Arc<[u8]>,
    hash: ContentHash,
}

impl Message for Content {}

impl PackedContent {
    /// Encodes and compresses content.
    pub fn pack(content: &Content) -> Self {
        let level = CompressionLevel::DefaultLevel as u8;
        Self::from_bytes(compress_to_vec(&content.encode(), level).into())
    }

    /// Takes bytes from a welcome or from the cache, and computes their hash.
    pub fn from_bytes(bytes: Arc<[u8]>) -> Self {
        Self { hash: ContentHash(Sha256::digest(&bytes).into()), bytes }
    }

    pub fn bytes(&self) -> &Arc<[u8]> {
        &self.bytes
    }

    pub fn hash(&self) -> ContentHash {
        self.hash
    }

    /// Decompresses and decodes the content. The caller still has to validate it.
    pub fn unpack(&self) -> Result<Content, Unreadable> {
        let encoded = decompress_to_vec_with_limit(&self.bytes, MAX_REPLY_BYTES);
        Content::decode(&encoded.map_err(|_| Unreadable)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_shrinks_and_comes_back_whole() {
        let content = Content::built_in();
        let packed = PackedContent::pack(&content);
        assert!(packed.bytes().len() < content.encode().len() * 2 / 3);
        assert_eq!(packed.unpack(), Ok(content));
    }

    #[test]
    fn what_would_inflate_past_the_limit_is_refused() {
        let mut content = Content::built_in();
        content.species[0].lore = "x".repeat(MAX_REPLY_BYTES);
        assert_eq!(PackedContent::pack(&content).unpack(), Err(Unreadable));
    }
}
