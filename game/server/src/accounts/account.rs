//! One player's account: their loaded character, where they are, and their queue of jobs.
//!
//! A job is anything that may need the store: a player's request, or the start or end of a round.
//! Jobs run one at a time and in order, so that each sees the result of the one before.

mod requests;
mod saves;
mod travel;

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::Arc;

use gloam_netcode::transport::Identity;
use gloam_protocol::{
    MAX_UNANSWERED_REQUESTS, Mode, QueueStatus, Record, Reply, Request, TravelReply, Traveller,
    TripResult, Whereabouts,
};
use gloam_rules::taming::{Expedition, Name, RunEnd};

use super::{AccountEvent, Context};
use crate::counters::Refusal;
use crate::entrant::Exit;
use crate::storage::{Answer, Character, CharacterId, Query, StoreError, Visit};
use crate::welcome::Welcome;

/// Once this many jobs are queued behind a slow store, further requests are refused. The real client
/// never has that many unanswered.
pub(super) const MAX_WAITING_JOBS: usize = 2 * MAX_UNANSWERED_REQUESTS;

pub(super) struct Account {
    owner: Identity,
    /// `None` while the player is not connected.
    address: Option<IpAddr>,
    /// The address of the last connection that has ended.
    pub last_address: Option<IpAddr>,
    /// The last welcome that the player was sent, which holds the rules that they play by.
    welcome: Option<Arc<Welcome>>,
    /// The chosen character, as the store last confirmed it.
    character: Option<Character>,
    /// The solo character that the player has brought, in place of `character`.
    traveller: Option<Traveller>,
    /// The parts of the next traveller that have arrived so far.
    traveller_bytes: Vec<u8>,
    /// Whether the identity has no character yet, so that its first counts against the limit on new
    /// identities.
    is_new_identity: bool,
    /// The names of the player's characters, as the store last listed them.
    character_names: Vec<Name>,
    place: Place,
    /// The jobs that have not begun.
    jobs: VecDeque<Job>,
    /// Set while a job waits for the store, the matchmaker or a room. It says who wants the result.
    waiting_job: Option<Requester>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    /// In camp, or choosing a character.
    Idle,
    Queued(Mode),
    Playing(Mode),
    /// A run has ended, and the job that saves its result has not begun.
    Returning,
}

enum Job {
    /// Sends a new connection the list of its player's characters.
    ListCharacters,
    Request(Request),
    /// Saves the character as being in a run.
    BeginRun,
    /// Applies the outcome of a run to the profile, and saves that.
    EndRun {
        end: RunEnd,
        expedition: Box<Expedition>,
    },
    /// Saves the character as being out of its run, with the profile from before the run.
    VoidRun,
    /// Adds the result of a match to the character's record.
    EndMatch(Record),
}

/// Who started a job, which decides whether its outcome is sent to the player.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Requester {
    /// The server started the job by itself, and nobody expects an answer.
    Server,
    /// The player's request started the job, and must get an answer.
    Player,
    /// The request came over a connection that has ended. A newer connection must not get its answer.
    ClosedConnection,
}

/// What a job does next, unless it has been refused.
enum NextStep {
    Done,
    /// Sends this query, and waits for the store's answer.
    AskStore(Query),
    /// Emits this event, and waits for another part of the server to answer it.
    AskServer(AccountEvent),
}

impl Account {
    pub fn new(owner: Identity) -> Self {
        Self {
            owner,
            address: None,
            last_address: None,
            welcome: None,
            character: None,
            traveller: None,
            traveller_bytes: Vec::new(),
            is_new_identity: false,
            character_names: Vec::new(),
            place: Place::Idle,
            jobs: VecDeque::new(),
            waiting_job: None,
        }
    }

    pub fn name(&self) -> Option<&str> {
        let stored = self.character.as_ref().map(|character| &character.name);
        stored.or(self.traveller.as_ref().map(|traveller| &traveller.name)).map(Name::as_str)
    }

    pub fn character(&self) -> Option<&Character> {
        self.character.as_ref()
    }

    /// The player's present address and open character. An unused account is about to be dropped, so
    /// its character counts as closed.
    pub fn visit(&self) -> Visit {
        let character = if self.is_unused() { None } else { self.character() };
        let character = character.map(|character| character.id);
        Visit { player: self.owner, address: self.address, character }
    }

    /// Renames the loaded character, if it has this id. A queue holds a copy of the old name, so a
    /// queued player is sent back to camp.
    pub fn rename(&mut self, id: CharacterId, name: Name, context: &mut Context) {
        let Some(character) = self.character.as_mut().filter(|character| character.id == id) else {
            return;
        };
        let old_name = std::mem::replace(&mut character.name, name.clone());
        self.character_names.retain(|known| *known != old_name);
        self.send(Reply::Announcement(format!("Your character is now called {name}.")), context);
        if let Place::Queued(_) = self.place {
            context.events.push_back(AccountEvent::LeaveQueue(self.owner));
        }
        if matches!(self.place, Place::Idle | Place::Queued(_)) {
            self.return_to_camp(context);
        }
    }

