//! The map, tuning and content, which a round reads and never changes.

use std::sync::Arc;

use crate::map::Map;
use crate::taming::{Content, Rules};
use crate::tuning::Tuning;

pub(super) struct RoundContext {
    pub map: Arc<Map>,
    pub tuning: Arc<Tuning>,
    pub content: Arc<Content>,
}

impl RoundContext {
    pub fn rules(&self) -> Rules<'_> {
        Rules::new(&self.tuning, &self.content)
    }
}
