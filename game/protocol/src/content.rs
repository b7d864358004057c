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
    use gloam_rules::Biome;
    use gloam_rules::taming::{Curve, Hundredths, Key, LearnedMove, MoveEffect, Reward, Trait};

    use super::*;

    #[test]
    fn content_shrinks_and_comes_back_whole() {
        let content = Content::built_in();
        let packed = PackedContent::pack(&content);
        assert!(packed.bytes().len() < content.encode().len() * 2 / 3);
        assert_eq!(packed.unpack(), Ok(content));
    }

    /// Adds copies of the last entry, each under a key of its own, until the content is invalid.
    fn fill<T: Clone>(
        content: &mut Content,
        list: fn(&mut Content) -> &mut Vec<T>,
        key: fn(&mut T) -> &mut Key,
    ) {
        let last = list(content).last().unwrap().clone();
        for step in (0..13).rev().map(|power| 1 << power) {
            let length = list(content).len();
            for number in length..length + step {
                let mut copy = last.clone();
                *key(&mut copy) = Key(number.to_string());
                list(content).push(copy);
            }
            if content.validate().is_err() {
                list(content).truncate(length);
            }
        }
    }

    /// Every list is full of entries with the most fields and the largest numbers, and the rest of
    /// the text is spent on descriptions.
    fn largest_content() -> Content {
        let mut content = Content::built_in();
        let mut known = content.move_of(&"coal-bite".into()).clone();
        known.key = "m".into();
        known.description = "x".into();
        known.effect = Some(MoveEffect::Quick);
        content.moves.push(known);
        let mut species = content.species_of(&"core.blazegnaw".into()).clone();
        let steepest = Curve { base: 1000, a: Hundredths(5000), b: Curve::MAX_B };
        species.key = "s".into();
        species.lore = "x".repeat(128);
        species.stats = species.stats.map(|_, _| steepest);
        species.biomes = Biome::ALL.to_vec();
        species.other_traits = Trait::OF_SPECIES.to_vec();
        species.moves = ["m"; 4].map(Key::from);
        species.learns = vec![LearnedMove { level: 100, known: "m".into() }; 16];
        content.species.push(species);
        let reward =
            Reward { gold: u32::MAX, essence: u32::MAX, items: vec!["fang-charm".into(); 8] };
        content.contracts.last_mut().unwrap().reward = reward.clone();
        content.milestones.last_mut().unwrap().reward = reward;
        content.guardians.last_mut().unwrap().is_last = false;
        fill(&mut content, |all| &mut all.chains, |entry| &mut entry.key);
        fill(&mut content, |all| &mut all.guardians, |entry| &mut entry.key);
        fill(&mut content, |all| &mut all.temperaments, |entry| &mut entry.key);
        fill(&mut content, |all| &mut all.items, |entry| &mut entry.key);
        fill(&mut content, |all| &mut all.contracts, |entry| &mut entry.key);
        fill(&mut content, |all| &mut all.milestones, |entry| &mut entry.key);
        fill(&mut content, |all| &mut all.cosmetics, |entry| &mut entry.key);
        fill(&mut content, |all| &mut all.caves, |entry| &mut entry.key);
        fill(&mut content, |all| &mut all.species, |entry| &mut entry.key);
        fill(&mut content, |all| &mut all.moves, |entry| &mut entry.key);
        let mut lengthened = 0;
        for step in (0..13).rev().map(|power| 1 << power) {
            let mut longer = content.clone();
            for known in longer.moves.iter_mut().skip(lengthened).take(step) {
                known.description = "x".repeat(128);
            }
            if longer.validate().is_ok() {
                content = longer;
                lengthened += step;
            }
        }
        assert!(lengthened < Content::MAX_MOVES, "the text is not at its limit");
        content
    }

    #[test]
    fn the_largest_valid_content_fits_one_message_even_uncompressed() {
        /// The rest of a welcome is a name, a message of the day and the tuning.
        const WELCOME_BYTES: usize = 8 * 1024;
        let content = largest_content();
        let sizes = [content.species.len(), content.moves.len()];
        assert_eq!(sizes, [Content::MAX_SPECIES, Content::MAX_MOVES]);
        let bytes = content.encode().len();
        assert!(bytes + WELCOME_BYTES <= MAX_REPLY_BYTES, "{bytes}");
        assert_eq!(PackedContent::pack(&content).unpack(), Ok(content));
    }

    #[test]
    fn what_would_inflate_past_the_limit_is_refused() {
        let mut content = Content::built_in();
        content.species[0].lore = "x".repeat(MAX_REPLY_BYTES);
        assert_eq!(PackedContent::pack(&content).unpack(), Err(Unreadable));
    }
}
