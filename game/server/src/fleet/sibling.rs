//! What is known of one sibling, and how each of its heartbeats updates that.

use std::collections::VecDeque;
use std::time::Duration;

use gloam_protocol::{FAILED_HAND_OVER_MEMORY, FailedHandOver, HandOverFailure};

use super::{Fleet, FleetEvent};
use crate::fleet_protocol::HeartbeatRow;

/// A sibling that publishes no new heartbeat for this long is taken for dead, and is sent no
/// players.
const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(2);

/// Another server of the fleet.
pub(super) struct Sibling {
    pub row: HeartbeatRow,
    /// When this server last saw a new heartbeat. It is `None` until a second one has been seen,
    /// since the first may have been left by a dead server.
    last_heartbeat_at: Option<Duration>,
    /// The number of the newest message that has been read from the sibling.
    last_message_read: u64,
    /// When each player was redirected there who may not be counted in its heartbeat yet.
    pub arrivals: VecDeque<Duration>,
    /// The line that was last logged about the sibling.
    logged_line: &'static str,
    /// When a player last reported a failed hand-over to the sibling, and the cause.
    failure: Option<(Duration, HandOverFailure)>,
}

impl Sibling {
    pub fn is_alive(&self, now: Duration) -> bool {
        self.last_heartbeat_at.is_some_and(|at| now < at + HEARTBEAT_TIMEOUT)
    }

    pub fn recent_failure(&self, now: Duration) -> Option<HandOverFailure> {
        let (reported_at, cause) = self.failure?;
        (now < reported_at + FAILED_HAND_OVER_MEMORY).then_some(cause)
    }
}

impl Fleet {
    /// Updates what is known of a sibling from its row, and reports the messages that are new.
    pub(super) fn read_row(
        &mut self,
        now: Duration,
        known: Option<Sibling>,
        mut row: HeartbeatRow,
    ) -> Sibling {
        let messages = row
            .heartbeat
            .as_mut()
            .map(|heartbeat| std::mem::take(&mut heartbeat.messages))
            .unwrap_or_default();
        let newest = messages.last().map_or(0, |(number, _)| *number);
        let mut sibling = match known {
            Some(known) if known.row.beat == row.beat => return known,
            Some(known) => Sibling { row, last_heartbeat_at: Some(now), ..known },
            None => {
                // Messages from before this server started are not meant for it.
                let last_message_read = if self.has_read_rows { 0 } else { newest };
                Sibling {
                    row,
                    last_heartbeat_at: None,
                    last_message_read,
                    arrivals: VecDeque::new(),
                    logged_line: "",
                    failure: None,
                }
            }
        };
        let unread = messages.into_iter().filter(|(number, _)| *number > sibling.last_message_read);
        self.events.extend(unread.map(|(_, message)| FleetEvent::Message(message)));
        sibling.last_message_read = sibling.last_message_read.max(newest);
        sibling.arrivals.retain(|&at| at + HEARTBEAT_TIMEOUT > now);
        self.log_compatibility(&mut sibling);
        sibling
    }

    /// Logs whether a live sibling fits this server, if that has changed.
    fn log_compatibility(&self, sibling: &mut Sibling) {
        const FITS: &str = "found a sibling";
        if sibling.last_heartbeat_at.is_none() {
            return;
        }
        let line = match &sibling.row.heartbeat {
            None => "a sibling is of another release, and is sent nobody",
            Some(heartbeat) if heartbeat.content_hash != self.content_hash => {
                "a sibling's packs differ from this server's, so their queues stay apart"
            }
            Some(_) => FITS,
        };
        if line == sibling.logged_line {
            return;
        }
        sibling.logged_line = line;
        let HeartbeatRow { address, release, .. } = &sibling.row;
        if line == FITS {
            tracing::info!(address, "{line}");
        } else {
            tracing::warn!(address, release, "{line}");
        }
    }

    /// Notes a player's report that a sibling did not let them in, and warns the host.
    ///
    /// A client can lie about that, so the sibling only becomes the last choice for other players.
    /// The log gets a line for each sibling at most once in [`FAILED_HAND_OVER_MEMORY`].
    pub(super) fn note_failure(&mut self, now: Duration, failure: FailedHandOver) {
        let sibling = self.siblings.get_mut(&failure.sibling);
        let Some(sibling) = sibling.filter(|sibling| sibling.is_alive(now)) else { return };
        if sibling.recent_failure(now).is_none() {
            let address = &sibling.row.address;
            tracing::warn!(
                address,
                cause = failure.cause.advice(),
                "a hand-over to a sibling failed"
            );
        }
        sibling.failure = Some((now, failure.cause));
    }
}
