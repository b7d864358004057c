//! The welcome message, which gives a client the server's tuning, content and modes.

use std::sync::Arc;

use gloam_protocol::{ContentHash, Message, PackedContent, Reply, SentContent};
use gloam_rules::Tuning;
use gloam_rules::taming::{Content, Rules};

use crate::Config;

/// One version of the welcome. Each account keeps the version that its player was last sent.
#[derive(Debug, PartialEq)]
pub(crate) struct Welcome {
    tuning: Arc<Tuning>,
    content: Arc<Content>,
    packed: PackedContent,
    /// The encoded message with the whole content. It is the same for every client.
    with_content: Vec<u8>,
    /// The encoded message with only the content's hash, for a client that has the content cached.
    with_hash: Vec<u8>,
}

impl Welcome {
    pub fn new(config: &Config) -> Self {
        Self::with_packed(config, PackedContent::pack(&config.content))
    }

    /// Returns the welcome for new settings, or `None` if it would be the same as this one.
    pub fn revised(&self, config: &Config) -> Option<Self> {
        let revised = if config.content == self.content {
            Self::with_packed(config, self.packed.clone())
        } else {
            Self::new(config)
        };
        (revised.with_hash != self.with_hash).then_some(revised)
    }

    pub fn content_hash(&self) -> ContentHash {
        self.packed.hash()
    }

    pub fn rules(&self) -> Rules<'_> {
        Rules::new(&self.tuning, &self.content)
    }

    /// Returns the message for a client that has cached the contents whose hashes are in `kept`.
    /// Afterwards `kept` lists only this welcome's content, because the client may drop the others.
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
