//! Merges one window's changes into the settings that another window has saved meanwhile.

use std::collections::{BTreeMap, BTreeSet};

use super::PlayerSettings;
use crate::controls::{Bindings, InputAction};

/// Returns `stored`, with each difference between `before` and `after` applied to it.
pub fn merge(
    before: &PlayerSettings,
    after: &PlayerSettings,
    stored: &PlayerSettings,
) -> Option<PlayerSettings> {
    let table = |settings| toml::Table::try_from(settings).ok();
    let old = table(before)?;
    let mut merged = table(stored)?;
    merged.extend(table(after)?.into_iter().filter(|(key, value)| old.get(key) != Some(value)));
    let gained = &after.learned - &before.learned;
    let lost = &before.learned - &after.learned;
    Some(PlayerSettings {
        learned: &(&stored.learned | &gained) - &lost,
        bindings: merge_bindings(before.bindings, after.bindings, stored.bindings)?,
        ..merged.try_into().ok()?
    })
}

/// Merges bindings. An action that was changed takes its buttons away from any other action that
/// has them.
fn merge_bindings(before: Bindings, after: Bindings, stored: Bindings) -> Option<Bindings> {
    let [before, mut changed, mut merged] =
        [before, after, stored].map(BTreeMap::<InputAction, Vec<String>>::from);
    changed.retain(|action, buttons| before.get(action) != Some(buttons));
    let taken = BTreeSet::from_iter(changed.values().flatten());
    merged.values_mut().for_each(|buttons| buttons.retain(|button| !taken.contains(button)));
    merged.extend(changed);
    merged.try_into().ok()
}
