//! Why a connection must be closed.

use crate::counters::Refusal;

pub(super) struct Violation {
    pub cause: Refusal,
    /// The explanation that the player reads.
    pub reason: String,
    /// Whether an honest client could have caused the violation. If so, the client connects again
    /// and its seat is kept.
    pub may_return: bool,
}

impl Violation {
    pub fn fatal(cause: Refusal, reason: impl ToString) -> Self {
        Self { cause, reason: reason.to_string(), may_return: false }
    }

    pub fn temporary(cause: Refusal, reason: &str) -> Self {
        Self { may_return: true, ..Self::fatal(cause, reason) }
    }
}
