//! The jobs that save the start or the end of a round, and the handling of the store's answers.

use gloam_protocol::{Record, Reply, RunSummary, TripResult};
use gloam_rules::taming::{Expedition, RunEnd};
use rand::RngExt;

use super::{Account, AccountEvent, Context, NextStep, Place};
use crate::character_change::CharacterChange;
use crate::storage::{Answer, Finished, OperationId, Query};

impl Account {
    pub(super) fn begin_run(&self, context: &mut Context) -> NextStep {
        let Some(character) = &self.character else { return NextStep::Done };
        self.save(character.leave_camp(true), context)
    }

    pub(super) fn void_run(&mut self, context: &mut Context) -> NextStep {
        self.place = Place::Idle;
        let Some(character) = &self.character else {
            self.end_trip(TripResult::Void, context);
            return NextStep::Done;
        };
        self.save(character.void_run(), context)
    }

    /// Applies the run's outcome to the profile, under the rules that the run was played by, even if
    /// a reload has changed them since.
    pub(super) fn finish_run(
        &mut self,
        end: RunEnd,
        expedition: Expedition,
        context: &mut Context,
    ) -> NextStep {
        // The player still counts as being in the room, so this is the run's welcome.
        let welcome = self.update_welcome(context);
        self.place = Place::Idle;
        let Some(character) = &self.character else {
            self.end_travellers_run(end, expedition, welcome.rules(), context);
            return NextStep::Done;
        };
        let change = character.end_run(&expedition, end, welcome.rules(), &mut context.rng);
        self.save(change, context)
    }

    pub(super) fn finish_match(&mut self, gain: Record, context: &mut Context) -> NextStep {
        let Some(character) = &self.character else {
            self.end_trip(TripResult::Match(gain), context);
            return NextStep::Done;
        };
        self.save(character.end_match(gain), context)
    }

    /// Asks the store to save `change` as the loaded character's next revision.
    pub(super) fn save(&self, change: CharacterChange, context: &mut Context) -> NextStep {
        let Some(character) = &self.character else { return NextStep::Done };
        NextStep::AskStore(character.save(change, OperationId(context.rng.random())))
    }

    /// Updates the account from the store's answer, and tells the player.
    pub(super) fn on_store_answer(
        &mut self,
        query: Query,
        answer: Answer,
        context: &mut Context,
    ) -> NextStep {
        match (query, answer) {
            (_, Answer::Characters(characters)) => {
                self.character = None;
                self.traveller = None;
                self.is_new_identity = characters.is_empty();
                self.character_names =
                    characters.iter().map(|summary| summary.name.clone()).collect();
                self.send(Reply::Characters(characters), context);
            }
            (_, Answer::Character(character)) => {
                let has_unfinished_run = character.state.is_in_run;
                self.character = Some(*character);
                self.traveller = None;
                tracing::info!(identity = %self.owner, name = self.name(), "character chosen");
                // The run's server may only be frozen. Saving the run as void raises the revision, so
                // that server can no longer save a result for the run.
                if has_unfinished_run {
                    return self.void_run(context);
                }
                self.show_camp(context);
            }
            (Query::Save(save), Answer::Saved { revision }) => {
                let Some(character) = &mut self.character else { return NextStep::Done };
                character.revision = revision;
                character.state = save.state;
                if let Some(Finished::Run(run)) = save.finished {
                    let summary =
                        RunSummary { end: run.end, gold: run.gold, catches: run.monsters_caught };
                    context.events.push_back(AccountEvent::RunSaved(self.owner, summary));
                }
                if !character.state.is_in_run {
                    self.show_camp(context);
                }
            }
            (_, Answer::Records(records)) => self.send(Reply::Records(records), context),
            (query, answer) => tracing::error!(?query, ?answer, "the store's answer does not fit"),
        }
        NextStep::Done
    }
}