    pub fn is_settled(&self) -> bool {
        self.waiting_job.is_none() && matches!(self.place, Place::Idle | Place::Queued(_))
    }

    pub fn whereabouts(&self) -> Whereabouts {
        match self.place {
            Place::Idle | Place::Returning => Whereabouts::Camp,
            Place::Queued(mode) => Whereabouts::Ready(mode),
            Place::Playing(mode) => Whereabouts::Playing(mode),
        }
    }

    pub fn is_connected(&self) -> bool {
        self.address.is_some()
    }

    /// Whether the account can be dropped.
    pub fn is_unused(&self) -> bool {
        !self.is_connected() && self.waiting_job.is_none() && self.place == Place::Idle
    }

    /// Welcomes a new connection. A player who has a seat resumes their round, and any other gets the
    /// list of their characters.
    pub fn connect(&mut self, address: IpAddr, context: &mut Context) {
        let welcome = self.update_welcome(context);
        context.events.push_back(AccountEvent::Welcome(self.owner, welcome));
        self.address = Some(address);
        self.offer_travel(context);
        if let Place::Playing(_) = self.place
            && let Some(resuming) = self.resuming()
        {
            self.send(resuming, context);
            context.events.push_back(AccountEvent::Resume(self.owner));
            // While the player was away, another server may have opened the character and voided the
            // run. Saving the start of the run again reveals that, because the save then conflicts.
            let is_in_run = self.character().is_some_and(|character| character.state.is_in_run);
            if is_in_run && self.jobs.is_empty() {
                self.jobs.push_back(Job::BeginRun);
            }
        } else {
            self.jobs.push_back(Job::ListCharacters);
        }
    }

    /// Drops the jobs that only the connection needed. Those that save a round stay.
    pub fn disconnect(&mut self) {
        self.last_address = self.address.take().or(self.last_address);
        self.traveller_bytes = Vec::new();
        self.jobs.retain(|job| !matches!(job, Job::ListCharacters | Job::Request(_)));
        if self.waiting_job == Some(Requester::Player) {
            self.waiting_job = Some(Requester::ClosedConnection);
        }
        if let Place::Queued(_) = self.place {
            self.place = Place::Idle;
        }
    }

    /// Forgets the connection and the seat.
    pub fn shut_down(&mut self) {
        self.disconnect();
        if let Place::Playing(_) = self.place {
            self.place = Place::Idle;
        }
    }

    /// Queues a request as a job, or refuses it if too many jobs are queued.
    pub fn request(&mut self, address: IpAddr, request: Request, context: &mut Context) {
        self.address = Some(address);
        if self.jobs.len() < MAX_WAITING_JOBS {
            self.jobs.push_back(Job::Request(request));
            return;
        }
        context.events.push_back(AccountEvent::Refused(Refusal::StillSaving));
        let reason = "The server is still saving your last changes. Try again in a moment.";
        self.advance_job(Requester::Player, Err(reason.to_owned()), context);
    }

    pub fn on_queue_answer(&mut self, answer: Result<QueueStatus, String>, context: &mut Context) {
        let outcome = match answer {
            Ok(status) => {
                self.place = Place::Queued(status.mode);
                self.send(Reply::Queued(status), context);
                Ok(())
            }
            Err(refusal) => {
                self.end_trip(TripResult::Void, context);
                Err(refusal)
            }
        };
        self.on_answer_from_server(outcome, context);
    }

    /// Finishes the job that waits after a [`NextStep::AskServer`].
    pub fn on_answer_from_server(&mut self, answer: Result<(), String>, context: &mut Context) {
        let Some(requester) = self.waiting_job.take() else { return };
        self.advance_job(requester, answer.map(|()| NextStep::Done), context);
    }

    pub fn return_to_camp(&mut self, context: &mut Context) {
        self.place = Place::Idle;
        self.show_camp(context);
    }

    pub fn enter_room(&mut self, mode: Mode, is_run: bool) {
        self.place = Place::Playing(mode);
        if is_run {
            self.jobs.push_back(Job::BeginRun);
        }
    }

    pub fn exit_room(&mut self, exit: Exit, context: &mut Context) {
        match exit {
            Exit::Left => self.return_to_camp(context),
            Exit::Finished(result, gain) => {
                self.place = Place::Idle;
                self.jobs.push_back(Job::EndMatch(gain));
                self.send(Reply::InRoom(*result), context);
            }
            Exit::RunEnded { end, expedition } => {
                self.leave_run(Job::EndRun { end, expedition }, context);
            }
            Exit::Void { reason } => {
                self.send(Reply::Announcement(reason.to_owned()), context);
                self.leave_run(Job::VoidRun, context);
            }
        }
    }

