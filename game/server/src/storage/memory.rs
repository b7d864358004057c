//! A store that answers at once and lasts as long as the process, for play in virtual time.

use std::collections::BTreeMap;

use gloam_netcode::transport::Identity;
use gloam_rules::taming::{CharacterSummary, Name, Profile};

use super::{
    Answer, Character, CharacterId, CharacterState, MAX_CHARACTERS, OperationId, Query, RunRecord,
    Save, StoreError, StoreReply, StoreRequest, Totals,
};

#[derive(Clone, Debug, Default)]
pub struct MemoryStore {
    /// A character's id is its place here.
    entries: Vec<Entry>,
    owned: BTreeMap<Identity, Vec<usize>>,
    runs: Vec<(CharacterId, RunRecord)>,
}

#[derive(Clone, Debug)]
struct Entry {
    character: Character,
    last_operation: Option<OperationId>,
}

impl MemoryStore {
    pub fn serve(&mut self, request: StoreRequest) -> StoreReply {
        let result = match request.query {
            Query::List { owner } => Ok(self.list(owner)),
            Query::Open { owner, name, fresh } => self.open(owner, name, *fresh),
            Query::Save(save) => self.save(*save),
            Query::Count => Ok(self.count()),
        };
        StoreReply { id: request.id, result }
    }

    pub fn characters(&self) -> impl Iterator<Item = &Character> {
        self.entries.iter().map(|entry| &entry.character)
    }

    /// Every finished run, oldest first.
    pub fn runs(&self) -> &[(CharacterId, RunRecord)] {
        &self.runs
    }

    fn owned_by(&self, owner: Identity) -> impl Iterator<Item = &Character> {
        self.owned.get(&owner).into_iter().flatten().map(|&place| &self.entries[place].character)
    }

    fn list(&self, owner: Identity) -> Answer {
        let summary = |character: &Character| CharacterSummary {
            name: character.name.clone(),
            team: character.state.profile.team.clone(),
            purse: character.state.profile.purse,
        };
        Answer::Characters(self.owned_by(owner).map(summary).collect())
    }

    fn open(&mut self, owner: Identity, name: Name, fresh: Profile) -> Result<Answer, StoreError> {
        if let Some(known) = self.owned_by(owner).find(|it| it.name.folded() == name.folded()) {
            return Ok(Answer::Character(Box::new(known.clone())));
        }
        if self.owned_by(owner).count() >= MAX_CHARACTERS {
            return Err(StoreError::TooManyCharacters);
        }
        let place = self.entries.len();
        let state = CharacterState { profile: fresh, ..CharacterState::default() };
        let character = Character { id: CharacterId(place as u32), name, revision: 0, state };
        self.owned.entry(owner).or_default().push(place);
        self.entries.push(Entry { character: character.clone(), last_operation: None });
        Ok(Answer::Character(Box::new(character)))
    }

    fn save(&mut self, save: Save) -> Result<Answer, StoreError> {
        let entry = self.entries.get_mut(save.character.0 as usize).ok_or(StoreError::Conflict)?;
        let revision = save.from_revision + 1;
        if entry.character.revision == save.from_revision {
            entry.character.revision = revision;
            entry.character.state = save.state;
            entry.last_operation = Some(save.operation);
            self.runs.extend(save.finished_run.map(|run| (save.character, run)));
        }
        let applied =
            entry.character.revision == revision && entry.last_operation == Some(save.operation);
        if applied { Ok(Answer::Saved { revision }) } else { Err(StoreError::Conflict) }
    }

    fn count(&self) -> Answer {
        let monsters = self.characters().flat_map(|character| character.state.profile.monsters());
        Answer::Totals(Totals {
            characters: self.entries.len() as u64,
            monsters: monsters.count() as u64,
            runs_recorded: self.runs.len() as u64,
        })
    }
}
