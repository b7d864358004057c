//! Merges one window's changes into the settings that another window has saved meanwhile.

use std::collections::{BTreeMap, BTreeSet};

use super::{ChosenHubs, PlayerSettings};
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

    Some(PlayerSettings {
        hubs: ChosenHubs::merge(&before.hubs, &after.hubs, &stored.hubs),
        learned: merge_sets(&before.learned, &after.learned, &stored.learned),
        toggles: merge_sets(&before.toggles, &after.toggles, &stored.toggles),
        bindings: merge_bindings(before.bindings, after.bindings, stored.bindings)?,
        ..merged.try_into().ok()?
    })
}

fn merge_sets<T: Ord + Clone>(
    before: &BTreeSet<T>,
    after: &BTreeSet<T>,
    stored: &BTreeSet<T>,
) -> BTreeSet<T> {
    let gained = after - before;
    let lost = before - after;
    &(stored | &gained) - &lost
}

/// Merges bindings. An action that was changed takes its buttons away from any action on the same
/// screen that has them.
fn merge_bindings(before: Bindings, after: Bindings, stored: Bindings) -> Option<Bindings> {
    let [before, mut changed, mut merged] =
        [before, after, stored].map(BTreeMap::<InputAction, Vec<String>>::from);
    changed.retain(|action, buttons| before.get(action) != Some(buttons));
    for (action, taken) in &changed {
        for (_, buttons) in merged.iter_mut().filter(|(other, _)| other.clashes_with(*action)) {
            buttons.retain(|button| !taken.contains(button));
        }
    }
    merged.extend(changed);
    merged.try_into().ok()
}
