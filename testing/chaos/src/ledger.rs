//! Every revision that the store has held, to check what players are told against.

use std::collections::BTreeMap;

use gloam_protocol::Camp;
use gloam_server::storage::{CharacterState, MemoryStore, RunRecord};

/// By name, which no two people in a run share, and then by revision.
#[derive(Default)]
pub(crate) struct Ledger(BTreeMap<String, Vec<CharacterState>>);

impl Ledger {
    /// Call it after each request.
    pub fn note_commits(&mut self, store: &MemoryStore) {
        for character in store.characters() {
            let revisions = self.0.entry(character.name.to_string()).or_default();
            if revisions.len() == character.revision as usize {
                revisions.push(character.state.clone());
            }
        }
    }

    pub fn saves(&self) -> u64 {
        self.0.values().map(|revisions| revisions.len() as u64 - 1).sum()
    }

    /// What a server confirms must already be stored.
    pub fn check_confirmed(&self, camp: &Camp) -> Result<(), String> {
        let Camp { name, revision, profile, unseen_report, .. } = camp;
        let stored = self.0.get(name.as_str()).and_then(|it| it.get(*revision as usize));
        match stored.is_some_and(|it| (&it.profile, &it.unseen_report) == (profile, unseen_report))
        {
            true => Ok(()),
            false => Err(format!("{name} was told of a revision {revision} that is not stored")),
        }
    }

    /// Each run that was begun has at most one result, and the history of runs has each once.
    pub fn check_results(&self, store: &MemoryStore) -> Result<(), String> {
        for character in store.characters() {
            let name = &character.name;
            let mut results = Vec::new();
            for [before, after] in self.0[name.as_str()].array_windows() {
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
                operation: OperationId(from_revision.into()),
                finished: state.unseen_report.as_ref().map(|it| Finished::Run(it.into())),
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
