//! The map, tuning and content, which a round reads and never changes.

use std::sync::Arc;

use crate::map::Map;
use crate::taming::{CaveCharacter, Content, Rules};
use crate::tuning::Tuning;

pub(super) struct RoundContext {
    pub map: Arc<Map>,
    /// The host's tuning, as the cave's character changes it.
    pub tuning: Arc<Tuning>,
    pub content: Arc<Content>,
}

impl RoundContext {
    pub fn new(map: Arc<Map>, tuning: Arc<Tuning>, content: Arc<Content>) -> Self {
        let changed = content.cave(map.cave()).applied_to(&tuning);
        // Rooms share the tuning where they can, so that it stays in the CPU's cache.
        let tuning = if changed == *tuning { tuning } else { Arc::new(changed) };
        Self { map, tuning, content }
    }

    pub fn character(&self) -> &CaveCharacter {
        self.content.cave(self.map.cave())
    }

    pub fn rules(&self) -> Rules<'_> {
        Rules::new(&self.tuning, &self.content)
    }
}
