//! Whether a hub has accepted a host.

use crate::guest_router::RouteProblem;

/// The state of a host's registration. The host keeps trying by itself in every state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Registration {
    /// The hub has not answered yet, and has not had long to do so.
    Pending,
    /// Guests can find the host.
    Registered,
    /// Guests cannot find the host by the hub.
    Failed(RouteProblem),
}
