//! Registers a host at a hub, and keeps it registered when either of them restarts or moves.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_udp::Addresses;

use super::registration::Registration;
use crate::claim::{Claim, HostKey, MAX_STATUS_BYTES};
use crate::guest_router::RouteProblem;
use crate::hub_contact::{HubContact, LOOKUP_POLL_INTERVAL, Outbox};
use crate::invite_token::InviteToken;
use crate::message::Message;

/// How often a host registers again. This also keeps its NAT open for the hub.
const REFRESH_INTERVAL: Duration = Duration::from_secs(4);
/// How soon an unanswered registration is repeated.
const RETRY_INTERVAL: Duration = Duration::from_millis(500);
/// How often a hub that counts as down is tried.
const SILENT_HUB_INTERVAL: Duration = Duration::from_secs(2);

pub(super) struct Registrant {
    pub contact: HubContact,
    pub claim: Claim,
    pub fingerprint: Identity,
    pub registration: Registration,
    pub next_round: Duration,
    pub outbox: Outbox,
    key: Box<dyn HostKey>,
    is_withdrawn: bool,
    sent_at: Duration,
    /// The latest round trip to the hub, or `None` until one has been measured.
    round_trip: Option<Duration>,
    /// How many registrations were sent since the last answer.
    unanswered: u32,
}

impl Registrant {
    pub fn new(hub: Arc<dyn Addresses>, key: Box<dyn HostKey>, instance: u64, nonce: u64) -> Self {
        let public_key = key.public_key();
        let claim =
            Claim { nonce, proofs: Vec::new(), public_key, instance, token: None, status: None };
        Self {
            contact: HubContact::new(hub, nonce),
            fingerprint: claim.key(),
            claim,
            registration: Registration::Pending,
            next_round: Duration::ZERO,
            outbox: Outbox::default(),
            key,
            is_withdrawn: false,
            sent_at: Duration::ZERO,
            round_trip: None,
            unanswered: 0,
        }
    }

    pub fn set_token(&mut self, token: InviteToken) {
        if !self.is_withdrawn {
            self.claim.token = Some(token);
            self.next_round = Duration::ZERO;
        }
    }

    pub fn set_status(&mut self, status: Option<Vec<u8>>) {
        let fits = status.as_ref().is_none_or(|status| status.len() <= MAX_STATUS_BYTES);
        if fits && !self.is_withdrawn {
            self.claim.status = status;
        }
    }

    pub fn withdraw(&mut self) {
        self.is_withdrawn = true;
        self.claim.token = None;
        self.claim.status = None;
        self.next_round = Duration::ZERO;
    }

    /// Brings the next registration forward, as far as [`RETRY_INTERVAL`] allows.
    pub fn hurry(&mut self) {
        self.next_round = self.next_round.min(self.sent_at + RETRY_INTERVAL);
    }

    pub fn run_round(&mut self, now: Duration) {
        let mut interval = RETRY_INTERVAL;
        if self.contact.is_silent(now) {
            self.registration = Registration::Failed(RouteProblem::HubSilent);
            interval = SILENT_HUB_INTERVAL;
        } else if self.contact.is_resolving() {
            interval = LOOKUP_POLL_INTERVAL;
        }
        self.next_round = now + interval;
        self.contact.greet(now, &mut self.outbox);
        self.send_registration(now);
    }

    pub fn on_message(&mut self, now: Duration, from: SocketAddr, message: Message) {
        match message {
            Message::Challenge { nonce, proof } if nonce == self.claim.nonce => {
                if self.contact.chosen() == Some(from) {
                    self.unanswered = 0;
                }
                if self.round_trip.is_none() {
                    self.round_trip = Some(now.saturating_sub(self.sent_at));
                }
                if self.contact.on_challenge(from, proof) {
                    self.send_registration(now);
                }
            }
            Message::Registered { nonce } if nonce == self.claim.nonce => {
                self.on_answer(now, Registration::Registered);
            }
            Message::Refused { nonce, refusal } if nonce == self.claim.nonce => {
                self.on_answer(now, Registration::Failed(RouteProblem::Refused(refusal)));
            }
            _ => {}
        }
    }

    fn on_answer(&mut self, now: Duration, registration: Registration) {
        // After several registrations, it is unknown which one this answers (Karn's algorithm).
        if self.unanswered == 1 {
            self.round_trip = Some(now.saturating_sub(self.sent_at));
        }
        self.unanswered = 0;
        self.contact.stop_waiting();
        self.registration = registration;
        // A change of the claim that has not been sent yet keeps its round.
        if self.next_round != Duration::ZERO {
            self.next_round = now + REFRESH_INTERVAL;
        }
    }

    fn send_registration(&mut self, now: Duration) {
        self.sent_at = now;
        let Some((hub, proofs)) = self.contact.chosen().zip(self.contact.proofs()) else { return };
        self.claim.proofs = proofs;
        self.unanswered += 1;
        let round_trip_ms = self.round_trip.unwrap_or_default().as_millis();
        let message = Message::Register {
            signature: self.claim.sign(&*self.key),
            claim: self.claim.clone(),
            round_trip_ms: round_trip_ms.try_into().unwrap_or(u16::MAX),
        };
        self.outbox.push(hub, &message);
    }
}
