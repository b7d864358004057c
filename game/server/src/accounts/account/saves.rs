//! The saves that begin and end a run or a match, and what the store's answers change.

use gloam_protocol::{Record, Reply, RunSummary};
use gloam_rules::taming::{Expedition, RunEnd, end_run};
use rand::RngExt;

use super::{Account, AccountEvent, Context, Next, Place};
use crate::storage::{Answer, CharacterState, Finished, OperationId, Query, RunRecord, Save};

impl Account {
    pub(super) fn begin_run(&self, context: &mut Context) -> Next {
        let Some(character) = &self.character else { return Next::Done };
        let profile = character.state.profile.clone();
        self.save(CharacterState { profile, is_in_run: true, unseen_report: None }, None, context)
    }

    pub(super) fn void_run(&mut self, context: &mut Context) -> Next {
        self.place = Place::Idle;
        let Some(character) = &self.character else { return Next::Done };
        self.save(CharacterState { is_in_run: false, ..character.state.clone() }, None, context)
    }

    /// By the rules that the run was played by.
    pub(super) fn finish_run(
        &mut self,
        end: RunEnd,
        expedition: &Expedition,
        context: &mut Context,
    ) -> Next {
        let welcome = self.update_welcome(context);
        self.place = Place::Idle;
        let Some(character) = &self.character else { return Next::Done };
        let mut profile = character.state.profile.clone();
        let report = end_run(&mut profile, expedition, end, welcome.rules(), &mut context.dice);
        let record = RunRecord::from(&report);
        let state = CharacterState { profile, is_in_run: false, unseen_report: Some(report) };
        self.save(state, Some(Finished::Run(record)), context)
    }

    pub(super) fn finish_match(&self, gain: Record, context: &mut Context) -> Next {
        let Some(character) = &self.character else { return Next::Done };
        let state =
            CharacterState { profile: character.state.profile.clone(), ..Default::default() };
        self.save(state, Some(Finished::Match(gain)), context)
    }

    pub(super) fn save(
        &self,
        state: CharacterState,
        finished: Option<Finished>,
        context: &mut Context,
    ) -> Next {
        let Some(character) = &self.character else { return Next::Done };
        Next::Store(Query::Save(Box::new(Save {
            character: character.id,
            from_revision: character.revision,
            operation: OperationId(context.dice.random()),
            state,
            finished,
        })))
    }

    pub(super) fn on_answer(
        &mut self,
        query: Query,
        answer: Answer,
        context: &mut Context,
    ) -> Next {
        match (query, answer) {
            (_, Answer::Characters(characters)) => {
                self.character = None;
                self.is_new = characters.is_empty();
                self.names = characters.iter().map(|it| it.name.clone()).collect();
                self.tell(Reply::Characters(characters), context);
            }
            (_, Answer::Character(character)) => {
                let was_cut_short = character.state.is_in_run;
                self.character = Some(*character);
                tracing::info!(identity = %self.owner, name = self.name(), "character chosen");
                // Saving this keeps a server that was only frozen from ending the run later.
                if was_cut_short {
                    return self.void_run(context);
                }
                self.show_camp(context);
            }
            (Query::Save(save), Answer::Saved { revision }) => {
                let Some(character) = &mut self.character else { return Next::Done };
                character.revision = revision;
                character.state = save.state;
                if let Some(Finished::Run(RunRecord {
                    end, gold, monsters_caught: catches, ..
                })) = save.finished
                {
                    context.events.push_back(AccountEvent::RunSaved(
                        self.owner,
                        RunSummary { end, gold, catches },
                    ));
                }
                if !character.state.is_in_run {
                    self.show_camp(context);
                }
            }
            (_, Answer::Records(records)) => self.tell(Reply::Records(records), context),
            (query, answer) => tracing::error!(?query, ?answer, "the store's answer does not fit"),
        }
        Next::Done
    }
}
