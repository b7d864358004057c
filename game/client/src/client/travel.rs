//! Plays a traveller: a solo character in a friend's game. All that changes it goes to its home,
//! and the host only gets a copy for each trip.

use std::time::Duration;

use gloam_protocol::{
    Camp, HomeAnswer, HomeLink, HomeRequest, Request, TravelReply, Traveller, Trip, TripResult,
};
use gloam_rules::taming::{Feats, RunEnd, RunOutcome};

use super::Client;
use crate::home_queue::Sequel;
use crate::modes::extraction::Run;

/// A host who has been silent for longer than this may have died, which would make the run void.
const MAX_HOST_SILENCE: Duration = Duration::from_millis(500);

const STILL_SAVING: &str = "Your last changes are still being saved. Try again in a moment.";
const NOT_OFFERED: &str = "This server does not accept solo characters.";
const CANNOT_SEND: &str = "That character is too large to bring into a friend's game.";

impl Client {
    /// Lets the player bring their solo characters into a game that accepts them.
    pub fn with_home(mut self, home: Box<dyn HomeLink>) -> Self {
        self.home_queue.home = Some(home);
        self
    }

    /// Saves a traveller's run as a defeat. Call it when the player quits by choice, since the host's
    /// result would then never arrive.
    pub fn abandon_trip(&mut self, now: Duration) {
        let is_host_alive = !self.is_cut_off() && now < self.last_snapshot_at + MAX_HOST_SILENCE;
        let is_own_run = self.state.is_travelling && !self.state.is_following;
        let inventory = self.round::<Run>().and_then(|run| run.inventory.clone());
        let Some(inventory) = inventory.filter(|_| is_own_run && is_host_alive) else { return };
        let outcome = RunOutcome {
            end: RunEnd::Disconnect,
            team: inventory.team.into_iter().map(|fighter| fighter.monster).collect(),
            satchel: inventory.satchel,
            chains: inventory.chains,
            bag: inventory.bag,
            loot: inventory.loot,
            feats: Feats::default(),
            seen: Default::default(),
        };
        self.home_queue.ask(now, HomeRequest::Abandon(Box::new(outcome)), Sequel::Ignore);
    }

    /// Gives up the home, for a caller that is ending the session and must choose where to drop it.
    pub fn take_home(&mut self) -> Option<Box<dyn HomeLink>> {
        self.home_queue.home.take()
    }

    /// Sends a request to the home if it belongs there. Otherwise returns it, for the server.
    pub(super) fn divert_to_home(&mut self, request: Request) -> Option<Request> {
        let is_travelling = self.state.is_travelling;
        let (request, sequel) = match request {
            Request::PlayAsTraveller { .. } if !self.home_queue.is_usable() => {
                self.refusal = Some(NOT_OFFERED.to_owned());
                return None;
            }
            // A second choice of character would cross the first on its way.
            Request::PlayAs { .. } | Request::PlayAsTraveller { .. }
                if is_travelling || self.home_queue.is_busy() =>
            {
                return None;
            }
            // The list of characters ends any trip at home, so leaving must not cross a departure.
            Request::LeaveCharacter if is_travelling => {
                if self.home_queue.is_busy() {
                    return None;
                }
                self.home_queue.is_leaving_character = true;
                return Some(request);
            }
            Request::Queue(_) if self.home_queue.is_leaving_character => return None,
            Request::PlayAsTraveller { name } => {
                (HomeRequest::Open(name.parse().ok()?), Sequel::Bring)
            }
            Request::Camp { revision, action } if is_travelling => {
                (HomeRequest::Camp { revision, action }, Sequel::Refresh)
            }
            Request::DismissResults if is_travelling => {
                (HomeRequest::DismissResults, Sequel::Refresh)
            }
            Request::Records if is_travelling => (HomeRequest::Records, Sequel::Refresh),
            Request::Queue(mode) if is_travelling => (HomeRequest::BeginTrip(mode), Sequel::Bring),
            request => return Some(request),
        };
        if self.home_queue.is_full() {
            self.refusal = Some(STILL_SAVING.to_owned());
        } else {
            self.home_queue.ask(self.now, request, sequel);
        }
        None
    }

