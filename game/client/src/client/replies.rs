//! How the server's replies change the client.

use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::Tick;
use gloam_protocol::{
    Camp, HandOverFailure, ModeratorRequest, PartyRequest, Purpose, Reply, Request, Roster, Ticket,
};
use gloam_rules::MAX_SEATS;
use gloam_rules::taming::CharacterSummary;

use super::Client;
use crate::invalid;
use crate::modes::extraction::Run;
use crate::modes::{AnyRound, Entry};
use crate::state::{Stage, Welcome};

const VOID_RUN: &str = "The server could not finish that run. It is void, and you lost nothing.";
const OTHER_PASSWORD: &str = "the server that you were sent on to has another password";

impl Client {
    /// An error is a reason to close the connection.
    pub(super) fn on_reply(&mut self, now: Duration, reply: Reply) -> Result<(), String> {
        match reply {
            Reply::PasswordNeeded { wrong } => self.on_password_needed(now, wrong),
            Reply::Welcome { tuning, content, modes, grace } => {
                tuning.validate().map_err(|error| invalid("tuning", error))?;
                let (content, packed_content) = self.kept_content.open(content)?;
                self.state.welcome = Some(
                    Welcome { tuning, content, packed_content, modes, maps: self.maps.clone() }
                        .into(),
                );
                self.reconnector.on_welcome(now, grace);
            }
            Reply::Done => self.on_answer(),
            // The character is still in its run, so the client keeps trying for its seat.
            Reply::Refused { reason } if self.reconnector.is_on_detour(now) => {
                self.reconnector.on_turned_away(now, &reason, HandOverFailure::Busy);
            }
            Reply::Refused { reason } => {
                self.refusal = Some(reason);
                if self.is_cut_off() {
                    // The character that was being played cannot be had again.
                    self.state.camp = None;
                    self.enter(Stage::Characters);
                }
                self.on_answer();
            }
            Reply::Announcement(text) => self.announce(text),
            Reply::Characters(characters) => self.on_characters(characters),
            Reply::Camp(camp) => self.on_camp(*camp),
            Reply::Resuming(camp) => {
                self.purpose = None;
                self.keep_camp(*camp);
            }
            Reply::Queued(status) => self.enter(Stage::Queue(status)),
            Reply::RoomBegins { start_tick, setup, roster, is_following } => {
                let welcome = (self.state.welcome.as_ref())
                    .ok_or("The server began a round before its welcome.")?;
                let entry = Entry { start: Tick(start_tick), is_following };
                let round = AnyRound::begin(setup, entry, welcome)?;
                self.enter(Stage::Loading);
                self.round = Some(round);
                self.state.is_following = is_following;
                self.configure_round();
                self.begin_take();
                self.on_roster(roster);
            }
            Reply::Roster(roster) => self.on_roster(roster),
            Reply::InRoom(reply) => {
                if let Some(stage) = self.any_round().and_then(|round| round.on_reply(reply)) {
                    self.enter(stage);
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
            Reply::SentOn(ticket) => self.on_sent_on(now, ticket),
            Reply::HostedByPlayer => self.state.is_hosted_by_player = true,
            Reply::Siblings(siblings) => self.reconnector.add_siblings(siblings),
            Reply::WantStamps => self.host_wants_stamps = true,
            Reply::Stamps(encoded) => self.on_stamps(&encoded)?,
        }
        Ok(())
    }

    fn on_sent_on(&mut self, now: Duration, ticket: Ticket) {
        let Ticket { to, fallbacks, party, purpose } = ticket;
        self.reconnector.on_ticket(now, to, fallbacks);
        self.forget_requests();
        self.party_to_rejoin = party.map(PartyRequest::Rejoin).or(self.party_to_rejoin.take());
        self.purpose = purpose.or(self.purpose.take());
    }

    fn on_answer(&mut self) {
        self.requests.on_answer();
        if self.requests.is_idle()
            && let Some(round) = self.any_round()
        {
            round.note_pending(None);
        }
    }

    fn on_roster(&mut self, mut roster: Roster) {
        roster.resize(MAX_SEATS, None);
        self.state.roster = roster.into();
    }

    fn on_password_needed(&mut self, now: Duration, wrong: bool) {
        match self.password.clone().filter(|_| !wrong) {
            Some(password) => self.send(Request::Password(password)),
            None if self.reconnector.is_at_own_server(now) => self.enter(Stage::Password { wrong }),
            None => self.reconnector.on_turned_away(now, OTHER_PASSWORD, HandOverFailure::Refused),
        }
    }

    /// After an outage, goes straight back to the character that was being played.
    fn on_characters(&mut self, characters: Vec<CharacterSummary>) {
        let played = self.character_name().filter(|_| self.is_cut_off());
        let name = played.filter(|name| characters.iter().any(|it| it.name.as_str() == *name));
        let name = name.map(str::to_owned);
        self.state.characters = characters.into();
        match name {
            Some(name) => self.send(Request::PlayAs { name }),
            None => {
                self.state.camp = None;
                self.enter(Stage::Characters);
            }
        }
    }

    fn on_camp(&mut self, camp: Camp) {
        let was_in_run = self.round::<Run>().is_some() || self.state.stage == Stage::Saving;
        if self.is_cut_off()
            && was_in_run
            && !self.state.is_following
            && camp.unseen_report.is_none()
        {
            self.announce(VOID_RUN.to_owned());
        }
        let stage = match camp.unseen_report.clone() {
            // The save of a match's record follows its result.
            _ if matches!(self.state.stage, Stage::MatchOver(_)) => self.state.stage.clone(),
            Some(report) => Stage::Results(Arc::new(report)),
            None => Stage::Camp,
        };
        self.enter(stage);
        self.keep_camp(camp);
        // The party would draw a moderator back from the server that they were sent to.
        let is_on_duty = matches!(self.purpose, Some(Purpose::Order(_)));
        if let Some(rejoin) = self.party_to_rejoin.take_if(|_| !is_on_duty) {
            self.send(Request::Party(rejoin));
        }
        match self.purpose.take() {
            Some(Purpose::Queue(mode)) => self.send(Request::Queue(mode)),
            Some(Purpose::Order(order)) => {
                self.send(Request::Moderate(ModeratorRequest::Order(order)))
            }
            None => {}
        }
    }

    fn keep_camp(&mut self, camp: Camp) {
        self.state.social.own_id = Some(camp.player);
        self.state.camp = Some(camp.into());
    }
}
