//! Lets the clients of one process that are in one cave make its map once.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use gloam_rules::{Map, Tuning};

/// A clone shares with the original. A map is kept only while a client has it.
#[derive(Clone, Default)]
pub struct SharedMaps(Arc<Mutex<Vec<Entry>>>);

type Entry = (u64, Arc<Tuning>, Weak<Map>);

impl SharedMaps {
    pub(crate) fn get(&self, seed: u64, tuning: &Arc<Tuning>) -> Arc<Map> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|entry| entry.2.strong_count() > 0);
        let known = entries.iter().find(|entry| (entry.0, &entry.1) == (seed, tuning));
        known.and_then(|entry| entry.2.upgrade()).unwrap_or_else(|| {
            let map = Arc::new(Map::generate(seed, tuning));
            entries.push((seed, tuning.clone(), Arc::downgrade(&map)));
            map
        })
    }
}
