//! The servers of a fleet that a client knows, and which of them have failed to let it in.

use std::collections::VecDeque;
use std::time::Duration;

use gloam_netcode::push_bounded;
use gloam_netcode::transport::ClientAction;
use gloam_protocol::{
    FAILED_HAND_OVER_MEMORY, FailedHandOver, HandOverFailure, MAX_FAILED_HAND_OVERS, SiblingAddress,
};

const MAX_KNOWN_SIBLINGS: usize = 4;
/// How long a sibling that has refused the player is left alone. Each try may be a wrong password.
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_secs(30);

/// A server to dial.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum DialTarget {
    /// The server that the player chose.
    #[default]
    Typed,
    /// One that a server named, by its address.
    Sibling(String),
}

impl DialTarget {
    pub fn dial(&self) -> ClientAction {
        match self {
            Self::Typed => ClientAction::Redial,
            Self::Sibling(address) => ClientAction::DialElsewhere(address.clone()),
        }
    }
}

#[derive(Default)]
pub(super) struct FleetServers {
    /// The one that was named last comes last.
    siblings: VecDeque<SiblingAddress>,
    /// Each with the time at which it happened.
    failures: VecDeque<(Duration, FailedHandOver)>,
}

impl FleetServers {
    pub fn add(&mut self, sibling: SiblingAddress) {
        self.siblings.retain(|known| known.address != sibling.address);
        push_bounded(&mut self.siblings, MAX_KNOWN_SIBLINGS, sibling);
    }

    pub fn has_siblings(&self) -> bool {
        !self.siblings.is_empty()
    }

    pub fn note_failure(&mut self, now: Duration, target: &DialTarget, cause: HandOverFailure) {
        self.forget_failure(target);
        if let Some(sibling) = self.number_of(target) {
            let failure = (now, FailedHandOver { sibling, cause });
            push_bounded(&mut self.failures, MAX_FAILED_HAND_OVERS, failure);
        }
    }

    pub fn forget_failure(&mut self, target: &DialTarget) {
        let number = self.number_of(target);
        self.failures.retain(|(_, failure)| Some(failure.sibling) != number);
    }

    pub fn recent_failures(&self, now: Duration) -> impl Iterator<Item = FailedHandOver> {
        let recent =
            self.failures.iter().filter(move |(at, _)| now < *at + FAILED_HAND_OVER_MEMORY);
        recent.map(|(_, failure)| *failure)
    }

    /// The servers to try in place of `current`, best first. Those that have failed come last.
    pub fn alternatives(&self, now: Duration, current: &DialTarget) -> Vec<DialTarget> {
        let failure_of = |target: &DialTarget| {
            let number = self.number_of(target)?;
            self.failures.iter().find(|(_, failure)| failure.sibling == number)
        };
        let has_just_refused = |target: &DialTarget| {
            failure_of(target).is_some_and(|(at, failure)| {
                failure.cause == HandOverFailure::Refused && now < *at + PAUSE_AFTER_REFUSAL
            })
        };
        let siblings = self.siblings.iter().rev();
        let mut targets =
            Vec::from_iter(siblings.map(|sibling| DialTarget::Sibling(sibling.address.clone())));
        targets.push(DialTarget::Typed);
        targets.retain(|target| target != current && !has_just_refused(target));
        targets.sort_by_key(|target| failure_of(target).is_some());
        targets
    }

    fn number_of(&self, target: &DialTarget) -> Option<u64> {
        let DialTarget::Sibling(address) = target else { return None };
        Some(self.siblings.iter().find(|known| known.address == *address)?.number)
    }
}
