//! The requests that a player can make outside a room.
//!
//! A request never changes the loaded character. It applies a rule to a copy, and asks the store to
//! save the copy.

use gloam_protocol::{Mode, Request};
use gloam_rules::taming::{CampAction, CampRefusal, Name, Profile};

use super::{Account, AccountEvent, Context, NextStep, Place};
use crate::counters::Refusal;
use crate::entrant::{Entrant, Placement};
use crate::storage::{Character, Query};

const NO_CHARACTER: &str = "Choose a character first.";

impl Account {
    /// Begins the job for a request. An error is the refusal that the player reads.
    pub(super) fn on_request(
        &mut self,
        request: Request,
        context: &mut Context,
    ) -> Result<NextStep, String> {
        let owner = self.owner;
        match (request, self.place) {
            (Request::PlayAs { name }, Place::Idle) => self.play_as(&name, context),
            (Request::LeaveCharacter, Place::Idle) => Ok(NextStep::AskStore(Query::List { owner })),
            (Request::Camp { revision, action }, Place::Idle) => {
                self.change_camp(revision, action, context)
            }
            (Request::DismissResults, Place::Idle) => {
                let change = self.chosen_character()?.dismiss_results();
                Ok(change.map_or(NextStep::Done, |change| self.save(change, context)))
            }
            (Request::Queue(mode), Place::Idle) => {
                let Character { name, state, .. } = self.chosen_character()?.clone();
                Ok(self.join_queue(mode, name, state.profile))
            }
            (Request::Bring(part), _) => self.receive_traveller(part, context),
            (Request::Follow(friend), Place::Idle) => {
                self.name().ok_or(NO_CHARACTER)?;
                Ok(NextStep::AskServer(AccountEvent::Follow(owner, friend)))
            }
            (Request::Records, _) => {
                Ok(NextStep::AskStore(Query::Records { character: self.chosen_character()?.id }))
            }
            (Request::LeaveQueue, Place::Queued(_)) => {
                context.events.push_back(AccountEvent::LeaveQueue(owner));
                self.return_to_camp(context);
                Ok(NextStep::Done)
            }
            _ => {
                self.require_idle()?;
                Err("You are not in a queue or a round.".to_owned())
            }
        }
    }

    pub(super) fn require_idle(&self) -> Result<(), &'static str> {
        match self.place {
            Place::Idle => Ok(()),
            Place::Queued(_) => Err("You are in the queue. Leave it first."),
            Place::Playing(_) | Place::Returning => Err("You are in a round."),
        }
    }

    pub(super) fn join_queue(&self, mode: Mode, name: Name, profile: Profile) -> NextStep {
        let entrant =
            Entrant { player: self.owner, name, profile, placement: Placement::default() };
        NextStep::AskServer(AccountEvent::JoinQueue(mode, Box::new(entrant)))
    }

    /// Opens the player's character of this name, or creates it.
    fn play_as(&mut self, name: &str, context: &mut Context) -> Result<NextStep, String> {
        let name = Name::new(name).map_err(|error| CampRefusal::from(error).to_string())?;
        // The host's filter of names applies only to new characters.
        let exists = self.character_names.iter().any(|known| known.folded() == name.folded());
        if !exists {
            context.config.check_name(name.as_str())?;
        }
        self.count_new_identity(context)?;
        let starting_profile = Box::new(Profile::new(context.config.rules(), &mut context.rng));
        Ok(NextStep::AskStore(Query::Open { owner: self.owner, name, starting_profile }))
    }

    fn change_camp(
        &self,
        revision: u32,
        action: CampAction,
        context: &mut Context,
    ) -> Result<NextStep, String> {
        let character = self.chosen_character()?;
        if let Some(name) = action.typed_name() {
            context.config.check_name(name)?;
        }
        Ok(self.save(character.act(revision, &action, context.config.rules())?, context))
    }

    fn chosen_character(&self) -> Result<&Character, String> {
        self.character.as_ref().ok_or_else(|| NO_CHARACTER.to_owned())
    }

    /// If this is the identity's first character, counts it against the limit for its address.
    fn count_new_identity(&mut self, context: &mut Context) -> Result<(), String> {
        let Some(address) = self.address.filter(|_| self.is_new_identity) else { return Ok(()) };
        if !context.new_identity_limiter.allows(context.now, address) {
            context.events.push_back(AccountEvent::Refused(Refusal::NewIdentities));
            return Err("Too many new players came from your address. Try again later.".to_owned());
        }
        self.is_new_identity = false;
        Ok(())
    }
}
