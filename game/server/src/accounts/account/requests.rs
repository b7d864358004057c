//! The requests that a player can make outside a room.
//!
//! A request never changes the loaded character. It applies a rule to a copy, and asks the store to
//! save the copy.

use gloam_protocol::Request;
use gloam_rules::taming::{CampAction, CampRefusal, Name, Profile};

use super::{Account, AccountEvent, Context, NextStep, Place};
use crate::counters::Refusal;
use crate::entrant::{Entrant, Placement};
use crate::storage::{Character, CharacterState, Query};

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
                let mut state = self.chosen_character()?.state.clone();
                if state.unseen_report.take().is_none() {
                    return Ok(NextStep::Done);
                }
                Ok(self.save(state, None, context))
            }
            (Request::Queue(mode), Place::Idle) => {
                let Character { name, state, .. } = self.chosen_character()?.clone();
                let entrant = Entrant {
                    player: owner,
                    name,
                    profile: state.profile,
                    placement: Placement::default(),
                };
                Ok(NextStep::AskServer(AccountEvent::JoinQueue(mode, Box::new(entrant))))
            }
            (Request::Follow(friend), Place::Idle) => {
                self.chosen_character()?;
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
            (_, Place::Idle) => Err("You are not in a queue or a round.".to_owned()),
            (_, Place::Queued(_)) => Err("You are in the queue. Leave it first.".to_owned()),
            (_, Place::Playing(_) | Place::Returning) => Err("You are in a round.".to_owned()),
        }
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

    /// Applies an action in camp, if the player chose it while looking at the present `revision`.
    fn change_camp(
        &self,
        revision: u32,
        action: CampAction,
        context: &mut Context,
    ) -> Result<NextStep, String> {
        let character = self.chosen_character()?;
        if character.revision != revision {
            return Err("Your camp has changed since then. Look again.".to_owned());
        }
        if let Some(name) = action.typed_name() {
            context.config.check_name(name)?;
        }
        let profile = action
            .apply(&character.state.profile, context.config.rules())
            .map_err(|refusal| refusal.to_string())?;
        Ok(self.save(CharacterState { profile, ..Default::default() }, None, context))
    }

    fn chosen_character(&self) -> Result<&Character, String> {
        self.character.as_ref().ok_or_else(|| "Choose a character first.".to_owned())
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
