//! The jobs that save the start or the end of a round, and the handling of the store's answers.

use gloam_protocol::{Record, Reply, RunSummary};
use gloam_rules::taming::{Expedition, RunEnd, end_run};
use rand::RngExt;

use super::{Account, AccountEvent, Context, NextStep, Place};
use crate::storage::{Answer, CharacterState, Finished, OperationId, Query, RunRecord, Save};

impl Account {
    pub(super) fn begin_run(&self, context: &mut Context) -> NextStep {
        let Some(character) = &self.character else { return NextStep::Done };
        let profile = character.state.profile.clone();
        self.save(CharacterState { profile, is_in_run: true, unseen_report: None }, None, context)
    }

    pub(super) fn void_run(&mut self, context: &mut Context) -> NextStep {
        self.place = Place::Idle;
        let Some(character) = &self.character else { return NextStep::Done };
        self.save(CharacterState { is_in_run: false, ..character.state.clone() }, None, context)
    }

    /// Applies the run's outcome to the profile, under the rules that the run was played by, even if
    /// a reload has changed them since.
    pub(super) fn finish_run(
        &mut self,
        end: RunEnd,
        expedition: &Expedition,
        context: &mut Context,
    ) -> NextStep {
        // The player still counts as being in the room, so this is the run's welcome.
        let welcome = self.update_welcome(context);
        self.place = Place::Idle;
        let Some(character) = &self.character else { return NextStep::Done };
        let mut profile = character.state.profile.clone();
        let report = end_run(&mut profile, expedition, end, welcome.rules(), &mut context.rng);
        let record = RunRecord::from(&report);
        let state = CharacterState { profile, is_in_run: false, unseen_report: Some(report) };
        self.save(state, Some(Finished::Run(record)), context)
    }

    pub(super) fn finish_match(&self, gain: Record, context: &mut Context) -> NextStep {
        let Some(character) = &self.character else { return NextStep::Done };
        let mut profile = character.state.profile.clone();
        profile.journal.count_match(gain.wins > 0);
        let state = CharacterState { profile, ..Default::default() };
        self.save(state, Some(Finished::Match(gain)), context)
    }

    /// Asks the store to save `state` as the loaded character's next revision.
    pub(super) fn save(
        &self,
        state: CharacterState,
        finished: Option<Finished>,
        context: &mut Context,
    ) -> NextStep {
        let Some(character) = &self.character else { return NextStep::Done };
        NextStep::AskStore(Query::Save(Box::new(Save {
            character: character.id,
            from_revision: character.revision,
            from_profile: character.state.profile.clone(),
            operation: OperationId(context.rng.random()),
            state,
            finished,
        })))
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
                self.is_new_identity = characters.is_empty();
                self.character_names =
                    characters.iter().map(|summary| summary.name.clone()).collect();
                self.send(Reply::Characters(characters), context);
            }
            (_, Answer::Character(character)) => {
                let has_unfinished_run = character.state.is_in_run;
                self.character = Some(*character);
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
