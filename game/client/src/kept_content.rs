//! A cache of the content that servers have sent, so that no server needs to send the same again.

use std::sync::Arc;

use gloam_protocol::{ContentHash, MAX_KEPT_CONTENTS, PackedContent, SentContent};
use gloam_rules::taming::Content;

use crate::invalid;

#[derive(Default)]
pub(crate) struct KeptContent {
    /// The most recently used comes first.
    packed: Vec<PackedContent>,
    /// The first of `packed`, unpacked and validated. It is `None` before the first welcome.
    in_use: Option<Arc<Content>>,
}

impl KeptContent {
    pub fn new(mut packed: Vec<PackedContent>) -> Self {
        packed.truncate(MAX_KEPT_CONTENTS);
        Self { packed, in_use: None }
    }

    /// The hashes that the client's greeting lists.
    pub fn hashes(&self) -> Vec<ContentHash> {
        self.packed.iter().map(PackedContent::hash).collect()
    }

    /// Returns the content that a welcome carries or names, both unpacked and packed. An error is
    /// the reason for closing the connection.
    pub fn open(&mut self, sent: SentContent) -> Result<(Arc<Content>, PackedContent), String> {
        let packed = match sent {
            SentContent::Packed(bytes) => PackedContent::from_bytes(bytes),
            SentContent::Kept(hash) => {
                let kept = self.packed.iter().find(|kept| kept.hash() == hash);
                kept.ok_or("The server did not send its content.")?.clone()
            }
        };
        if let Some(content) = &self.in_use
            && self.packed[0].hash() == packed.hash()
        {
            return Ok((content.clone(), packed));
        }
        let content = Arc::new(packed.unpack().map_err(|error| error.to_string())?);
        content.validate().map_err(|error| invalid("content", error))?;
        self.packed.retain(|kept| kept.hash() != packed.hash());
        self.packed.insert(0, packed.clone());
        self.packed.truncate(MAX_KEPT_CONTENTS);
        self.in_use = Some(content.clone());
        Ok((content, packed))
    }
}
