//! What a host is told about a sibling.

use gloam_protocol::HandOverFailure;

/// A live sibling, as the host's admin commands describe it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SiblingInfo {
    pub address: String,
    pub release: String,
    /// This and the next two fields are unknown if the sibling is of another release.
    pub players: Option<u32>,
    pub is_draining: bool,
    pub has_other_packs: bool,
    /// Why a hand-over to the sibling failed, if a player has lately reported that.
    pub hand_over_failure: Option<HandOverFailure>,
}
