//! The servers of a fleet that a client knows, and which of them have failed to let it in.

use std::collections::VecDeque;
use std::time::Duration;

use gloam_netcode::push_bounded;
use gloam_netcode::transport::ClientAction;
use gloam_protocol::{
    FAILED_HAND_OVER_MEMORY, FailedHandOver, HandOverFailure, MAX_FAILED_HAND_OVERS, SiblingAddress,
};

const MAX_KNOWN_SIBLINGS: usize = 4;
/// A sibling that has refused the player is not dialled for this long. It may have another password,
/// and would count each dial as a wrong guess.
const REFUSING_SIBLING_BACKOFF: Duration = Duration::from_secs(30);

/// A server to dial.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum DialTarget {
    /// The server whose address the player gave.
    #[default]
    Chosen,
    /// A server whose address came from another server.
    Sibling(String),
}

impl DialTarget {
    pub fn dial_action(&self) -> ClientAction {
        match self {
            Self::Chosen => ClientAction::Redial,
            Self::Sibling(address) => ClientAction::DialElsewhere(address.clone()),
        }
    }
}

struct Failure {
    at: Duration,
    hand_over: FailedHandOver,
}

#[derive(Default)]
pub(super) struct FleetServers {
    /// The most recently added comes last, and is tried first.
    siblings: VecDeque<SiblingAddress>,
    /// At most one for each sibling.
    failures: VecDeque<Failure>,
}

impl FleetServers {
    pub fn add(&mut self, sibling: SiblingAddress) {
        self.siblings.retain(|known| known.address != sibling.address);
        push_bounded(&mut self.siblings, MAX_KNOWN_SIBLINGS, sibling);
    }

    pub fn has_siblings(&self) -> bool {
        !self.siblings.is_empty()
    }

    /// Only a sibling's failure is noted, and never that of the server which the player chose.
    pub fn note_failure(&mut self, now: Duration, target: &DialTarget, cause: HandOverFailure) {
        self.forget_failure(target);
        if let Some(sibling) = self.number_in_fleet(target) {
            let failure = Failure { at: now, hand_over: FailedHandOver { sibling, cause } };
            push_bounded(&mut self.failures, MAX_FAILED_HAND_OVERS, failure);
        }
    }

    pub fn forget_failure(&mut self, target: &DialTarget) {
        if let Some(number) = self.number_in_fleet(target) {
            self.failures.retain(|failure| failure.hand_over.sibling != number);
        }
    }

    pub fn recent_failures(&self, now: Duration) -> impl Iterator<Item = FailedHandOver> {
        (self.failures.iter())
            .filter(move |failure| now < failure.at + FAILED_HAND_OVER_MEMORY)
            .map(|failure| failure.hand_over)
    }

    /// The servers to try in place of `current`, best first. Those that have failed come last.
    pub fn alternatives(&self, now: Duration, current: &DialTarget) -> Vec<DialTarget> {
        let has_just_refused = |target: &DialTarget| {
            self.failure_of(target).is_some_and(|failure| {
                failure.hand_over.cause == HandOverFailure::Refused
                    && now < failure.at + REFUSING_SIBLING_BACKOFF
            })
        };
        let mut targets: Vec<_> = (self.siblings.iter().rev())
            .map(|sibling| DialTarget::Sibling(sibling.address.clone()))
            .collect();
        targets.push(DialTarget::Chosen);
        targets.retain(|target| target != current && !has_just_refused(target));
        targets.sort_by_key(|target| self.failure_of(target).is_some());
        targets
    }

    fn failure_of(&self, target: &DialTarget) -> Option<&Failure> {
        let number = self.number_in_fleet(target)?;
        self.failures.iter().find(|failure| failure.hand_over.sibling == number)
    }

    fn number_in_fleet(&self, target: &DialTarget) -> Option<u64> {
        let DialTarget::Sibling(address) = target else { return None };
        Some(self.siblings.iter().find(|known| known.address == *address)?.number)
    }
}
