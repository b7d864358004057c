//! The state of a run's hub, and the token by which players dial there.

use std::time::Duration;

use gloam_hub::InviteToken;

pub(crate) fn invite_token() -> InviteToken {
    InviteToken::of_secret(b"chaos")
}

/// The faults of the hub and the paths around it that are in force.
#[derive(Default)]
pub(crate) struct HubFaults {
    /// When the hub starts again, while it is down.
    pub down_until: Option<Duration>,
    pub is_direct_blocked: bool,
    /// Whether a route was cut in the last step, which players need some time to get over.
    pub has_cut_route: bool,
    pub restarts: u64,
}
