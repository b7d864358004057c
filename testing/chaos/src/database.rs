//! The database that the servers share, which can be slow, be down, or lose its answers.

use std::time::Duration;

use gloam_rules::taming::{Chain, ChainId, Familiarity, Monster, MonsterId, Name, Profile, RunEnd};
use gloam_server::storage::{
    Answer, Character, Finished, MemoryStore, Query, StoreError, StoreReply, StoreRequest,
};

use crate::choices::ALL_CONTENTS;
use crate::leases::{Lease, Leases};
use crate::ledger::Ledger;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Health {
    #[default]
    Up,
    Slow,
    Down,
    /// The database commits each request, and then reports a failure.
    LosingAnswers,
}

#[derive(Default)]
pub(crate) struct Database {
    pub health: Health,
    pub store: MemoryStore,
    pub ledger: Ledger,
    pub leases: Leases,
    /// The runs that have been stored as disconnects since the last check.
    pub disconnects: Vec<StoredDisconnect>,
}

pub(crate) struct StoredDisconnect {
    pub character: Name,
    /// The lease of the server that stored the result.
    pub lease: Lease,
}

impl Database {
    pub fn latency(&self) -> Duration {
        Duration::from_millis(if self.health == Health::Slow { 700 } else { 3 })
    }

    /// Answers the server that holds `lease`.
    pub fn serve(&mut self, now: Duration, lease: Lease, request: StoreRequest) -> StoreReply {
        let id = request.id;
        let failure = Err(StoreError::Unavailable { cause: "a fault".to_owned() });
        let result = match self.health {
            Health::Down => failure,
            Health::Up | Health::Slow => self.commit(now, lease, request),
            Health::LosingAnswers => {
                let _lost_answer = self.commit(now, lease, request);
                failure
            }
        };
        StoreReply { id, result }
    }

    /// Serves a request from the store in memory, and applies the rules of leases around it.
    fn commit(
        &mut self,
        now: Duration,
        lease: Lease,
        mut request: StoreRequest,
    ) -> Result<Answer, StoreError> {
        let is_held_elsewhere = |leases: &Leases, character: &Character| {
            leases.holder(now, character).is_some_and(|holder| holder != lease)
        };
        match &mut request.query {
            Query::Open { starting_profile, .. } => add_belongings(starting_profile),
            Query::Save(save) => {
                let stored = self.store.characters().find(|stored| stored.id == save.character);
                let stored = stored.ok_or(StoreError::Conflict)?;
                if is_held_elsewhere(&self.leases, stored) {
                    return Err(StoreError::InRunElsewhere);
                }
                if stored.revision == save.from_revision {
                    self.leases.note_save(stored.id, lease);
                    let run = save.finished.and_then(Finished::run);
                    if run.is_some_and(|run| run.end == RunEnd::Disconnect) {
                        self.disconnects
                            .push(StoredDisconnect { character: stored.name.clone(), lease });
                    }
                }
            }
            _ => {}
        }
        let mut answer = self.store.serve(request).result?;
        self.ledger.note_commits(&self.store);
        match &mut answer {
            Answer::Character(opened) if is_held_elsewhere(&self.leases, opened) => {
                return Err(StoreError::InRunElsewhere);
            }
            Answer::Siblings(postings) => {
                postings
                    .retain(|posting| self.leases.is_live(now, Lease { number: posting.number }));
            }
            _ => {}
        }
        Ok(answer)
    }
}

/// Gives a new character something for every action in camp and in the cave.
fn add_belongings(profile: &mut Profile) {
    let content = &ALL_CONTENTS[0];
    profile.purse.gold = 5000;
    profile.journal.runs = 9;
    for item in &content.items {
        profile.stash.add(item.key.clone());
    }
    let usable = content.items.iter().filter(|item| item.effect.works_in_cave());
    profile.bag = usable.take(3).map(|item| item.key.clone()).collect();
    for species in content.species.iter().take(12) {
        profile.bestiary.insert(species.key.clone(), Familiarity::Caught);
    }
    for _ in 0..4 {
        profile.last_id += 1;
        let species = content.species[0].key.clone();
        profile.vault.push(Monster::new(MonsterId(profile.last_id), species, 30));
    }
    for _ in 0..2 {
        profile.last_id += 1;
        profile.chains.push(Chain { id: ChainId(profile.last_id), ..profile.chains[0].clone() });
    }
}
