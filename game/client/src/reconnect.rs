//! Gets back to the server after the link drops, or on to the one that it names.

use std::collections::VecDeque;
use std::time::Duration;

use gloam_netcode::push_bounded;
use gloam_netcode::transport::{CloseKind, Outgoing};
use gloam_protocol::MAX_GRACE;

/// QUIC backs off within one dial, so a new one finds a healed link sooner. Four round trips are
/// added, which is time for a handshake.
const REDIAL_PERIOD: Duration = Duration::from_secs(3);
/// A server that is stopping or full answers at once, and is given this long to change.
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_secs(1);
/// A client keeps dialling for at least this long, which outlasts a server's restart.
const LEAST_PATIENCE: Duration = Duration::from_secs(120);
/// Of the servers that a player was sent on to.
const MAX_KNOWN_SIBLINGS: usize = 3;
/// A hand-over that takes less is not shown.
const UNNOTICED: Duration = Duration::from_secs(3);

/// Lasts from the loss of the link until the player is back where they were.
struct Outage {
    /// Why the last connection or dial ended.
    reason: String,
    /// `None` once the server has let the client in. It then waits for the database like any
    /// other, and a second loss has all the patience of the first.
    give_up_at: Option<Duration>,
    /// `None` while there is a connection.
    redial_at: Option<Duration>,
    dials: usize,
    /// False for a hand-over in which nothing has failed.
    is_loss: bool,
    shown_from: Duration,
}

pub(crate) enum Redial {
    Dial(Outgoing),
    /// With the reason that the last try failed.
    GiveUp(String),
}

#[derive(Default)]
pub(crate) struct Reconnector {
    outage: Option<Outage>,
    /// How long the server keeps a seat.
    grace: Duration,
    reconnects: u32,
    /// Oldest first.
    siblings: VecDeque<String>,
    /// The server that it was last on, or last sent to. `None` is the one that it began with.
    favourite: Option<String>,
    dialled: Option<String>,
}

impl Reconnector {
    pub fn is_cut_off(&self) -> bool {
        self.outage.is_some()
    }

    pub fn reconnects(&self) -> u32 {
        self.reconnects
    }

    /// How long it will go on trying, during an outage.
    pub fn time_left(&self, now: Duration) -> Option<Duration> {
        let give_up_at = self.outage.as_ref().filter(|it| now >= it.shown_from)?.give_up_at;
        Some(give_up_at.map_or(self.patience(), |at| at.saturating_sub(now)))
    }

    pub fn on_closed(&mut self, now: Duration, reason: &str, kind: CloseKind) {
        let give_up_at = self.outage.as_ref().and_then(|outage| outage.give_up_at);
        let dials = self.outage.as_ref().map_or(0, |outage| outage.dials);
        self.outage = Some(Outage {
            reason: reason.to_owned(),
            give_up_at: give_up_at.or(Some(now + self.patience())),
            redial_at: Some(if kind == CloseKind::Lost { now } else { now + PAUSE_AFTER_REFUSAL }),
            dials,
            is_loss: true,
            shown_from: now,
        });
    }

    pub fn on_sent_on(&mut self, now: Duration, address: String) {
        let before = self.outage.as_ref().map(|outage| (outage.shown_from, outage.is_loss));
        self.on_closed(now, "the server that you were sent on to did not answer", CloseKind::Lost);
        if let Some(outage) = &mut self.outage {
            (outage.dials, (outage.shown_from, outage.is_loss)) =
                (0, before.unwrap_or((now + UNNOTICED, false)));
        }
        self.siblings.retain(|known| *known != address);
        push_bounded(&mut self.siblings, MAX_KNOWN_SIBLINGS, address.clone());
        self.favourite = Some(address);
    }

    pub fn on_connected(&mut self) {
        if let Some(outage) = &mut self.outage {
            outage.redial_at = None;
        }
    }

    pub fn on_welcome(&mut self, grace: Duration) {
        (self.grace, self.favourite) = (grace, self.dialled.clone());
        if let Some(outage) = &mut self.outage {
            outage.give_up_at = None;
        }
    }

    /// The player is somewhere again.
    pub fn on_back(&mut self) {
        self.reconnects += u32::from(self.outage.take().is_some_and(|outage| outage.is_loss));
    }

    pub fn stop(&mut self) {
        self.outage = None;
    }

    pub fn poll(&mut self, now: Duration, round_trip: Duration) -> Option<Redial> {
        let outage = self.outage.as_mut()?;
        let redial_at = outage.redial_at?;
        if outage.give_up_at.is_some_and(|at| now >= at) {
            return Some(Redial::GiveUp(std::mem::take(&mut outage.reason)));
        }
        (now >= redial_at).then(|| {
            outage.redial_at = Some(now + REDIAL_PERIOD + 4 * round_trip);
            // Every other try goes to another server of the fleet, in case this one is gone for good.
            let known = self.siblings.iter().cloned().map(Some).rev().chain([None]);
            let mut others = known.filter(|it| *it != self.favourite).cycle();
            let other = others.nth(outage.dials / 2).filter(|_| outage.dials % 2 == 1);
            (self.dialled, outage.dials) =
                (other.unwrap_or(self.favourite.clone()), outage.dials + 1);
            Redial::Dial(self.dialled.clone().map_or(Outgoing::Redial, Outgoing::DialElsewhere))
        })
    }

    pub fn next_wake(&self) -> Option<Duration> {
        let outage = self.outage.as_ref()?;
        outage.redial_at.min(outage.give_up_at)
    }

    fn patience(&self) -> Duration {
        self.grace.clamp(LEAST_PATIENCE, MAX_GRACE)
    }
}
