//! The store that the servers share, which can be slow, be down, or lose its answers.

use std::time::Duration;

use gloam_rules::taming::{Chain, ChainId, Profile};
use gloam_server::storage::{MemoryStore, Query, StoreError, StoreReply, StoreRequest};

use super::ledger::Ledger;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Health {
    #[default]
    Up,
    Slow,
    Down,
    /// Commits, and then reports a failure.
    LosingAnswers,
}

#[derive(Default)]
pub(super) struct Database {
    pub health: Health,
    pub store: MemoryStore,
    pub ledger: Ledger,
    /// How many have ever started, if they form one.
    pub servers_in_fleet: Option<u64>,
}

impl Database {
    pub fn latency(&self) -> Duration {
        Duration::from_millis(if self.health == Health::Slow { 700 } else { 3 })
    }

    pub fn serve(&mut self, mut request: StoreRequest) -> StoreReply {
        let result = Err(StoreError::Unavailable { cause: "a fault".to_owned() });
        let failure = StoreReply { id: request.id, result };
        if self.health == Health::Down {
            return failure;
        }
        if let Query::Open { fresh, .. } = &mut request.query {
            endow(fresh);
        }
        let reply = self.store.serve(request);
        self.ledger.note_commits(&self.store);
        if self.health == Health::LosingAnswers { failure } else { reply }
    }
}

/// Gives a new character something to spend, and chains to turn the wheel through.
fn endow(profile: &mut Profile) {
    profile.purse.gold = 1000;
    for _ in 0..2 {
        profile.last_id += 1;
        profile.chains.push(Chain { id: ChainId(profile.last_id), ..profile.chains[0].clone() });
    }
}
