//! A store that answers at once and lasts as long as the process, for play in virtual time.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use gloam_netcode::transport::Identity;
use gloam_protocol::Measure;
use gloam_rules::taming::{CharacterSummary, Name, Profile};

use super::{
    Act, Answer, Character, CharacterId, CharacterState, Finished, LEADERS, Leader, MAX_CHARACTERS,
    OperationId, Query, Record, Records, RunRecord, Save, StoreError, StoreReply, StoreRequest,
    Totals,
};
use crate::bulletin::Posting;

#[derive(Clone, Debug, Default)]
pub struct MemoryStore {
    /// A character's id is its place here.
    entries: Vec<Entry>,
    owned: BTreeMap<Identity, Vec<usize>>,
    runs: Vec<(CharacterId, RunRecord)>,
    acts: Vec<Act>,
    /// By fleet and server. Nothing removes one.
    postings: BTreeMap<(String, u64), Posting>,
}

#[derive(Clone, Debug)]
struct Entry {
    character: Character,
    last_operation: Option<OperationId>,
    record: Record,
}

impl MemoryStore {
    pub fn serve(&mut self, request: StoreRequest) -> StoreReply {
        let result = match request.query {
            Query::List { owner } => Ok(self.list(owner)),
            Query::Open { owner, name, fresh } => self.open(owner, name, *fresh),
            Query::Save(save) => self.save(*save),
            Query::Count => Ok(self.count()),
            Query::Records { character } => Ok(self.records(character)),
            Query::Act(act) => self.act(*act),
            Query::Post { fleet, own, .. } => Ok(self.post(fleet, *own)),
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

    /// Oldest first.
    pub fn acts(&self) -> &[Act] {
        &self.acts
    }

    fn act(&mut self, act: Act) -> Result<Answer, StoreError> {
        if self.acts.iter().any(|known| known.operation == act.operation) {
            return Ok(Answer::Done);
        }
        if let (Measure::Rename(name), Some((id, _))) = (&act.measure, &act.character) {
            let name =
                Name::new(name).map_err(|it| StoreError::Rejected { cause: it.to_string() })?;
            if self.owned_by(act.target).any(|it| it.id != *id && it.name.folded() == name.folded())
            {
                return Err(StoreError::NameTaken);
            }
            self.entries.get_mut(id.0 as usize).ok_or(StoreError::Conflict)?.character.name = name;
        }
        self.acts.push(act);
        Ok(Answer::Done)
    }

    fn post(&mut self, fleet: String, own: Posting) -> Answer {
        let siblings =
            self.postings.iter().filter(|(key, _)| key.0 == fleet && key.1 != own.number);
        let siblings = siblings.map(|(_, posting)| posting.clone()).collect();
        self.postings.insert((fleet, own.number), own);
        Answer::Postings(siblings)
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
        self.entries.push(Entry {
            character: character.clone(),
            last_operation: None,
            record: Record::default(),
        });
        Ok(Answer::Character(Box::new(character)))
    }

    fn save(&mut self, save: Save) -> Result<Answer, StoreError> {
        let entry = self.entries.get_mut(save.character.0 as usize).ok_or(StoreError::Conflict)?;
        let revision = save.from_revision + 1;
        if entry.character.revision == save.from_revision {
            entry.character.revision = revision;
            entry.character.state = save.state;
            entry.last_operation = Some(save.operation);
            entry.record = entry.record.plus(save.finished.map(Finished::gain).unwrap_or_default());
            self.runs
                .extend(save.finished.and_then(Finished::run).map(|run| (save.character, run)));
        }
        let applied =
            entry.character.revision == revision && entry.last_operation == Some(save.operation);
        if applied { Ok(Answer::Saved { revision }) } else { Err(StoreError::Conflict) }
    }

    fn records(&self, character: CharacterId) -> Answer {
        let leaders = |played: fn(&Record) -> u64, rank: fn(&Record) -> (u64, u64)| {
            let mut entries =
                Vec::from_iter(self.entries.iter().filter(|it| played(&it.record) > 0));
            entries.sort_by_key(|entry| Reverse(rank(&entry.record)));
            let leader =
                |it: &Entry| Leader { name: it.character.name.to_string(), record: it.record };
            entries.into_iter().take(LEADERS).map(leader).collect()
        };
        Answer::Records(Box::new(Records {
            own: self.entries.get(character.0 as usize).map(|it| it.record).unwrap_or_default(),
            tamers: leaders(|it| it.runs, |it| (it.extractions, it.catches)),
            raiders: leaders(|it| it.matches, |it| (it.wins, it.kills)),
        }))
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
