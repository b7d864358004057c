//! The tuning that a round was played with.

use serde::{Deserialize, Serialize};

use crate::format::ReplayError;

/// The tuning as a table by the keys of the config file, which every release keeps. A key that a
/// file lacks has its default.
///
/// A test compares the keys that are written with those of the committed files, so that none is
/// added, renamed or removed unnoticed.
#[derive(Serialize, Deserialize)]
pub(crate) struct Tuning(serde_json::Value);

impl Tuning {
    pub fn store(live: &gloam_rules::Tuning) -> Self {
        Self(serde_json::to_value(live).expect("the tuning's keys are text"))
    }

    pub fn restore(self) -> Result<gloam_rules::Tuning, ReplayError> {
        serde_json::from_value(self.0).map_err(ReplayError::damaged)
    }
}
