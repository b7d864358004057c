//! How a player goes from one server of a fleet to another.

use serde::{Deserialize, Serialize};

use crate::moderation::ModeratorOrder;
use crate::modes::Mode;
use crate::party::Reunion;

/// It grants nothing: the client asks for all of it again, as any player might.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket {
    /// `host:port#fingerprint`.
    pub address: String,
    pub party: Option<Reunion>,
    pub purpose: Option<Purpose>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    Queue(Mode),
    /// To follow someone who plays there.
    Order(ModeratorOrder),
}
