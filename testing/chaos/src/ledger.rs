//! Every revision of every character that the store has held. What servers tell players is checked
//! against it.

use std::collections::BTreeMap;

use gloam_protocol::Camp;
use gloam_server::storage::{CharacterState, MemoryStore, RunRecord};

use crate::conservation::{SentAction, check_save};

#[derive(Default)]
pub(crate) struct Ledger {
    /// Each character's states, indexed by revision. No two characters of a run share a name.
    revisions: BTreeMap<String, Vec<CharacterState>>,
}

impl Ledger {
    /// Copies each new revision from the store. Call this after each request, so that none is missed.
    pub fn note_commits(&mut self, store: &MemoryStore) {
        for character in store.characters() {
            let revisions = self.revisions.entry(character.name.to_string()).or_default();
            if revisions.len() == character.revision as usize {
                revisions.push(character.state.clone());
            }
        }
    }

    pub fn saves(&self) -> u64 {
        self.revisions.values().map(|revisions| revisions.len() as u64 - 1).sum()
    }

    /// Checks that the state which a server has confirmed to a player is already stored.
    pub fn check_confirmed(&self, camp: &Camp) -> Result<(), String> {
        let Camp { name, revision, profile, unseen_report, .. } = camp;
        let stored =
            self.revisions.get(name.as_str()).and_then(|states| states.get(*revision as usize));
        match stored {
            Some(state) if state.profile == *profile && state.unseen_report == *unseen_report => {
                Ok(())
            }
            _ => Err(format!("{name} was told of a revision {revision} that is not stored")),
        }
    }

    /// Checks every save of the characters for which `is_own` holds against the actions that their
    /// player has sent. Returns how many of the saves were such actions.
    pub fn check_saves(
        &self,
        is_own: impl Fn(&str) -> bool,
        sent: &[SentAction],
    ) -> Result<u64, String> {
        let mut camp_changes = 0;
        for (name, states) in self.revisions.iter().filter(|(name, _)| is_own(name)) {
            for ([before, after], revision) in states.array_windows().zip(0..) {
                let actions = sent.iter().filter(|sent| sent.revision == revision);
                let actions = Vec::from_iter(actions.map(|sent| &sent.action));
                check_save(before, after, &actions)
                    .map_err(|problem| format!("at revision {revision} of {name}, {problem}"))?;
                camp_changes += u64::from(!actions.is_empty() && before.profile != after.profile);
            }
        }
        Ok(camp_changes)
    }

    /// Checks that each run has at most one result, and that the history of runs lists each result once.
    pub fn check_results(&self, store: &MemoryStore) -> Result<(), String> {
        for character in store.characters() {
            let name = &character.name;
            let mut results = Vec::new();
            for [before, after] in self.revisions[name.as_str()].array_windows() {
                match &after.unseen_report {
                    Some(report) if before.is_in_run => results.push(RunRecord::from(report)),
                    Some(_) => return Err(format!("{name} has a result without a run")),
                    None => {}
                }
            }
            let recorded = store.runs().iter().filter(|(id, _)| *id == character.id);
            let recorded = Vec::from_iter(recorded.map(|(_, run)| *run));
            if recorded != results {
                return Err(format!(
                    "{name} was shown {results:?}, but has {recorded:?} on record"
                ));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use gloam_netcode::transport::Identity;
    use gloam_rules::seeded;
    use gloam_rules::taming::{Content, Expedition, Name, Profile, Rules, RunEnd, end_run};
    use gloam_server::storage::{
        CharacterId, Finished, OperationId, Query, RequestId, Save, StoreRequest,
    };

    use super::*;

    #[test]
    fn a_result_that_is_confirmed_early_or_stored_twice_is_caught() {
        let tuning = Default::default();
        let content = Content::built_in();
        let mut rng = seeded(1);
        let rules = Rules::new(&tuning, &content);
        let name = Name::new("Ada").unwrap();
        let mut profile = Profile::new(rules, &mut rng);
        let mut store = MemoryStore::default();
        let mut ledger = Ledger::default();
        let mut commit = |ledger: &mut Ledger, query| {
            store.serve(StoreRequest { id: RequestId(0), query });
            ledger.note_commits(&store);
            ledger.check_results(&store)
        };
        let save = |from_revision, state: &CharacterState| {
            Query::Save(Box::new(Save {
                character: CharacterId(0),
                from_revision,
                from_profile: Profile::default(),
                operation: OperationId(from_revision.into()),
                finished: state.unseen_report.as_ref().map(|report| Finished::Run(report.into())),
                state: state.clone(),
            }))
        };

        let owner = Identity([0; 32]);
        let starting_profile = Box::new(profile.clone());
        commit(&mut ledger, Query::Open { owner, name: name.clone(), starting_profile }).unwrap();
        let begun =
            CharacterState { profile: profile.clone(), is_in_run: true, unseen_report: None };
        commit(&mut ledger, save(0, &begun)).unwrap();
        let expedition = Expedition::begin(&profile, rules);
        let report = Some(end_run(&mut profile, &expedition, RunEnd::Extracted, rules, &mut rng));
        let ended = CharacterState {
            profile: profile.clone(),
            is_in_run: false,
            unseen_report: report.clone(),
        };
        let camp = Camp { player: owner.into(), name, revision: 2, profile, unseen_report: report };

        assert!(ledger.check_confirmed(&camp).is_err());
        commit(&mut ledger, save(1, &ended)).unwrap();
        assert!(ledger.check_confirmed(&camp).is_ok());
        assert!(commit(&mut ledger, save(2, &ended)).is_err());
    }
}
