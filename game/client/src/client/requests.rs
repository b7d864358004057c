//! What a player can ask of the server. Requests may be made at any rate, and are sent in order.

use gloam_netcode::transport::MAX_REQUEST_BYTES;
use gloam_protocol::{Message, Mode, ModeRequest, Request};
use gloam_rules::taming::{CampAction, CampRefusal, Name};

use super::Client;
use crate::stage::Stage;

const TOO_LONG: &str = "That text is too long to send.";
const QUEUE_FULL: &str = "The server has not caught up yet. Try again in a moment.";

impl Client {
    /// Sends a request, unless the client can answer it alone or has no connection to send it on.
    pub fn request(&mut self, request: Request) {
        if let Request::Password(password) = &request {
            // The password is kept for reconnects.
            self.password = Some(password.clone());
        }
        // While the server asks for its password, it closes a connection that sends anything else.
        // At other times it has no use for a password.
        let needs_password = matches!(self.state.stage, Stage::Password { .. });
        if matches!(request, Request::Password(_)) != needs_password {
            return;
        }
        if let Request::PlayAs { name } | Request::PlayAsTraveller { name } = &request
            && let Err(error) = name.parse::<Name>()
        {
            self.refusal = Some(CampRefusal::BadName(error).to_string());
            return;
        }
        if let (Request::Pause(is_paused), Some(recording)) = (&request, &mut self.recording) {
            recording.set_paused(*is_paused);
        }
        if request == Request::DismissResults {
            match self.state.stage {
                Stage::Results(_) => self.state.stage = Stage::Camp,
                Stage::MatchOver(_) => {
                    // The server keeps no result of a match, so it need not be told.
                    self.state.stage = Stage::Camp;
                    return;
                }
                _ => {}
            }
        }
        if !matches!(self.state.stage, Stage::Connecting | Stage::Closed(_))
            && !self.is_cut_off()
            && let Some(request) = self.divert_to_home(request)
        {
            self.queue_request(request);
        }
    }

    /// Queues a request whatever the stage, or sets the refusal that says why it cannot.
    pub(super) fn queue_request(&mut self, request: Request) {
        if request.encode().len() > MAX_REQUEST_BYTES {
            self.refusal = Some(TOO_LONG.to_owned());
        } else if !self.requests.push(request.clone()) {
            self.refusal = Some(QUEUE_FULL.to_owned());
        } else if let Request::InRoom(request) = request
            && let Some(round) = self.any_round_mut()
        {
            round.on_request_queued(request);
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

    /// Asks for an action in camp, such as buying a chain.
    pub fn camp(&mut self, action: CampAction) {
        self.request(self.camp_request(action));
    }

    pub fn dismiss_results(&mut self) {
        self.request(Request::DismissResults);
    }

    /// Joins the queue for a round of this mode.
    pub fn queue(&mut self, mode: Mode) {
        self.request(Request::Queue(mode));
    }

    pub fn leave_queue(&mut self) {
        self.request(Request::LeaveQueue);
    }

    /// Sends a request of the round's mode, such as a move in a fight.
    pub fn act(&mut self, request: impl Into<ModeRequest>) {
        self.request(Request::in_room(request));
    }

    /// Leaves a match, or gives up a run, which counts as a defeat.
    pub fn leave_run(&mut self) {
        self.request(Request::LeaveRun);
    }
}
