//! A store in memory, for games in virtual time. It answers at once, and has no clock and no leases.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use gloam_netcode::transport::Identity;
use gloam_protocol::{MAX_ON_DESK, Measure};
use gloam_rules::taming::{CharacterSummary, Name, Profile};

use super::{
    Answer, Character, CharacterId, CharacterState, Finished, LEADERS, Leader, MAX_CHARACTERS,
    ModeratorAction, OperationId, Query, Record, Records, RunRecord, Save, StoreError, StoreReply,
    StoreRequest, StoredPlayer, Totals,
};
use crate::fleet_protocol::HeartbeatRow;

#[derive(Clone, Debug, Default)]
pub struct MemoryStore {
    /// A character's id is its index here.
    entries: Vec<Entry>,
    /// The indices of each identity's characters, oldest first.
    owned: BTreeMap<Identity, Vec<usize>>,
    runs: Vec<(CharacterId, RunRecord)>,
    actions: Vec<ModeratorAction>,
    bans: SanctionMinutes,
    mutes: SanctionMinutes,
    /// Each server's last row, by its fleet's name and then its own number. No row is ever removed.
    fleets: BTreeMap<String, BTreeMap<u64, HeartbeatRow>>,
}

/// The length with which each sanction was imposed. Without a clock, no sanction ever ends.
type SanctionMinutes = BTreeMap<Identity, u32>;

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
            Query::Open { owner, name, starting_profile } => {
                self.open(owner, name, *starting_profile)
            }
            Query::LastSavedBy { owner, operation } => Ok(self.last_saved_by(owner, operation)),
            Query::Save(save) => self.save(*save),
            Query::Count => Ok(self.count()),
            Query::Records { character } => Ok(self.records(character)),
            Query::RecordAction(action) => self.record_action(*action),
            Query::Find { text } => Ok(self.find(&text)),
            // Only admin commands read visits, and those need a real database.
            Query::Visits(_) => Ok(Answer::Done),
            Query::PublishHeartbeat { fleet, own, .. } => Ok(self.publish_heartbeat(fleet, *own)),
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

    /// The audit log of moderators' actions, oldest first.
    pub fn actions(&self) -> &[ModeratorAction] {
        &self.actions
    }

    fn owned_by(&self, owner: Identity) -> impl Iterator<Item = &Character> {
        self.owned.get(&owner).into_iter().flatten().map(|&index| &self.entries[index].character)
    }

    /// The owner's character of this name, in any letter case.
    fn named(&self, owner: Identity, name: &Name) -> Option<&Character> {
        self.owned_by(owner).find(|character| character.name.folded() == name.folded())
    }

    fn entry_mut(&mut self, CharacterId(id): CharacterId) -> Result<&mut Entry, StoreError> {
        self.entries.get_mut(id as usize).ok_or(StoreError::Conflict)
    }

    fn list(&self, owner: Identity) -> Answer {
        let summary = |character: &Character| CharacterSummary {
            name: character.name.clone(),
            team: character.state.profile.team.clone(),
            purse: character.state.profile.purse,
        };
        Answer::Characters(self.owned_by(owner).map(summary).collect())
    }

    fn open(
        &mut self,
        owner: Identity,
        name: Name,
        starting_profile: Profile,
    ) -> Result<Answer, StoreError> {
        if let Some(existing) = self.named(owner, &name) {
            return Ok(Answer::Character(Box::new(existing.clone())));
        }
        if self.owned_by(owner).count() >= MAX_CHARACTERS {
            return Err(StoreError::TooManyCharacters);
        }
        let index = self.entries.len();
        let state = CharacterState { profile: starting_profile, ..CharacterState::default() };
        let character = Character { id: CharacterId(index as u32), name, revision: 0, state };
        self.owned.entry(owner).or_default().push(index);
        self.entries.push(Entry {
            character: character.clone(),
            last_operation: None,
            record: Record::default(),
        });
        Ok(Answer::Character(Box::new(character)))
    }

    fn last_saved_by(&self, owner: Identity, operation: OperationId) -> Answer {
        let mut entries =
            self.owned.get(&owner).into_iter().flatten().map(|&index| &self.entries[index]);
        match entries.find(|entry| entry.last_operation == Some(operation)) {
            Some(entry) => Answer::Character(Box::new(entry.character.clone())),
            None => Answer::Done,
        }
    }

    fn save(&mut self, save: Save) -> Result<Answer, StoreError> {
        let entry = self.entry_mut(save.character)?;
        let revision = save.from_revision + 1;
        let is_retry =
            entry.character.revision == revision && entry.last_operation == Some(save.operation);
        if is_retry {
            return Ok(Answer::Saved { revision });
        }
        if entry.character.revision != save.from_revision {
            return Err(StoreError::Conflict);
        }
        entry.character.revision = revision;
        entry.character.state = save.state;
        entry.last_operation = Some(save.operation);
        if let Some(finished) = save.finished {
            entry.record = entry.record.plus(finished.gain());
        }
        if let Some(Finished::Run(run)) = save.finished {
            self.runs.push((save.character, run));
        }
        Ok(Answer::Saved { revision })
    }

    fn count(&self) -> Answer {
        let monsters = self.characters().flat_map(|character| character.state.profile.monsters());
        Answer::Totals(Totals {
            characters: self.entries.len() as u64,
            monsters: monsters.count() as u64,
            runs_recorded: self.runs.len() as u64,
        })
    }

    fn records(&self, CharacterId(id): CharacterId) -> Answer {
        Answer::Records(Box::new(Records {
            own: self.entries.get(id as usize).map(|entry| entry.record).unwrap_or_default(),
            tamers: self.leaderboard(
                |record| record.runs > 0,
                |record| (record.extractions, record.catches),
            ),
            raiders: self
                .leaderboard(|record| record.matches > 0, |record| (record.wins, record.kills)),
        }))
    }

    /// The characters with the highest `score` among those that have played, except those of banned
    /// players.
    fn leaderboard(
        &self,
        has_played: fn(&Record) -> bool,
        score: fn(&Record) -> (u64, u64),
    ) -> Vec<Leader> {
        let banned_ids: Vec<CharacterId> = self
            .bans
            .keys()
            .flat_map(|&owner| self.owned_by(owner))
            .map(|character| character.id)
            .collect();
        let mut entries: Vec<&Entry> = self
            .entries
            .iter()
            .filter(|entry| has_played(&entry.record) && !banned_ids.contains(&entry.character.id))
            .collect();
        entries.sort_by_key(|entry| Reverse(score(&entry.record)));
        let leader =
            |entry: &Entry| Leader { name: entry.character.name.to_string(), record: entry.record };
        entries.into_iter().take(LEADERS).map(leader).collect()
    }

    fn record_action(&mut self, action: ModeratorAction) -> Result<Answer, StoreError> {
        let is_retry = self.actions.iter().any(|recorded| recorded.operation == action.operation);
        if is_retry {
            return Ok(Answer::Done);
        }
        let target = action.target;
        match &action.measure {
            Measure::Ban { minutes } => {
                impose(&mut self.bans, target, minutes.unwrap_or(u32::MAX))?
            }
            Measure::Mute { minutes } => impose(&mut self.mutes, target, *minutes)?,
            Measure::Unban => lift(&mut self.bans, target)?,
            Measure::Unmute => lift(&mut self.mutes, target)?,
            Measure::Rename(name) => {
                if let Some((id, _)) = action.character {
                    self.rename(target, id, name)?;
                }
            }
            Measure::Kick | Measure::Follow => {}
        }
        self.actions.push(action);
        Ok(Answer::Done)
    }

    fn rename(&mut self, owner: Identity, id: CharacterId, name: &str) -> Result<(), StoreError> {
        let name =
            Name::new(name).map_err(|error| StoreError::Rejected { cause: error.to_string() })?;
        if self.named(owner, &name).is_some_and(|namesake| namesake.id != id) {
            return Err(StoreError::NameTaken);
        }
        self.entry_mut(id)?.character.name = name;
        Ok(())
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
        let is_match = |player: &StoredPlayer| match text {
            "" => player.is_banned || player.is_muted,
            _ => player.name.to_lowercase().contains(&text.to_lowercase()),
        };
        Answer::Players(players.filter(is_match).take(MAX_ON_DESK).collect())
    }

    fn publish_heartbeat(&mut self, fleet: String, own: HeartbeatRow) -> Answer {
        let servers = self.fleets.entry(fleet).or_default();
        let siblings = servers.values().filter(|row| row.number != own.number).cloned().collect();
        servers.insert(own.number, own);
        Answer::Siblings(siblings)
    }
}

/// Adds or lengthens a sanction, and refuses to shorten one.
fn impose(
    sanctions: &mut SanctionMinutes,
    target: Identity,
    minutes: u32,
) -> Result<(), StoreError> {
    if sanctions.get(&target).is_some_and(|&existing| existing > minutes) {
        return Err(StoreError::LongerSanction);
    }
    sanctions.insert(target, minutes);
    Ok(())
}

fn lift(sanctions: &mut SanctionMinutes, target: Identity) -> Result<(), StoreError> {
    sanctions.remove(&target).ok_or(StoreError::NoSanction)?;
    Ok(())
}
