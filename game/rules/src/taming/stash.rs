//! The items that a character keeps in camp, where no defeat reaches them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CampRefusal, Key};

/// How many there are of each kind of item. A kind stays listed when its count falls to 0, so the
/// list also says which kinds the player has ever owned.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stash(pub BTreeMap<Key, u32>);

impl Stash {
    pub fn count(&self, item: &Key) -> u32 {
        self.0.get(item).copied().unwrap_or(0)
    }

    pub fn has_ever_held(&self, item: &Key) -> bool {
        self.0.contains_key(item)
    }

    /// The kinds of which there is at least one.
    pub fn kinds(&self) -> impl Iterator<Item = &Key> {
        self.0.iter().filter(|(_, count)| **count > 0).map(|(item, _)| item)
    }

    pub fn add(&mut self, item: Key) {
        let count = self.0.entry(item).or_default();
        *count = count.saturating_add(1);
    }

    /// Lists a kind of item that the player owns elsewhere.
    pub(super) fn note(&mut self, item: Key) {
        self.0.entry(item).or_default();
    }

    pub(super) fn take(&mut self, item: &Key) -> Result<(), CampRefusal> {
        let count = self.0.get_mut(item).ok_or(CampRefusal::NoSuchItem)?;
        *count = count.checked_sub(1).ok_or(CampRefusal::NoSuchItem)?;
        Ok(())
    }
}
