//! The notes that any mode has. A note is something that changes seldom or happens once.

use gloam_protocol::{ChatLine, Roster};
use serde::{Deserialize, Serialize};

use super::stored::{self, Stored};

/// A note takes effect in the frame or the tick whose record follows it.
#[derive(Serialize, Deserialize)]
pub(crate) enum CommonNote {
    Roster(Vec<Option<stored::RosterEntry>>),
    Line { name: String, channel: stored::ChatChannel, said: stored::Utterance },
}

impl CommonNote {
    pub fn roster(roster: &Roster) -> Self {
        Self::Roster(Stored::store(roster))
    }

    /// Stores the speaker's name, but not their id.
    pub fn line(line: &ChatLine) -> Self {
        Self::Line {
            name: line.name.clone(),
            channel: Stored::store(&line.channel),
            said: Stored::store(&line.said),
        }
    }
}