    pub(super) fn on_travel_reply(&mut self, now: Duration, reply: TravelReply) {
        let (request, sequel) = match reply {
            TravelReply::Offered => {
                self.home_queue.is_offered = self.state.is_hosted_by_player;
                return;
            }
            TravelReply::InCamp => (HomeRequest::ShowCamp, Sequel::EnterCamp),
            TravelReply::Resuming(trip) => (HomeRequest::Resume(trip), Sequel::ResumeRound),
            TravelReply::Ended(trip, result) => {
                (HomeRequest::EndTrip(trip, result), Sequel::Refresh)
            }
        };
        if self.home_queue.is_usable() {
            self.home_queue.ask(now, request, sequel);
        } else if sequel == Sequel::ResumeRound {
            self.leave_unknown_round();
        }
    }

    /// Asks the home for what must follow the server's list of characters: after a reconnect the
    /// traveller that was being played, and otherwise the list of solo characters.
    pub(super) fn ask_home_for_characters(&mut self) {
        let camp = self.state.camp.as_ref().filter(|_| self.state.is_travelling);
        match camp.filter(|_| self.is_cut_off()).map(|camp| camp.name.clone()) {
            Some(name) => self.home_queue.ask(self.now, HomeRequest::Open(name), Sequel::Bring),
            None => self.home_queue.ask(self.now, HomeRequest::List, Sequel::ShowCharacters),
        }
    }

    /// Handles the home's answers, and the replies that were waiting for them. An error is the
    /// reason for closing the connection.
    pub(super) fn poll_home(&mut self, now: Duration) -> Result<(), String> {
        loop {
            if let Some((sequel, answer)) = self.home_queue.poll_answer(now) {
                self.on_home_answer(sequel, answer);
            } else if let Some(message) = self.home_queue.poll_reply() {
                self.on_message(now, &message)?;
            } else {
                return Ok(());
            }
        }
    }

    fn on_home_answer(&mut self, sequel: Sequel, answer: Result<HomeAnswer, String>) {
        match (sequel, answer) {
            (Sequel::Ignore, _) | (_, Ok(HomeAnswer::Nothing)) => {}
            (_, Ok(HomeAnswer::Characters(characters))) => {
                self.state.solo_characters = Some(characters.into());
                self.return_to_characters();
            }
            (_, Ok(HomeAnswer::Records(records))) => {
                self.state.social.records = Some(records.into());
            }
            (_, Ok(HomeAnswer::Departing(camp, trip))) => {
                self.bring(&camp, Some(trip));
                self.set_camp(*camp);
            }
            (Sequel::Bring, Ok(HomeAnswer::Camp(camp))) => self.bring(&camp, None),
            (Sequel::EnterCamp, Ok(HomeAnswer::Camp(camp))) => {
                self.state.is_travelling = true;
                self.on_camp(*camp);
            }
            (_, Ok(HomeAnswer::Camp(camp))) => {
                self.state.is_travelling |= sequel == Sequel::ResumeRound;
                if self.state.is_travelling {
                    self.set_camp(*camp);
                }
            }
            (Sequel::ShowCharacters, Err(cause)) => {
                self.announce(format!("You cannot bring your solo tamers. {cause}"));
                self.state.solo_characters = None;
                self.return_to_characters();
            }
            (Sequel::ResumeRound, Err(cause)) => {
                self.announce(cause);
                self.leave_unknown_round();
            }
            (Sequel::EnterCamp, Err(_)) => self.queue_request(Request::LeaveCharacter),
            (Sequel::Bring, Err(refusal)) => self.show_refusal(refusal),
            (Sequel::Refresh, Err(refusal)) => self.refusal = Some(refusal),
        }
    }

    fn bring(&mut self, camp: &Camp, trip: Option<Trip>) {
        let traveller = Traveller { name: camp.name.clone(), profile: camp.profile.clone(), trip };
        let requests = traveller.parts().map(|parts| parts.into_iter().map(Request::Bring));
        let refusal = if requests.is_some() { STILL_SAVING } else { CANNOT_SEND };
        if requests.is_some_and(|requests| self.requests.push_together(requests)) {
            return;
        }
        if let Some(trip) = trip {
            let void = HomeRequest::EndTrip(trip.id, TripResult::Void);
            self.home_queue.ask(self.now, void, Sequel::Refresh);
        }
        self.show_refusal(refusal.to_owned());
    }

    /// Gives up a seat whose character this computer cannot continue. The home ignores its result.
    fn leave_unknown_round(&mut self) {
        self.queue_request(Request::LeaveRun);
        self.queue_request(Request::LeaveCharacter);
    }
}
