//! The state machine that plans each dial, and decides when to give up.

use std::time::Duration;

use gloam_netcode::transport::{ClientAction, CloseKind};
use gloam_protocol::{FailedHandOver, HandOverFailure, MAX_GRACE, SiblingAddress};

use super::fleet_servers::{DialTarget, FleetServers};
use super::outage::{DialState, KeptSeat, Outage};

/// A dial is replaced by a new one after this long, plus four round trips for its handshake. QUIC
/// backs off exponentially within one dial, so a new dial notices sooner that a link has healed.
const REDIAL_PERIOD: Duration = Duration::from_secs(3);
/// A server that is stopping or full rejects a dial at once. The next dial waits for this long.
const REDIAL_DELAY_AFTER_REJECTION: Duration = Duration::from_secs(1);
/// A client keeps dialling for at least this long, which outlasts a server's restart.
const MIN_RETRY_TIME: Duration = Duration::from_secs(120);
/// In a fleet it keeps dialling for this much longer, to try the siblings once its seat is gone.
const SIBLINGS_RETRY_TIME: Duration = Duration::from_secs(30);
/// A detour is abandoned if its server has not put the player in some stage within this time.
const MAX_DETOUR_TIME: Duration = Duration::from_secs(10);
/// A player who has never been welcomed may have mistyped the address, so the client gives up after
/// this many dials.
const MAX_FIRST_DIALS: u32 = 3;
/// It gives up sooner if the dials after the first have reached nobody for this long.
const MAX_FIRST_DIALS_SILENCE: Duration = Duration::from_secs(5);
/// If a server closes a first connection within this time, that is its answer, such as that it is
/// full, and the client gives up. A later close means that the login was too slow, and is retried.
const MAX_ANSWER_TIME: Duration = Duration::from_secs(5);

const NO_ANSWER: &str = "the server that you were sent on to did not answer";

pub(crate) enum Redial {
    Dial(ClientAction),
    /// Holds the reason that the last dial failed.
    GiveUp(String),
}

#[derive(Default)]
pub(crate) struct Reconnector {
    outage: Option<Outage>,
    /// How long the server keeps a seat for a lost player. It is `None` until the first welcome.
    grace: Option<Duration>,
    reconnects: u32,
    servers: FleetServers,
    /// The server that the player was last on.
    current: DialTarget,
    /// The server of the newest dial.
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

    /// How long the client will go on trying. It is `None` unless the player should see an outage.
    pub fn time_left(&self, now: Duration) -> Option<Duration> {
        let outage = self.outage.as_ref()?;
        if !self.was_ever_welcomed() || now < outage.shown_from {
            return None;
        }
        Some(outage.give_up_at.map_or(self.retry_time(), |at| at.saturating_sub(now)))
    }

    /// The greeting reports these, so that the server does not send the player to the same siblings.
    pub fn failed_hand_overs(&self, now: Duration) -> Vec<FailedHandOver> {
        self.servers.recent_failures(now).collect()
    }

    /// Whether the dialled server may ask the player for a password, or end their session. A sibling
    /// that the player never chose may do neither, and the client dials another server instead.
    pub fn is_at_own_server(&self, now: Duration) -> bool {
        self.dialled == self.current || (self.dialled == DialTarget::Chosen && !self.has_seat(now))
    }

    /// Whether the dialled server is not the one that may be keeping the player's seat.
    pub fn is_on_detour(&self, now: Duration) -> bool {
        self.dialled != self.current && self.kept_seat(now).is_some()
    }

    /// A connection or a dial has ended. Returns whether the client will dial again.
    #[must_use]
    pub fn on_closed(
        &mut self,
        now: Duration,
        reason: &str,
        kind: CloseKind,
        had_seat: bool,
    ) -> bool {
        if kind == CloseKind::Final && self.is_at_own_server(now) {
            return false;
        }
        if self.outage.is_none() {
            let seat =
                self.grace.map(|grace| KeptSeat { until: now + grace, is_certain: had_seat });
            self.outage = Some(Outage { seat, ..Outage::new(now) });
        }
        let cause = match kind {
            CloseKind::Lost => HandOverFailure::Unreachable,
            CloseKind::Temporary => HandOverFailure::Busy,
            CloseKind::Final => HandOverFailure::Refused,
        };
        self.plan_next_dial(now, reason, cause)
    }

    /// A server that is not the player's own has refused their password or their character.
    pub fn on_turned_away(&mut self, now: Duration, reason: &str, cause: HandOverFailure) {
        self.plan_next_dial(now, reason, cause);
    }

    /// Adds servers to fall back on. The list has the best first.
    pub fn add_siblings(&mut self, siblings: Vec<SiblingAddress>) {
        for sibling in siblings.into_iter().rev() {
            self.servers.add(sibling);
        }
    }

    /// The server has handed the player over to the sibling `to`, which is dialled at once.
    pub fn on_ticket(&mut self, now: Duration, to: SiblingAddress, fallbacks: Vec<SiblingAddress>) {
        let target = DialTarget::Sibling(to.address.clone());
        self.add_siblings(fallbacks);
        self.servers.add(to);
        let give_up_at = now + self.retry_time();
        let outage = self.outage.get_or_insert_with(|| Outage::new(now));
        outage.reason = NO_ANSWER.to_owned();
        outage.give_up_at.get_or_insert(give_up_at);
        outage.redial_at = Some(now);
        outage.hand_over_target = Some(target);
        outage.dial.is_hand_over = false;
        if self.dialled == self.current {
            // A server never hands over a player for whom it keeps a seat.
            outage.seat = None;
        }
    }

