//! The hub by which a client dials.

use gloam_hub::{HubTarget, RouteProblem};

use crate::host_port::HostPort;

/// A hub, and the host to ask it for.
#[derive(Clone)]
pub struct HubDial {
    /// The hub as messages to the player name it.
    pub name: HostPort,
    /// The hub's addresses, and the host's key and token.
    pub target: HubTarget,
}

impl HubDial {
    pub(super) fn explain(&self, problem: RouteProblem) -> String {
        format!("the hub at {} {problem}", self.name)
    }
}
