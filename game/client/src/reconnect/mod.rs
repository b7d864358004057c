//! Decides which server a client dials, and when: after a first dial that fails, after a lost
//! link, and when a server of a fleet hands the player over to a sibling.
//!
//! The *current* server is the one that the player was last on. Dials alternate between it and the
//! other servers that the client knows. A player who was in a room waits for the current server
//! alone while that is silent, since it may be frozen and still hold their seat.

mod servers;

use std::time::Duration;

use gloam_netcode::transport::{ClientAction, CloseKind};
use gloam_protocol::{FailedHandOver, HandOverFailure, MAX_GRACE, SiblingAddress};

use self::servers::{DialTarget, FleetServers};

/// QUIC backs off within one dial, so a new one finds a healed link sooner. Four round trips are
/// added, which is time for a handshake.
const REDIAL_PERIOD: Duration = Duration::from_secs(3);
/// A server that is stopping or full answers at once, and is given this long to change.
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_secs(1);
/// A client keeps dialling for at least this long, which outlasts a server's restart.
const LEAST_PATIENCE: Duration = Duration::from_secs(120);
/// The time that is added for trying siblings, once the wait for a seat has ended.
const SIBLINGS_PATIENCE: Duration = Duration::from_secs(30);
/// How long a sibling may take to place a player whose seat may be on the current server.
const DETOUR_LIMIT: Duration = Duration::from_secs(10);
/// A hand-over that takes less is not shown.
const UNNOTICED: Duration = Duration::from_secs(3);
/// A player who was never let in may have mistyped the address, and is told after this many dials.
const MAX_FIRST_DIALS: u32 = 3;
/// They are told sooner if the dials since the first have taken this long and reached nobody.
const FIRST_DIALS_SILENCE: Duration = Duration::from_secs(5);
/// A first connection that the server closes this soon has had its answer, such as that it is full.
/// One that is closed later has been too slow.
const ANSWER_TIME: Duration = Duration::from_secs(5);

const NO_ANSWER: &str = "the server that you were sent on to did not answer";

/// Lasts from the end of a connection until the player is somewhere again.
struct Outage {
    began_at: Duration,
    /// Why the last connection or dial ended.
    reason: String,
    /// `None` once a server has let the client in. It then waits for the database like any
    /// other, and a second loss has all the patience of the first.
    give_up_at: Option<Duration>,
    /// `None` while the dial or the connection under way may take as long as it needs.
    redial_at: Option<Duration>,
    /// False for a first dial, and for a hand-over in which no link was lost.
    is_loss: bool,
    shown_from: Duration,
    seat: Option<KeptSeat>,
    /// The destination of a ticket, until it is dialled.
    ticket: Option<DialTarget>,
    dial: DialState,
    failed_first_dials: u32,
    alternatives_tried: usize,
}

/// A seat that the current server may be keeping.
#[derive(Clone, Copy)]
struct KeptSeat {
    until: Duration,
    /// False for a player outside any room, whose round may have begun unheard.
    is_certain: bool,
}

/// How the newest dial stands.
#[derive(Clone, Copy, Default)]
struct DialState {
    /// False until the outage's first dial.
    has_begun: bool,
    /// It follows a ticket, and the sibling has yet to welcome the player.
    is_hand_over: bool,
    /// It ended with an error, and not in silence.
    was_rejected: bool,
}

impl Outage {
    fn new(now: Duration) -> Self {
        Self {
            began_at: now,
            reason: String::new(),
            give_up_at: None,
            redial_at: None,
            is_loss: false,
            shown_from: now + UNNOTICED,
            seat: None,
            ticket: None,
            dial: DialState::default(),
            failed_first_dials: 0,
            alternatives_tried: 0,
        }
    }
}

pub(crate) enum Redial {
    Dial(ClientAction),
    /// With the reason that the last try failed.
    GiveUp(String),
}

#[derive(Default)]
pub(crate) struct Reconnector {
    outage: Option<Outage>,
    /// How long the current server keeps a seat. `None` until a server has welcomed the player.
    grace: Option<Duration>,
    reconnects: u32,
    servers: FleetServers,
    current: DialTarget,
    dialled: DialTarget,
    /// When the newest dial connected, if it has.
    connected_at: Option<Duration>,
}

