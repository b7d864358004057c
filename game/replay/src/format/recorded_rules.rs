//! The second record of a file: the tuning and the content that the round was played with.

use gloam_rules::Tuning;
use gloam_rules::taming::Content;
use serde::{Deserialize, Serialize};

use super::ReplayError;
use super::stored::{self, Stored};

#[derive(Serialize, Deserialize)]
pub struct RecordedRules {
    tuning: stored::Tuning,
    content: stored::Content,
}

impl RecordedRules {
    pub fn store(tuning: &Tuning, content: &Content) -> Self {
        Self { tuning: stored::Tuning::store(tuning), content: stored::Content::store(content) }
    }

    /// Fails unless both pass the checks that a client makes of a server's tuning and content.
    pub fn restore(self) -> Result<(Tuning, Content), ReplayError> {
        let tuning = self.tuning.restore()?;
        tuning.validate().map_err(ReplayError::damaged)?;
        let content = self.content.restore();
        content.validate().map_err(ReplayError::damaged)?;
        Ok((tuning, content))
    }
}
