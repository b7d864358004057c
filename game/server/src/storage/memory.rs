//! A store that answers at once and lasts as long as the process, for play in virtual time.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use gloam_netcode::transport::Identity;
use gloam_protocol::{MAX_ON_DESK, Measure};
use gloam_rules::taming::{CharacterSummary, Name, Profile};

use super::{
    Act, Answer, Character, CharacterId, CharacterState, Finished, LEADERS, Leader, MAX_CHARACTERS,
    OperationId, Query, Record, Records, RunRecord, Save, StoreError, StoreReply, StoreRequest,
    StoredPlayer, Totals,
};
use crate::bulletin::Posting;

#[derive(Clone, Debug, Default)]
pub struct MemoryStore {
    /// A character's id is its place here.
    entries: Vec<Entry>,
    owned: BTreeMap<Identity, Vec<usize>>,
    runs: Vec<(CharacterId, RunRecord)>,
    acts: Vec<Act>,
    bans: SanctionLengths,
    mutes: SanctionLengths,
    /// By fleet and server. Nothing removes one.
    postings: BTreeMap<(String, u64), Posting>,
}

/// In minutes. This store has no clock, so none of them ends.
type SanctionLengths = BTreeMap<Identity, u32>;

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
            Query::Find { text } => Ok(self.find(&text)),
            // Only a host's commands read them, and this store has none.
            Query::Visits(_) => Ok(Answer::Done),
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
        match act.measure {
            Measure::Ban { minutes } => {
                impose(&mut self.bans, act.target, minutes.unwrap_or(u32::MAX))?
            }
            Measure::Mute { minutes } => impose(&mut self.mutes, act.target, minutes)?,
            Measure::Unban => _ = self.bans.remove(&act.target).ok_or(StoreError::NoSanction)?,
            Measure::Unmute => _ = self.mutes.remove(&act.target).ok_or(StoreError::NoSanction)?,
            Measure::Kick | Measure::Rename(_) | Measure::Follow => {}
        }
        self.acts.push(act);
        Ok(Answer::Done)
    }

    fn find(&self, text: &str) -> Answer {
        let players = self.owned.keys().flat_map(|&owner| {
            self.owned_by(owner).map(move |character| StoredPlayer {
                owner,
                name: character.name.to_string(),
                is_banned: self.bans.contains_key(&owner),
                is_muted: self.mutes.contains_key(&owner),
            })
        });
        let fits = |player: &StoredPlayer| match text {
            "" => player.is_banned || player.is_muted,
            _ => player.name.to_lowercase().contains(&text.to_lowercase()),
        };
        Answer::Players(players.filter(fits).take(MAX_ON_DESK).collect())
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
        let banned = self.bans.keys().flat_map(|&owner| self.owned_by(owner));
        let banned = Vec::from_iter(banned.map(|character| character.id));
        let leaders = |played: fn(&Record) -> u64, rank: fn(&Record) -> (u64, u64)| {
            let mut entries =
                Vec::from_iter(self.entries.iter().filter(|it| played(&it.record) > 0));
            entries.retain(|entry| !banned.contains(&entry.character.id));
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

fn impose(lengths: &mut SanctionLengths, target: Identity, minutes: u32) -> Result<(), StoreError> {
    if lengths.get(&target).is_some_and(|&standing| standing > minutes) {
        return Err(StoreError::LongerSanction);
    }
    lengths.insert(target, minutes);
    Ok(())
}