impl Reconnector {
    pub fn is_cut_off(&self) -> bool {
        self.outage.is_some()
    }

    pub fn reconnects(&self) -> u32 {
        self.reconnects
    }

    /// How long it will go on trying, during an outage that the player should see.
    pub fn time_left(&self, now: Duration) -> Option<Duration> {
        let outage = self.outage.as_ref().filter(|_| self.grace.is_some())?;
        let left = outage.give_up_at.map_or(self.patience(), |at| at.saturating_sub(now));
        (now >= outage.shown_from).then_some(left)
    }

    pub fn failed_hand_overs(&self, now: Duration) -> Vec<FailedHandOver> {
        self.servers.recent_failures(now).collect()
    }

    /// Whether the server that is dialled may ask the player for a password, or end their game. A
    /// sibling that the player never chose may not: the client goes elsewhere instead.
    pub fn is_at_own_server(&self, now: Duration) -> bool {
        let has_seat = self.kept_seat(now).is_some_and(|seat| seat.is_certain);
        self.dialled == self.current || (self.dialled == DialTarget::Typed && !has_seat)
    }

    /// Whether the client is at another server than the one that may be keeping the player's seat.
    pub fn is_on_detour(&self, now: Duration) -> bool {
        self.dialled != self.current && self.kept_seat(now).is_some()
    }

    /// A connection or a dial has ended. Says whether the client dials again.
    #[must_use]
    pub fn on_closed(
        &mut self,
        now: Duration,
        reason: &str,
        kind: CloseKind,
        is_in_room: bool,
    ) -> bool {
        if kind == CloseKind::Final && self.is_at_own_server(now) {
            return false;
        }
        if self.outage.is_none() {
            let seat =
                self.grace.map(|grace| KeptSeat { until: now + grace, is_certain: is_in_room });
            self.outage = Some(Outage { seat, ..Outage::new(now) });
        }
        let cause = match kind {
            CloseKind::Lost => HandOverFailure::Unreachable,
            CloseKind::Temporary => HandOverFailure::Busy,
            CloseKind::Final => HandOverFailure::Refused,
        };
        self.on_failure(now, reason, cause)
    }

    /// A server that is not the player's own has not let them in, or has not placed them.
    pub fn on_turned_away(&mut self, now: Duration, reason: &str, cause: HandOverFailure) {
        _ = self.on_failure(now, reason, cause);
    }

    /// The best comes first.
    pub fn add_siblings(&mut self, siblings: Vec<SiblingAddress>) {
        siblings.into_iter().rev().for_each(|sibling| self.servers.add(sibling));
    }

    pub fn on_ticket(&mut self, now: Duration, to: SiblingAddress, fallbacks: Vec<SiblingAddress>) {
        let ticket = DialTarget::Sibling(to.address.clone());
        self.add_siblings(fallbacks);
        self.servers.add(to);
        let give_up_at = now + self.patience();
        let outage = self.outage.get_or_insert_with(|| Outage::new(now));
        outage.reason = NO_ANSWER.to_owned();
        outage.give_up_at.get_or_insert(give_up_at);
        outage.redial_at = Some(now);
        outage.ticket = Some(ticket);
        outage.dial.is_hand_over = false;
        // A server sends on nobody who has a seat on it.
        outage.seat.take_if(|_| self.dialled == self.current);
    }

    pub fn on_connected(&mut self, now: Duration) {
        let detour_ends_at = self.is_on_detour(now).then_some(now + DETOUR_LIMIT);
        self.connected_at = Some(now);
        if let Some(outage) = &mut self.outage {
            outage.redial_at = detour_ends_at;
        }
    }

    pub fn on_welcome(&mut self, now: Duration, grace: Duration) {
        self.grace = Some(grace);
        self.servers.forget_failure(&self.dialled);
        if !self.is_on_detour(now) {
            self.current = self.dialled.clone();
        }
        if let Some(outage) = &mut self.outage {
            outage.give_up_at = None;
            outage.dial.is_hand_over = false;
        }
    }

