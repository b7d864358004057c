//! The saves that begin and end a run or a match, and what the store's answers change.

use gloam_protocol::{Record, Reply, RunSummary};
use gloam_rules::taming::{Expedition, RunEnd, end_run};
use rand::RngExt;

use super::{Account, AccountEvent, Context, Next, Place};
use crate::storage::{
    Answer, CharacterState, Finished, OperationId, Query, RunMark, RunRecord, Save,
};

impl Account {
    pub(super) fn begin_run(&self, context: &mut Context) -> Next {
        let Some(character) = &self.character else { return Next::Done };
        let profile = character.state.profile.clone();
        let run = Some(if context.config.solo { RunMark::Solo } else { RunMark::Online });
        self.save(CharacterState { profile, run, unseen_report: None }, None, context)
    }

    pub(super) fn void_run(&mut self, context: &mut Context) -> Next {
        self.place = Place::Idle;
        let Some(character) = &self.character else { return Next::Done };
        self.save(CharacterState { run: None, ..character.state.clone() }, None, context)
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
        let state = CharacterState { profile, run: None, unseen_report: Some(report) };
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
                (self.character, self.is_new) = (None, characters.is_empty());
                self.names = characters.iter().map(|it| it.name.clone()).collect();
                self.tell(Reply::Characters(characters), context);
            }
            (_, Answer::Character(character)) => {
                let abandoned = (character.state.run == Some(RunMark::Solo) && context.config.solo)
                    .then(|| Expedition::begin(&character.state.profile, context.config.rules()));
                self.character = Some(*character);
                tracing::info!(identity = %self.owner, name = self.name(), "character chosen");
                if let Some(expedition) = abandoned {
                    return self.finish_run(RunEnd::Disconnect, &expedition, context);
                }
                self.show_camp(context);
            }
            (Query::Save(save), Answer::Saved { revision }) => {
                let Some(character) = &mut self.character else { return Next::Done };
                (character.revision, character.state) = (revision, save.state);
                if let Some(Finished::Run(RunRecord {
                    end, gold, monsters_caught: catches, ..
                })) = save.finished
                {
                    context.events.push_back(AccountEvent::RunSaved(
                        self.owner,
                        RunSummary { end, gold, catches },
                    ));
                }
                if character.state.run.is_none() {
                    self.show_camp(context);
                }
            }
            (_, Answer::Records(records)) => self.tell(Reply::Records(records), context),
            (query, answer) => tracing::error!(?query, ?answer, "the store's answer does not fit"),
        }
        Next::Done
    }
}
