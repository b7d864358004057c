//! The state of one attempt to get the player back onto a server.

use std::time::Duration;

use super::fleet_servers::DialTarget;

/// The player is not told of a hand-over that takes less than this.
const UNNOTICED_HAND_OVER: Duration = Duration::from_secs(3);

/// An outage lasts from the end of a connection until a server has put the player in some stage.
pub(super) struct Outage {
    pub began_at: Duration,
    /// Why the last connection or dial ended.
    pub reason: String,
    /// When the client stops trying. It is `None` once a server has welcomed the client: a slow
    /// database is then waited for as at any login, and a second loss gets the full time again.
    pub give_up_at: Option<Duration>,
    /// When the next dial begins. It is `None` while the dial or the connection in progress may take
    /// as long as it needs.
    pub redial_at: Option<Duration>,
    /// Whether a connection was lost. It is false for a first dial, and for a hand-over that worked.
    pub is_loss: bool,
    /// From this time on, the player is shown that the client is reconnecting.
    pub shown_from: Duration,
    pub seat: Option<KeptSeat>,
    /// The server that the player has been handed over to, until it is dialled.
    pub hand_over_target: Option<DialTarget>,
    pub dial: DialState,
    /// How many dials have failed before any server welcomed the player.
    pub failed_first_dials: u32,
    /// How many dials have gone to servers other than the current one.
    pub alternatives_tried: usize,
}

/// A seat that the current server may be keeping for the player.
#[derive(Clone, Copy)]
pub(super) struct KeptSeat {
    pub until: Duration,
    /// False if the player was in no room. They may have a seat even so, if a round began and its
    /// announcement was lost with the connection.
    pub is_certain: bool,
}

/// The state of the newest dial.
#[derive(Clone, Copy, Default)]
pub(super) struct DialState {
    /// False until the outage's first dial.
    pub has_begun: bool,
    /// The dial follows a hand-over, and the sibling has yet to welcome the player.
    pub is_hand_over: bool,
    /// The dial failed to connect, or the server closed it. It did not just fall silent.
    pub was_rejected: bool,
}

impl Outage {
    pub fn new(now: Duration) -> Self {
        Self {
            began_at: now,
            reason: String::new(),
            give_up_at: None,
            redial_at: None,
            is_loss: false,
            shown_from: now + UNNOTICED_HAND_OVER,
            seat: None,
            hand_over_target: None,
            dial: DialState::default(),
            failed_first_dials: 0,
            alternatives_tried: 0,
        }
    }
}
