//! A player's solo saves in memory, which take time to write and outlive the game that uses them.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{HomeAnswer, HomeLink, HomeRequest};
use gloam_server::TravellerHome;
use gloam_server::storage::{
    Answer, MemoryStore, Query, Save, StoreError, StoreReply, StoreRequest,
};

#[derive(Clone, Default)]
pub struct SoloDisk(Arc<Mutex<DiskState>>);

#[derive(Default)]
pub struct DiskState {
    pub store: MemoryStore,
    /// Every save that has been committed, oldest first.
    pub saves: Vec<Save>,
    pub is_full: bool,
    pub latency: Duration,
    /// The requests that have not been served, each with the time at which it was made.
    pub pending: VecDeque<(Duration, StoreRequest)>,
}

impl SoloDisk {
    pub fn lock(&self) -> MutexGuard<'_, DiskState> {
        self.0.lock().unwrap()
    }

    pub fn home(&self, owner: Identity, seed: u64) -> Box<dyn HomeLink> {
        Box::new(HomeOnDisk { home: TravellerHome::new(owner, seed), disk: self.clone() })
    }
}

impl DiskState {
    pub fn serve(&mut self, request: StoreRequest) -> StoreReply {
        let Query::Save(save) = request.query.clone() else { return self.store.serve(request) };
        if self.is_full {
            let result = Err(StoreError::Unavailable { cause: "the disk is full".to_owned() });
            return StoreReply { id: request.id, result };
        }
        let reply = self.store.serve(request);
        assert!(matches!(reply.result, Ok(Answer::Saved { .. })), "{reply:?}");
        self.saves.push(*save);
        reply
    }

    /// Serves what is pending, although nobody is left to hear the answers.
    pub fn flush(&mut self) {
        while let Some((_, request)) = self.pending.pop_front() {
            self.serve(request);
        }
    }
}

struct HomeOnDisk {
    home: TravellerHome,
    disk: SoloDisk,
}

impl HomeOnDisk {
    fn exchange(&mut self, now: Duration) {
        let mut disk = self.disk.lock();
        let latency = disk.latency;
        while let Some((_, request)) = disk.pending.pop_front_if(|(at, _)| *at + latency < now) {
            self.home.handle_store(now, disk.serve(request));
        }
        self.home.update(now);
        while let Some(request) = self.home.poll_store() {
            disk.pending.push_back((now, request));
        }
    }
}

impl HomeLink for HomeOnDisk {
    fn ask(&mut self, now: Duration, request: HomeRequest) {
        self.home.ask(request);
        self.exchange(now);
    }

    fn poll(&mut self, now: Duration) -> Option<Result<HomeAnswer, String>> {
        self.exchange(now);
        self.home.poll_answer()
    }
}
