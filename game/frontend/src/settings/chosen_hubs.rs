//! The hubs that the player has chosen to use.

use gloam_connect::HubAddress;
use serde::{Deserialize, Serialize};

const MAX_HUBS: usize = 8;

/// The hubs in the order in which they were added. There is none until the player adds one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct ChosenHubs(Vec<HubAddress>);

impl ChosenHubs {
    pub fn all(&self) -> &[HubAddress] {
        &self.0
    }

    /// The hub that this archive was built with, unless the player has added it already.
    pub fn on_offer(&self) -> Option<HubAddress> {
        HubAddress::built_in().filter(|hub| !self.0.contains(hub))
    }

    /// Adds a hub, unless it is there already. An error says that the list is full.
    pub fn add(&mut self, hub: HubAddress) -> Result<(), String> {
        if self.0.contains(&hub) {
            return Ok(());
        }
        if self.0.len() == MAX_HUBS {
            return Err(format!("there is room for {MAX_HUBS} hubs, so remove one first"));
        }
        self.0.push(hub);
        Ok(())
    }

    pub fn remove(&mut self, hub: &HubAddress) {
        self.0.retain(|chosen| chosen != hub);
    }

    /// Returns `stored`, with each difference between `before` and `after` applied to it.
    pub(super) fn merge(before: &Self, after: &Self, stored: &Self) -> Self {
        let mut merged = stored.clone();
        merged.0.retain(|hub| after.0.contains(hub) || !before.0.contains(hub));
        for hub in after.0.iter().filter(|hub| !before.0.contains(hub)) {
            // If two windows have filled the list between them, the earlier one's hubs stay.
            _ = merged.add(hub.clone());
        }
        merged
    }
}

impl TryFrom<Vec<String>> for ChosenHubs {
    type Error = String;

    fn try_from(lines: Vec<String>) -> Result<Self, String> {
        let mut hubs = Self::default();
        for line in lines {
            hubs.add(line.parse::<HubAddress>().map_err(|error| error.to_string())?)?;
        }
        Ok(hubs)
    }
}

impl From<ChosenHubs> for Vec<String> {
    fn from(hubs: ChosenHubs) -> Self {
        hubs.0.iter().map(HubAddress::to_string).collect()
    }
}
