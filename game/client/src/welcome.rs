//! What a server tells a player who has logged in.

use std::sync::Arc;

use gloam_protocol::{Mode, PackedContent};
use gloam_rules::Tuning;
use gloam_rules::taming::Content;

use crate::shared_maps::SharedMaps;

/// All that is needed to begin a round on this server. The tuning and the content are validated.
pub struct Welcome {
    pub tuning: Arc<Tuning>,
    pub content: Arc<Content>,
    /// The content as it was sent.
    pub packed_content: PackedContent,
    /// The modes that the server offers.
    pub modes: Vec<Mode>,
    /// The client's cache, from which a round takes its map.
    pub maps: SharedMaps,
}
