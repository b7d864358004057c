//! What clients are told of the settings.

use std::sync::Arc;

use gloam_protocol::{ContentHash, Message, PackedContent, Reply, SentContent};
use gloam_rules::Tuning;
use gloam_rules::taming::{Content, Rules};

use crate::Config;

/// Each account holds the one that it plays by.
#[derive(Debug, PartialEq)]
pub(crate) struct Welcome {
    tuning: Arc<Tuning>,
    content: Arc<Content>,
    packed: PackedContent,
    /// Encoded once, since they are the same for all.
    with_content: Vec<u8>,
    with_hash: Vec<u8>,
}

impl Welcome {
    pub fn new(config: &Config) -> Self {
        Self::with_packed(config, PackedContent::pack(&config.content))
    }

    /// The welcome for new settings, unless it would be this one again.
    pub fn revised(&self, config: &Config) -> Option<Self> {
        let revised = match config.content == self.content {
            true => Self::with_packed(config, self.packed.clone()),
            false => Self::new(config),
        };
        (revised.with_hash != self.with_hash).then_some(revised)
    }

    pub fn content_hash(&self) -> ContentHash {
        self.packed.hash()
    }

    pub fn rules(&self) -> Rules<'_> {
        Rules::new(&self.tuning, &self.content)
    }

    /// For a client that has `kept` these contents. Afterwards it is sure to have only this one.
    pub fn message_for(&self, kept: &mut Vec<ContentHash>) -> Vec<u8> {
        let hash = self.packed.hash();
        let has_content = std::mem::replace(kept, vec![hash]).contains(&hash);
        if has_content { self.with_hash.clone() } else { self.with_content.clone() }
    }

    fn with_packed(config: &Config, packed: PackedContent) -> Self {
        let encode = |content| {
            let Config { tuning, modes, grace, .. } = config.clone();
            Reply::Welcome { tuning, content, modes, grace }.encode()
        };
        Self {
            tuning: config.tuning.clone(),
            content: config.content.clone(),
            with_content: encode(SentContent::Packed(packed.bytes().clone())),
            with_hash: encode(SentContent::Kept(packed.hash())),
            packed,
        }
    }
}