    pub fn on_connected(&mut self, now: Duration) {
        let detour_ends_at = self.is_on_detour(now).then_some(now + MAX_DETOUR_TIME);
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

    /// The dialled server has put the player in some stage, which ends any outage.
    pub fn on_placed(&mut self) {
        self.current = self.dialled.clone();
        if self.outage.take().is_some_and(|outage| outage.is_loss) {
            self.reconnects += 1;
        }
    }

    /// Abandons the outage, without counting it as a reconnect.
    pub fn stop(&mut self) {
        self.outage = None;
    }

    /// Returns what to do, if a dial is due or the time for dialling has run out.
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
        let hand_over_target = outage.hand_over_target.take();
        let is_hand_over = hand_over_target.is_some();
        self.dialled = hand_over_target.unwrap_or_else(|| self.choose_target(now));
        self.connected_at = None;

        // The round trip to a server that never answered is unknown, so only QUIC's own timeout ends
        // a dial to it.
        let knows_round_trip = self.was_ever_welcomed() || is_hand_over;
        let give_up_at = now + self.retry_time();
        let outage = self.outage.as_mut()?;
        outage.dial = DialState { has_begun: true, is_hand_over, was_rejected: false };
        outage.redial_at = knows_round_trip.then_some(now + REDIAL_PERIOD + 4 * round_trip);
        outage.give_up_at.get_or_insert(give_up_at);
        Some(Redial::Dial(self.dialled.dial_action()))
    }

    pub fn next_wake(&self) -> Option<Duration> {
        let outage = self.outage.as_ref()?;
        let redial_at = outage.redial_at?;
        Some(outage.give_up_at.map_or(redial_at, |at| at.min(redial_at)))
    }

    /// Notes that a connection or a dial has failed. Returns whether the client will dial again.
    fn plan_next_dial(&mut self, now: Duration, reason: &str, cause: HandOverFailure) -> bool {
        let give_up_at = now + self.retry_time();
        let was_ever_welcomed = self.was_ever_welcomed();
        let Some(outage) = &mut self.outage else { return true };
        let was_hand_over = std::mem::take(&mut outage.dial.is_hand_over);
        if was_hand_over || cause == HandOverFailure::Refused {
            self.servers.note_failure(now, &self.dialled, cause);
        }
        outage.reason = reason.to_owned();
        outage.give_up_at.get_or_insert(give_up_at);
        if was_hand_over || outage.hand_over_target.is_some() {
            outage.redial_at = Some(now);
            return true;
        }

        let is_silence = cause == HandOverFailure::Unreachable;
        outage.redial_at = Some(if is_silence { now } else { now + REDIAL_DELAY_AFTER_REJECTION });
        outage.dial.was_rejected = !is_silence || self.connected_at.is_none();
        if was_ever_welcomed {
            outage.is_loss = true;
            outage.shown_from = outage.shown_from.min(now);
            return true;
        }
        outage.failed_first_dials += 1;
        let is_hopeless = match self.connected_at {
            Some(connected_at) => !is_silence && now < connected_at + MAX_ANSWER_TIME,
            None => is_silence && now >= outage.began_at + MAX_FIRST_DIALS_SILENCE,
        };
        outage.failed_first_dials < MAX_FIRST_DIALS && !is_hopeless
    }

    /// Alternates between the current server and each of the others in turn.
    fn choose_target(&mut self, now: Duration) -> DialTarget {
        let has_seat = self.has_seat(now);
        let was_ever_welcomed = self.was_ever_welcomed();
        let Some(outage) = &mut self.outage else { return self.current.clone() };
        let has_just_tried_current = outage.dial.has_begun && self.dialled == self.current;
        let waits_for_seat = has_seat && !outage.dial.was_rejected;
        if !has_just_tried_current || waits_for_seat || !was_ever_welcomed {
            return self.current.clone();
        }
        let alternatives = self.servers.alternatives(now, &self.current);
        let alternative = alternatives.into_iter().cycle().nth(outage.alternatives_tried);
        outage.alternatives_tried += 1;
        alternative.unwrap_or_else(|| self.current.clone())
    }

    fn was_ever_welcomed(&self) -> bool {
        self.grace.is_some()
    }

    /// The seat that the current server may still be keeping.
    fn kept_seat(&self, now: Duration) -> Option<KeptSeat> {
        self.outage.as_ref()?.seat.filter(|seat| now < seat.until)
    }

    /// Whether the player is known to have had a seat, whose grace period has not run out.
    fn has_seat(&self, now: Duration) -> bool {
        self.kept_seat(now).is_some_and(|seat| seat.is_certain)
    }

    /// How long the client goes on dialling in one outage.
    fn retry_time(&self) -> Duration {
        let for_current_server = self.grace.unwrap_or_default().clamp(MIN_RETRY_TIME, MAX_GRACE);
        if self.servers.has_siblings() {
            for_current_server + SIBLINGS_RETRY_TIME
        } else {
            for_current_server
        }
    }
}