    /// Tells the player that their run is over, and queues the job that saves its end.
    fn leave_run(&mut self, job: Job, context: &mut Context) {
        self.place = Place::Returning;
        self.send(Reply::RunOver, context);
        self.jobs.push_back(job);
    }

    /// Continues the job that waits after a [`NextStep::AskStore`].
    pub fn on_store_result(
        &mut self,
        query: Query,
        result: Result<Answer, StoreError>,
        context: &mut Context,
    ) {
        let Some(requester) = self.waiting_job.take() else { return };
        let next = match result {
            Ok(answer) => Ok(self.on_store_answer(query, answer, context)),
            // The store has changed nothing, so only the player's request fails.
            Err(error @ StoreError::Rejected { .. }) if requester != Requester::Server => {
                Err(error.to_string())
            }
            // The loaded character no longer matches the stored one, so it must not be saved again.
            Err(error) if matches!(query, Query::Save(_)) => {
                self.character = None;
                self.disconnect();
                context.events.push_back(AccountEvent::SaveRefused(self.owner, error.to_string()));
                return;
            }
            Err(error) => Err(error.to_string()),
        };
        self.advance_job(requester, next, context);
    }

    /// Ends the waiting job, whose request to the store has been dropped.
    pub fn abandon_job(&mut self) {
        self.waiting_job = None;
    }

    /// Runs the queued jobs until one has to wait.
    pub fn run_jobs(&mut self, context: &mut Context) {
        while self.waiting_job.is_none()
            && let Some(job) = self.jobs.pop_front()
        {
            let requester =
                if matches!(job, Job::Request(_)) { Requester::Player } else { Requester::Server };
            let next = match job {
                Job::ListCharacters => Ok(NextStep::AskStore(Query::List { owner: self.owner })),
                Job::Request(request) => self.on_request(request, context),
                Job::BeginRun => Ok(self.begin_run(context)),
                Job::EndRun { end, expedition } => Ok(self.finish_run(end, *expedition, context)),
                Job::VoidRun => Ok(self.void_run(context)),
                Job::EndMatch(gain) => Ok(self.finish_match(gain, context)),
            };
            self.advance_job(requester, next, context);
        }
    }

    /// Returns the welcome whose rules the player plays by. In a room, that is the one that they
    /// entered with. Outside a room it is the newest, which is sent to them if they do not have it.
    pub fn update_welcome(&mut self, context: &mut Context) -> Arc<Welcome> {
        let newest = context.newest_welcome.clone();
        let is_in_room = matches!(self.place, Place::Playing(_) | Place::Returning);
        if let Some(current) = &self.welcome
            && (is_in_room || Arc::ptr_eq(current, &newest))
        {
            return current.clone();
        }
        self.welcome = Some(newest.clone());
        if self.is_connected() {
            context.events.push_back(AccountEvent::Welcome(self.owner, newest.clone()));
        }
        newest
    }

    /// Takes a job's next step. When a player's request is done or refused, sends them the answer.
    fn advance_job(
        &mut self,
        requester: Requester,
        next: Result<NextStep, String>,
        context: &mut Context,
    ) {
        match next {
            Ok(NextStep::AskStore(query)) => {
                self.waiting_job = Some(requester);
                context.store.ask(self.owner, query);
            }
            Ok(NextStep::AskServer(event)) => {
                self.waiting_job = Some(requester);
                context.events.push_back(event);
            }
            Ok(NextStep::Done) | Err(_) => {
                if requester == Requester::Player {
                    let answer = Reply::answer(next.map(drop));
                    context.events.push_back(AccountEvent::Send(self.owner, answer));
                }
            }
        }
    }

    fn show_camp(&mut self, context: &mut Context) {
        match &self.character {
            Some(_) if self.is_new_connection() => {}
            Some(character) => self.send(Reply::Camp(character.camp(self.owner)), context),
            None => self.end_trip(TripResult::Void, context),
        }
    }

    /// If the list of characters has yet to be sent, the connection is new. The loaded character was
    /// then chosen by an earlier connection, and the new one does not expect a camp.
    fn is_new_connection(&self) -> bool {
        self.jobs.iter().any(|job| matches!(job, Job::ListCharacters))
    }

    /// The reply that tells a new connection which character is in its round.
    fn resuming(&self) -> Option<Reply> {
        if let Some(Traveller { trip, .. }) = &self.traveller {
            return Some(Reply::Travel(TravelReply::Resuming(trip.map(|trip| trip.id))));
        }
        Some(Reply::Resuming(self.character.as_ref()?.camp(self.owner)))
    }

    /// Sends a reply if the player is connected, after a newer welcome if one is due.
    fn send(&mut self, reply: Reply, context: &mut Context) {
        self.update_welcome(context);
        if self.is_connected() {
            context.events.push_back(AccountEvent::Send(self.owner, reply));
        }
    }
}
