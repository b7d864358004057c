//! All that the server holds for one identity, and the jobs that wait their turn to change it.

mod requests;
mod saves;

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::Arc;

use gloam_netcode::transport::Identity;
use gloam_protocol::{
    Camp, MAX_UNANSWERED_REQUESTS, Mode, QueueStatus, Record, Reply, Request, Whereabouts,
};
use gloam_rules::taming::{Expedition, Name, RunEnd};

use super::{AccountEvent, Context};
use crate::counters::Refusal;
use crate::entrant::Exit;
use crate::storage::{Answer, Character, CharacterId, CharacterState, Query, StoreError, Visit};
use crate::welcome::Welcome;

/// Requests that may wait behind the database. Past it they are refused, which an honest client's
/// never are.
pub(super) const MAX_WAITING_JOBS: usize = 2 * MAX_UNANSWERED_REQUESTS;

pub(super) struct Account {
    owner: Identity,
    /// `None` while the player is not connected.
    address: Option<IpAddr>,
    /// Of the last connection that has ended.
    pub last_address: Option<IpAddr>,
    /// The last that its player was sent.
    welcome: Option<Arc<Welcome>>,
    /// As the store last confirmed it.
    character: Option<Character>,
    /// Has no character yet.
    is_new: bool,
    /// Of its characters, as they were last listed.
    names: Vec<Name>,
    place: Place,
    jobs: VecDeque<Job>,
    /// Set while a job waits for the store, the matchmaker or a room.
    waiting: Option<Asker>,
}

/// A player is in exactly one place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Place {
    /// In camp, or choosing a character.
    #[default]
    Idle,
    Queued(Mode),
    Playing(Mode),
    /// Between the end of a run and the job that saves it.
    Returning,
}

enum Job {
    /// Shows a new connection its characters.
    Greet,
    Request(Request),
    BeginRun,
    EndRun {
        end: RunEnd,
        expedition: Box<Expedition>,
    },
    /// Ends a run, if one was begun, with the profile as it was before.
    VoidRun,
    EndMatch(Record),
}

/// Whom a job serves.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Asker {
    Server,
    /// They are owed an answer.
    Player,
    /// A connection that has since ended.
    FormerPlayer,
}

/// What comes next for a job that is not refused.
enum Next {
    Done,
    Store(Query),
    /// Another part of the server is to answer this.
    Ask(AccountEvent),
}

impl Account {
    pub fn new(owner: Identity) -> Self {
        let (address, welcome, character, is_new, names, place, jobs, waiting) = Default::default();
        Self {
            owner,
            address,
            last_address: None,
            welcome,
            character,
            is_new,
            names,
            place,
            jobs,
            waiting,
        }
    }

    pub fn name(&self) -> Option<&str> {
        self.character.as_ref().map(|character| character.name.as_str())
    }

    pub fn character(&self) -> Option<&Character> {
        self.character.as_ref()
    }

    /// An account that is about to be dropped holds no character open.
    pub fn visit(&self) -> Visit {
        let character = self.character.as_ref().filter(|_| !self.is_unused());
        let character = character.map(|character| character.id);
        Visit { player: self.owner, address: self.address, character }
    }

    pub fn rename(&mut self, id: CharacterId, name: Name, context: &mut Context) {
        let Some(character) = self.character.as_mut().filter(|it| it.id == id) else { return };
        let old = std::mem::replace(&mut character.name, name.clone());
        self.names.retain(|known| *known != old);
        self.tell(Reply::Announcement(format!("Your character is now called {name}.")), context);
        if let Place::Queued(_) = self.place {
            context.events.push_back(AccountEvent::LeaveQueue(self.owner));
        }
        if matches!(self.place, Place::Idle | Place::Queued(_)) {
            self.return_to_camp(context);
        }
    }

