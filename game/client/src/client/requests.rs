//! What a player can ask of the server. Requests may be made at any rate, and leave in order.

use gloam_netcode::transport::MAX_REQUEST_BYTES;
use gloam_protocol::{Message, Mode, ModeRequest, Request};
use gloam_rules::taming::{CampAction, CampRefusal, Name};

use super::Client;
use crate::state::Stage;

impl Client {
    /// Sends a request, unless the client can answer it or has no connection to send it on.
    pub fn request(&mut self, request: Request) {
        match (&request, &self.state.stage) {
            // It is kept, for a reconnect.
            (Request::Password(password), stage) => {
                self.password = Some(password.clone());
                if !matches!(stage, Stage::Password { .. }) {
                    return;
                }
            }
            // The server closes a connection that asks for anything else first.
            (_, Stage::Password { .. }) => return,
            (Request::PlayAs { name }, _) => {
                if let Err(error) = name.parse::<Name>() {
                    return self.refusal = Some(CampRefusal::BadName(error).to_string());
                }
            }
            (Request::DismissResults, Stage::Results(_)) => self.state.stage = Stage::Camp,
            // The server keeps no result of a match.
            (Request::DismissResults, Stage::MatchOver(_)) => {
                return self.state.stage = Stage::Camp;
            }
            _ => {}
        }
        if !matches!(self.state.stage, Stage::Connecting | Stage::Closed(_)) && !self.is_cut_off() {
            self.send(request);
        }
    }

    pub(super) fn send(&mut self, request: Request) {
        if request.encode().len() > MAX_REQUEST_BYTES {
            self.refusal = Some("That text is too long to send.".to_owned());
        } else if !self.requests.push(request.clone()) {
            self.refusal =
                Some("The server has not caught up yet. Try again in a moment.".to_owned());
        } else if let (Request::InRoom(request), Some(round)) = (request, self.any_round()) {
            round.note_pending(Some(&request));
        }
    }

    pub fn give_password(&mut self, password: &str) {
        self.request(Request::Password(password.to_owned()));
    }

    /// Enters camp as this character, which is created if it is new.
    pub fn play_as(&mut self, name: &str) {
        self.request(Request::PlayAs { name: name.to_owned() });
    }

    pub fn leave_character(&mut self) {
        self.request(Request::LeaveCharacter);
    }

    pub fn camp(&mut self, action: CampAction) {
        self.request(self.camp_request(action));
    }

    pub fn dismiss_results(&mut self) {
        self.request(Request::DismissResults);
    }

    pub fn queue(&mut self, mode: Mode) {
        self.request(Request::Queue(mode));
    }

    pub fn leave_queue(&mut self) {
        self.request(Request::LeaveQueue);
    }

    /// Asks something of the room.
    pub fn act(&mut self, request: impl Into<ModeRequest>) {
        self.request(Request::in_room(request));
    }

    /// Gives a run up, which is a defeat, or leaves a match.
    pub fn leave_run(&mut self) {
        self.request(Request::LeaveRun);
    }
}
