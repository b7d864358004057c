//! How a client reaches the home of its [travellers](crate::Traveller). None of this goes on the wire.

use std::time::Duration;

use gloam_rules::taming::{CampAction, CharacterSummary, Name, RunOutcome};

use crate::{Camp, Mode, Records, Trip, TripId, TripResult};

/// Each request gets one answer, in order, and only once what it changed is stored. No method waits.
pub trait HomeLink: Send {
    fn ask(&mut self, now: Duration, request: HomeRequest);

    /// Returns the next answer, if it is ready. An error is a refusal, in words for the player.
    fn poll(&mut self, now: Duration) -> Option<Result<HomeAnswer, String>>;
}

#[derive(Clone, Debug, PartialEq)]
pub enum HomeRequest {
    List,
    /// Chooses this character, which is created if it is new. A run that it is in becomes void.
    Open(Name),
    /// Asks for the chosen character, unless it is on a trip.
    ShowCamp,
    Camp {
        revision: u32,
        action: CampAction,
    },
    DismissResults,
    Records,
    BeginTrip(Mode),
    /// Chooses the character that is on this trip.
    Resume(Option<TripId>),
    EndTrip(TripId, TripResult),
    /// Ends the present trip without waiting for its host, because the player is quitting.
    Abandon(Box<RunOutcome>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum HomeAnswer {
    Characters(Vec<CharacterSummary>),
    /// The chosen character, as it is stored.
    Camp(Box<Camp>),
    Departing(Box<Camp>, Trip),
    Records(Box<Records>),
    /// There was nothing to do.
    Nothing,
}