    /// The player is somewhere again.
    pub fn on_back(&mut self) {
        self.current = self.dialled.clone();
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
        if now < redial_at {
            return None;
        }
        if outage.dial.is_hand_over {
            self.servers.note_failure(now, &self.dialled, HandOverFailure::Unreachable);
        }
        let ticket = outage.ticket.take();
        let is_hand_over = ticket.is_some();
        self.dialled = ticket.unwrap_or_else(|| self.next_in_turn(now));
        self.connected_at = None;

        // The round trip of a first dial is unknown, so only QUIC's own timeout ends one.
        let is_first_dial = self.grace.is_none() && !is_hand_over;
        let give_up_at = now + self.patience();
        let outage = self.outage.as_mut()?;
        outage.dial = DialState { has_begun: true, is_hand_over, ..DialState::default() };
        outage.redial_at = (!is_first_dial).then_some(now + REDIAL_PERIOD + 4 * round_trip);
        outage.give_up_at.get_or_insert(give_up_at);
        Some(Redial::Dial(self.dialled.dial()))
    }

    pub fn next_wake(&self) -> Option<Duration> {
        let outage = self.outage.as_ref()?;
        let redial_at = outage.redial_at?;
        Some(outage.give_up_at.map_or(redial_at, |at| at.min(redial_at)))
    }

    /// Plans the next dial. Says whether there is one.
    fn on_failure(&mut self, now: Duration, reason: &str, cause: HandOverFailure) -> bool {
        let give_up_at = now + self.patience();
        let Some(outage) = &mut self.outage else { return true };
        let was_hand_over = std::mem::take(&mut outage.dial.is_hand_over);
        if was_hand_over || cause == HandOverFailure::Refused {
            self.servers.note_failure(now, &self.dialled, cause);
        }
        outage.reason = reason.to_owned();
        outage.give_up_at.get_or_insert(give_up_at);
        if was_hand_over || outage.ticket.is_some() {
            outage.redial_at = Some(now);
            return true;
        }

        let is_silence = cause == HandOverFailure::Unreachable;
        outage.redial_at = Some(if is_silence { now } else { now + PAUSE_AFTER_REFUSAL });
        outage.dial.was_rejected = !is_silence || self.connected_at.is_none();
        if self.grace.is_some() {
            outage.is_loss = true;
            outage.shown_from = outage.shown_from.min(now);
            return true;
        }
        outage.failed_first_dials += 1;
        let is_hopeless = match self.connected_at {
            Some(connected_at) => !is_silence && now < connected_at + ANSWER_TIME,
            None => is_silence && now >= outage.began_at + FIRST_DIALS_SILENCE,
        };
        outage.failed_first_dials < MAX_FIRST_DIALS && !is_hopeless
    }

    fn next_in_turn(&mut self, now: Duration) -> DialTarget {
        let has_seat = self.kept_seat(now).is_some_and(|seat| seat.is_certain);
        let Some(outage) = &mut self.outage else { return self.current.clone() };
        let has_just_tried_current = outage.dial.has_begun && self.dialled == self.current;
        let waits_for_seat = has_seat && !outage.dial.was_rejected;
        if !has_just_tried_current || waits_for_seat || self.grace.is_none() {
            return self.current.clone();
        }
        let mut alternatives = self.servers.alternatives(now, &self.current).into_iter().cycle();
        let alternative = alternatives.nth(outage.alternatives_tried);
        outage.alternatives_tried += 1;
        alternative.unwrap_or_else(|| self.current.clone())
    }

    fn kept_seat(&self, now: Duration) -> Option<KeptSeat> {
        self.outage.as_ref()?.seat.filter(|seat| now < seat.until)
    }

    fn patience(&self) -> Duration {
        let for_own_server = self.grace.unwrap_or_default().clamp(LEAST_PATIENCE, MAX_GRACE);
        if self.servers.has_siblings() {
            for_own_server + SIBLINGS_PATIENCE
        } else {
            for_own_server
        }
    }
}
