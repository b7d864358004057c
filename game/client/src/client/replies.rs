//! Handles the replies that the server sends on the reliable stream.

use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::Tick;
use gloam_protocol::{
    Camp, HandOverFailure, ModeSetup, ModeratorRequest, PartyRequest, Purpose, Reply, Request,
    Roster, Ticket,
};
use gloam_rules::MAX_SEATS;
use gloam_rules::taming::CharacterSummary;

use super::Client;
use crate::invalid;
use crate::modes::extraction::Run;
use crate::modes::{AnyRound, RoundEntry};
use crate::stage::Stage;
use crate::welcome::Welcome;

const VOID_RUN: &str = "The server could not finish that run. It is void, and you lost nothing.";
const OTHER_PASSWORD: &str = "the server that you were sent on to has another password";

impl Client {
    /// An error is the reason for closing the connection.
    pub(super) fn on_reply(&mut self, now: Duration, reply: Reply) -> Result<(), String> {
        match reply {
            Reply::PasswordNeeded { wrong } => self.on_password_needed(now, wrong),
            Reply::Welcome { tuning, content, modes, grace } => {
                tuning.validate().map_err(|error| invalid("tuning", error))?;
                let (content, packed_content) = self.kept_content.open(content)?;
                let maps = self.maps.clone();
                let welcome = Welcome { tuning, content, packed_content, modes, maps };
                self.state.welcome = Some(Arc::new(welcome));
                self.reconnector.on_welcome(now, grace);
            }
            Reply::Done => self.on_answer(),
            Reply::Refused { reason } => self.on_refused(now, reason),
            Reply::Announcement(text) => self.announce(text),
            Reply::Characters(characters) => self.on_characters(characters),
            // A traveller is shown only as its home has stored it, whatever the host says.
            Reply::Camp(_) | Reply::Resuming(_) if self.state.is_travelling => {}
            Reply::Travel(reply) => self.on_travel_reply(now, reply),
            Reply::Camp(camp) => self.on_camp(*camp),
            Reply::Resuming(camp) => {
                self.hand_over_purpose = None;
                self.set_camp(*camp);
            }
            Reply::Queued(status) => self.enter(Stage::Queue(status)),
            Reply::RoomBegins { start_tick, setup, roster, is_following } => {
                self.begin_round(setup, RoundEntry { start: Tick(start_tick), is_following })?;
                self.set_roster(roster);
            }
            Reply::Roster(roster) => self.set_roster(roster),
            Reply::InRoom(reply) => {
                if let Some(round) = self.any_round_mut()
                    && let Some(next_stage) = round.on_reply(reply)
                {
                    self.enter(next_stage);
                }
            }
            Reply::RunOver => self.enter(Stage::Saving),
            Reply::Party(party) => {
                self.party_to_rejoin = None;
                self.state.social.on_party(party);
            }
            Reply::Invited(invitation) => self.state.social.on_invitation(invitation),
            Reply::Online(online) => self.state.social.on_online(online),
            Reply::Chat(line) => self.state.social.on_line(now, line),
            Reply::Records(records) => self.state.social.records = Some(records.into()),
            Reply::Desk(desk) => self.state.social.on_desk(desk),
            Reply::SentOn(ticket) => self.on_hand_over(now, ticket),
            Reply::HostedByPlayer => self.on_hosted_by_player(),
            Reply::Siblings(siblings) => self.reconnector.add_siblings(siblings),
            Reply::WantStamps => self.host_wants_stamps = true,
            Reply::Stamps(encoded) => self.on_server_stamps(&encoded)?,
        }
        Ok(())
    }

    fn begin_round(&mut self, setup: ModeSetup, entry: RoundEntry) -> Result<(), String> {
        let Some(welcome) = &self.state.welcome else {
            return Err("The server began a round before its welcome.".to_owned());
        };
        let round = AnyRound::begin(setup, entry, welcome)?;
        self.enter(Stage::Loading);
        self.round = Some(round);
        self.state.is_following = entry.is_following;
        self.configure_round();
        self.begin_recorded_round();
        Ok(())
    }

    /// The server has redirected the player to another server of its fleet.
    fn on_hand_over(&mut self, now: Duration, ticket: Ticket) {
        let Ticket { to, fallbacks, party, purpose } = ticket;
        self.reconnector.on_ticket(now, to, fallbacks);
        self.forget_requests();
        if let Some(party) = party {
            self.party_to_rejoin = Some(PartyRequest::Rejoin(party));
        }
        if purpose.is_some() {
            self.hand_over_purpose = purpose;
        }
    }

