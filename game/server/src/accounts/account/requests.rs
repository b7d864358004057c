//! What a player may ask for outside a room. Each change is a pure rule applied to a copy.

use gloam_protocol::Request;
use gloam_rules::taming::{CampAction, CampRefusal, Name, Profile};

use super::{Account, AccountEvent, Context, Next, Place};
use crate::counters::Refusal;
use crate::entrant::{Entrant, Placement};
use crate::storage::{Character, CharacterState, Query};

impl Account {
    /// An error is the refusal that the player reads.
    pub(super) fn on_request(
        &mut self,
        request: Request,
        context: &mut Context,
    ) -> Result<Next, String> {
        let owner = self.owner;
        match (request, self.place) {
            (Request::PlayAs { name }, Place::Idle) => {
                let name =
                    Name::new(&name).map_err(|error| CampRefusal::from(error).to_string())?;
                if !self.names.iter().any(|known| known.folded() == name.folded()) {
                    context.config.check_name(name.as_str())?;
                }
                self.count_new_identity(context)?;
                let fresh = Box::new(Profile::new(context.config.rules(), &mut context.dice));
                Ok(Next::Store(Query::Open { owner, name, fresh }))
            }
            (Request::LeaveCharacter, Place::Idle) => Ok(Next::Store(Query::List { owner })),
            (Request::Camp { revision, action }, Place::Idle) => {
                let character = self.chosen_character()?;
                if character.revision != revision {
                    return Err("Your camp has changed since then. Look again.".to_owned());
                }
                if let CampAction::Rename { name, .. } = &action {
                    context.config.check_name(name)?;
                }
                let profile = (action.apply(&character.state.profile, context.config.rules()))
                    .map_err(|refusal| refusal.to_string())?;
                Ok(self.save(CharacterState { profile, ..Default::default() }, None, context))
            }
            (Request::DismissResults, Place::Idle) => {
                let mut state = self.chosen_character()?.state.clone();
                let report = state.unseen_report.take();
                Ok(report.map_or(Next::Done, |_| self.save(state, None, context)))
            }
            (Request::Queue(mode), Place::Idle) => {
                let Character { name, state, .. } = self.chosen_character()?.clone();
                let profile = state.profile;
                let placement = Placement::default();
                let entrant = Entrant { player: owner, name, profile, placement };
                Ok(Next::Ask(AccountEvent::JoinQueue(mode, entrant)))
            }
            (Request::Follow(friend), Place::Idle) => {
                self.chosen_character()?;
                Ok(Next::Ask(AccountEvent::Follow(owner, friend)))
            }
            (Request::Records, _) => {
                Ok(Next::Store(Query::Records { character: self.chosen_character()?.id }))
            }
            (Request::LeaveQueue, Place::Queued(_)) => {
                context.events.push_back(AccountEvent::LeaveQueue(owner));
                self.return_to_camp(context);
                Ok(Next::Done)
            }
            (_, Place::Idle) => Err("You are not in a queue or a round.".to_owned()),
            (_, Place::Queued(_)) => Err("You are in the queue. Leave it first.".to_owned()),
            (_, Place::Playing(_) | Place::Returning) => Err("You are in a round.".to_owned()),
        }
    }

    fn chosen_character(&self) -> Result<&Character, String> {
        self.character.as_ref().ok_or_else(|| "Choose a character first.".to_owned())
    }

    fn count_new_identity(&mut self, context: &mut Context) -> Result<(), String> {
        let Some(address) = self.address.filter(|_| self.is_new) else { return Ok(()) };
        if !context.new_identities.allows(context.now, address) {
            context.events.push_back(AccountEvent::Refused(Refusal::NewIdentities));
            return Err("Too many new players came from your address. Try again later.".to_owned());
        }
        self.is_new = false;
        Ok(())
    }
}