    pub fn is_settled(&self) -> bool {
        self.waiting.is_none() && matches!(self.place, Place::Idle | Place::Queued(_))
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

    pub fn is_unused(&self) -> bool {
        !self.is_connected() && self.waiting.is_none() && self.place == Place::Idle
    }

    pub fn connect(&mut self, address: IpAddr, context: &mut Context) {
        let welcome = self.update_welcome(context);
        context.events.push_back(AccountEvent::Welcome(self.owner, welcome));
        self.address = Some(address);
        match self.camp().filter(|_| matches!(self.place, Place::Playing(_))) {
            Some(camp) => {
                self.tell(Reply::Resuming(camp), context);
                context.events.push_back(AccountEvent::Resume(self.owner));
                // A sibling may have voided the run meanwhile. Marking it again finds that out.
                let is_marked = self.character().is_some_and(|character| character.state.is_in_run);
                if is_marked && self.jobs.is_empty() {
                    self.jobs.push_back(Job::BeginRun);
                }
            }
            None => self.jobs.push_back(Job::Greet),
        }
    }

    /// Forgets all that only the connection was waiting for.
    pub fn disconnect(&mut self) {
        self.last_address = self.address.take().or(self.last_address);
        self.jobs.retain(|job| !matches!(job, Job::Greet | Job::Request(_)));
        if self.waiting == Some(Asker::Player) {
            self.waiting = Some(Asker::FormerPlayer);
        }
        if let Place::Queued(_) = self.place {
            self.place = Place::Idle;
        }
    }

    pub fn shut_down(&mut self) {
        self.disconnect();
        if let Place::Playing(_) = self.place {
            self.place = Place::Idle;
        }
    }

    pub fn request(&mut self, address: IpAddr, request: Request, context: &mut Context) {
        self.address = Some(address);
        if self.jobs.len() < MAX_WAITING_JOBS {
            return self.jobs.push_back(Job::Request(request));
        }
        context.events.push_back(AccountEvent::Refused(Refusal::StillSaving));
        let reason = "The server is still saving your last changes. Try again in a moment.";
        self.advance_job(Asker::Player, Err(reason.to_owned()), context);
    }

    pub fn on_queue_answer(&mut self, answer: Result<QueueStatus, String>, context: &mut Context) {
        let answer = answer.map(|status| {
            self.place = Place::Queued(status.mode);
            self.tell(Reply::Queued(status), context);
        });
        self.end_wait(answer, context);
    }

    pub fn end_wait(&mut self, answer: Result<(), String>, context: &mut Context) {
        let Some(asker) = self.waiting.take() else { return };
        self.advance_job(asker, answer.map(|()| Next::Done), context);
    }

    pub fn return_to_camp(&mut self, context: &mut Context) {
        self.place = Place::Idle;
        self.show_camp(context);
    }

    pub fn enter_room(&mut self, mode: Mode, is_run: bool) {
        self.place = Place::Playing(mode);
        self.jobs.extend(is_run.then_some(Job::BeginRun));
    }

    pub fn exit_room(&mut self, exit: Exit, context: &mut Context) {
        let job = match exit {
            Exit::Left => return self.return_to_camp(context),
            Exit::Finished(result, gain) => {
                self.place = Place::Idle;
                self.jobs.push_back(Job::EndMatch(gain));
                return self.tell(Reply::InRoom(result), context);
            }
            Exit::RunEnded { end, expedition } => Job::EndRun { end, expedition },
            Exit::Void { reason } => {
                self.tell(Reply::Announcement(reason.to_owned()), context);
                Job::VoidRun
            }
        };
        self.place = Place::Returning;
        self.tell(Reply::RunOver, context);
        self.jobs.push_back(job);
    }

    pub fn on_stored(
        &mut self,
        query: Query,
        result: Result<Answer, StoreError>,
        context: &mut Context,
    ) {
        let Some(asker) = self.waiting.take() else { return };
        let next = match result {
            Ok(answer) => Ok(self.on_answer(query, answer, context)),
            Err(error @ StoreError::Rejected { .. }) if asker != Asker::Server => {
                Err(error.to_string())
            }
            // What we hold is out of date, so nothing more may be saved from it.
            Err(error) if matches!(query, Query::Save(_)) => {
                self.character = None;
                self.disconnect();
                return context
                    .events
                    .push_back(AccountEvent::SaveRefused(self.owner, error.to_string()));
            }
            Err(error) => Err(error.to_string()),
        };
        self.advance_job(asker, next, context);
    }

    pub fn give_up_job(&mut self) {
        self.waiting = None;
    }

    /// Runs jobs until one has to wait.
    pub fn run_jobs(&mut self, context: &mut Context) {
        while self.waiting.is_none()
            && let Some(job) = self.jobs.pop_front()
        {
            let asker = if matches!(job, Job::Request(_)) { Asker::Player } else { Asker::Server };
            let next = match job {
                Job::Greet => Ok(Next::Store(Query::List { owner: self.owner })),
                Job::Request(request) => self.on_request(request, context),
                Job::BeginRun => Ok(self.begin_run(context)),
                Job::EndRun { end, expedition } => Ok(self.finish_run(end, &expedition, context)),
                Job::VoidRun => Ok(self.void_run(context)),
                Job::EndMatch(gain) => Ok(self.finish_match(gain, context)),
            };
            self.advance_job(asker, next, context);
        }
    }

    /// Gives the welcome that the player plays by. Outside a room that is the newest, which is sent
    /// to them if they have an older one.
    pub fn update_welcome(&mut self, context: &mut Context) -> Arc<Welcome> {
        let newest = context.newest_welcome.clone();
        let is_in_room = matches!(self.place, Place::Playing(_) | Place::Returning);
        match &self.welcome {
            Some(held) if is_in_room || Arc::ptr_eq(held, &newest) => return held.clone(),
            _ => self.welcome = Some(newest.clone()),
        }
        if self.is_connected() {
            context.events.push_back(AccountEvent::Welcome(self.owner, newest.clone()));
        }
        newest
    }

    fn advance_job(&mut self, asker: Asker, next: Result<Next, String>, context: &mut Context) {
        match next {
            Ok(Next::Store(query)) => {
                self.waiting = Some(asker);
                context.store.ask(self.owner, query);
            }
            Ok(Next::Ask(event)) => {
                self.waiting = Some(asker);
                context.events.push_back(event);
            }
            result if asker == Asker::Player => {
                let answer = Reply::answer(result.map(drop));
                context.events.push_back(AccountEvent::Send(self.owner, answer));
            }
            _ => {}
        }
    }

    fn show_camp(&mut self, context: &mut Context) {
        // A connection that has yet to see its characters did not choose this one.
        let is_greeted = !self.jobs.iter().any(|job| matches!(job, Job::Greet));
        if let Some(camp) = self.camp().filter(|_| is_greeted) {
            self.tell(Reply::Camp(camp), context);
        }
    }

    fn camp(&self) -> Option<Box<Camp>> {
        let Character { name, revision, state, .. } = self.character.clone()?;
        let CharacterState { profile, unseen_report, .. } = state;
        Some(Box::new(Camp { player: self.owner.into(), name, revision, profile, unseen_report }))
    }

    fn tell(&mut self, reply: Reply, context: &mut Context) {
        self.update_welcome(context);
        if self.is_connected() {
            context.events.push_back(AccountEvent::Send(self.owner, reply));
        }
    }
}