    fn on_refused(&mut self, now: Duration, reason: String) {
        if self.reconnector.is_on_detour(now) {
            // This server refuses the character because it is still in its run on another one. So
            // the client goes on trying to get back to that seat.
            self.reconnector.on_turned_away(now, &reason, HandOverFailure::Busy);
            return;
        }
        self.show_refusal(reason);
        self.on_answer();
    }

    /// Shows a refusal, which during an outage can only be that of the character.
    pub(super) fn show_refusal(&mut self, reason: String) {
        self.refusal = Some(reason);
        if self.is_cut_off() {
            // The client had asked for the character that was being played, and cannot have it.
            self.return_to_characters();
        }
    }

    fn on_answer(&mut self) {
        self.requests.on_answer();
        self.home_queue.is_leaving_character &= !self.requests.is_idle();
        if self.requests.is_idle()
            && let Some(round) = self.any_round_mut()
        {
            round.on_all_answered();
        }
    }

    fn set_roster(&mut self, mut roster: Roster) {
        roster.resize(MAX_SEATS, None);
        self.state.roster = Arc::new(roster);
    }

    /// A game that a player hosts is given the password unasked. It may be an invite's secret, which
    /// puts the guest in the host's party even where no password is needed.
    fn on_hosted_by_player(&mut self) {
        self.state.is_hosted_by_player = true;
        if let Some(password) = self.password.clone() {
            self.queue_request(Request::Password(password));
        }
    }

    fn on_password_needed(&mut self, now: Duration, wrong: bool) {
        if !wrong && let Some(password) = self.password.clone() {
            let is_on_its_way = self.state.is_hosted_by_player && !self.requests.is_idle();
            if !is_on_its_way {
                self.queue_request(Request::Password(password));
            }
        } else if self.reconnector.is_at_own_server(now) {
            self.enter(Stage::Password { wrong });
        } else {
            self.reconnector.on_turned_away(now, OTHER_PASSWORD, HandOverFailure::Refused);
        }
    }

    /// After a reconnect or a hand-over, the client asks at once for the character that was being
    /// played. Otherwise the player chooses one.
    fn on_characters(&mut self, characters: Vec<CharacterSummary>) {
        self.state.characters = characters.into();
        let resumes_stored_character = self.is_cut_off() && !self.state.is_travelling;
        if resumes_stored_character
            && let Some(name) = self.character_name()
            && self.characters().iter().any(|character| character.name.as_str() == name)
        {
            self.queue_request(Request::PlayAs { name: name.to_owned() });
        } else if self.home_queue.is_usable() {
            self.ask_home_for_characters();
        } else {
            self.state.solo_characters = None;
            self.return_to_characters();
        }
    }

    pub(super) fn return_to_characters(&mut self) {
        self.state.is_travelling = false;
        self.state.camp = None;
        self.enter(Stage::Characters);
    }

    pub(super) fn on_camp(&mut self, camp: Camp) {
        let was_in_run = self.round::<Run>().is_some() || self.state.stage == Stage::Saving;
        let was_own_run = was_in_run && !self.state.is_following;
        if self.is_cut_off() && was_own_run && camp.unseen_report.is_none() {
            self.announce(VOID_RUN.to_owned());
        }
        let stage = if matches!(self.state.stage, Stage::MatchOver(_)) {
            // The server sends the camp once it has saved the match, and the result stays on screen.
            self.state.stage.clone()
        } else if let Some(report) = &camp.unseen_report {
            Stage::Results(Arc::new(report.clone()))
        } else {
            Stage::Camp
        };
        self.enter(stage);
        self.set_camp(camp);
        self.resume_in_camp();
    }

    /// Makes the requests that a reconnect or a hand-over has left for the arrival in camp.
    fn resume_in_camp(&mut self) {
        // A moderator may have been handed over to carry out an order here. Rejoining their party
        // would take them to another server.
        let has_order = matches!(self.hand_over_purpose, Some(Purpose::Order(_)));
        if !has_order && let Some(rejoin) = self.party_to_rejoin.take() {
            self.queue_request(Request::Party(rejoin));
        }
        match self.hand_over_purpose.take() {
            Some(Purpose::Queue(mode)) => self.queue_request(Request::Queue(mode)),
            Some(Purpose::Order(order)) => {
                self.queue_request(Request::Moderate(ModeratorRequest::Order(order)));
            }
            None => {}
        }
    }

    pub(super) fn set_camp(&mut self, camp: Camp) {
        self.state.social.own_id = Some(camp.player);
        self.state.camp = Some(Arc::new(camp));
    }
}
