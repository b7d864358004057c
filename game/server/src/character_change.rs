//! The changes that play makes to a stored character. Each is made to a copy, which is then saved.

use gloam_netcode::transport::Identity;
use gloam_protocol::{Camp, Record};
use gloam_rules::SeededRng;
use gloam_rules::taming::{CampAction, Expedition, Profile, Rules, RunEnd, end_run};

use crate::storage::{Character, CharacterState, Finished, OperationId, Query, RunRecord, Save};

/// A character's next state, and the run or match that led to it.
pub(crate) struct CharacterChange {
    state: CharacterState,
    finished: Option<Finished>,
}

impl CharacterChange {
    fn to(state: CharacterState) -> Self {
        Self { state, finished: None }
    }
}

fn in_camp(profile: Profile) -> CharacterState {
    CharacterState { profile, is_in_run: false, unseen_report: None }
}

impl Character {
    /// Applies an action in camp, if the player chose it while looking at the present `revision`.
    pub(crate) fn act(
        &self,
        revision: u32,
        action: &CampAction,
        rules: Rules,
    ) -> Result<CharacterChange, String> {
        if self.revision != revision {
            return Err("Your camp has changed since then. Look again.".to_owned());
        }
        let profile =
            action.apply(&self.state.profile, rules).map_err(|refusal| refusal.to_string())?;
        Ok(CharacterChange::to(in_camp(profile)))
    }

    /// Returns `None` if there is no report to dismiss.
    pub(crate) fn dismiss_results(&self) -> Option<CharacterChange> {
        self.state.unseen_report.as_ref()?;
        Some(CharacterChange::to(CharacterState { unseen_report: None, ..self.state.clone() }))
    }

    pub(crate) fn leave_camp(&self, is_for_run: bool) -> CharacterChange {
        let state = in_camp(self.state.profile.clone());
        CharacterChange::to(CharacterState { is_in_run: is_for_run, ..state })
    }

    pub(crate) fn void_run(&self) -> CharacterChange {
        CharacterChange::to(CharacterState { is_in_run: false, ..self.state.clone() })
    }

    pub(crate) fn end_run(
        &self,
        expedition: &Expedition,
        end: RunEnd,
        rules: Rules,
        rng: &mut SeededRng,
    ) -> CharacterChange {
        let mut profile = self.state.profile.clone();
        let report = end_run(&mut profile, expedition, end, rules, rng);
        let finished = Some(Finished::Run(RunRecord::from(&report)));
        let state = CharacterState { unseen_report: Some(report), ..in_camp(profile) };
        CharacterChange { state, finished }
    }

    pub(crate) fn end_match(&self, gain: Record) -> CharacterChange {
        let mut profile = self.state.profile.clone();
        profile.journal.count_match(gain.wins > 0);
        CharacterChange { state: in_camp(profile), finished: Some(Finished::Match(gain)) }
    }

    /// The query that stores `change` as this character's next revision.
    pub(crate) fn save(&self, change: CharacterChange, operation: OperationId) -> Query {
        Query::Save(Box::new(Save {
            character: self.id,
            from_revision: self.revision,
            from_profile: self.state.profile.clone(),
            operation,
            state: change.state,
            finished: change.finished,
        }))
    }

    /// The character as its player is shown it.
    pub(crate) fn camp(&self, owner: Identity) -> Box<Camp> {
        let Self { name, revision, state, .. } = self.clone();
        let CharacterState { profile, unseen_report, .. } = state;
        Box::new(Camp { player: owner.into(), name, revision, profile, unseen_report })
    }
}
