//! A cache of generated maps, so that the clients of one process that are in one cave generate it once.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use gloam_rules::extraction::Briefing;
use gloam_rules::taming::Content;
use gloam_rules::{Map, Tuning};

/// Clones share one cache. A map stays in it only while some client holds that map.
#[derive(Clone, Default)]
pub struct SharedMaps {
    entries: Arc<Mutex<Vec<CachedMap>>>,
}

struct CachedMap {
    seed: u64,
    tuning: Arc<Tuning>,
    /// This is all that a cave's character changes of its ground.
    flooded_pct: u8,
    map: Weak<Map>,
}

impl SharedMaps {
    pub(crate) fn get_or_generate(
        &self,
        briefing: &Briefing,
        tuning: &Arc<Tuning>,
        content: &Content,
    ) -> Arc<Map> {
        let seed = briefing.terrain_seed;
        let flooded_pct = content.cave(briefing.cave).flooded_pct;
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|entry| entry.map.strong_count() > 0);
        let cached = entries.iter().find(|entry| {
            entry.seed == seed && entry.flooded_pct == flooded_pct && entry.tuning == *tuning
        });
        if let Some(map) = cached.and_then(|entry| entry.map.upgrade()) {
            return map;
        }
        let map = Arc::new(Map::with_character(seed, briefing.cave, tuning, content));
        entries.push(CachedMap {
            seed,
            tuning: tuning.clone(),
            flooded_pct,
            map: Arc::downgrade(&map),
        });
        map
    }
}
