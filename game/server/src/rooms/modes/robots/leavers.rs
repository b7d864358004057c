//! The players who have left a match, and must wait before they spawn in another.

use std::collections::BTreeMap;

use gloam_netcode::transport::Identity;

use crate::rooms::game_mode::SharedState;

/// The waits are kept by identity, so that a change of character, connection or room avoids none.
#[derive(Default)]
pub(crate) struct Leavers {
    ticks_left: BTreeMap<Identity, u32>,
}

impl Leavers {
    pub fn add(&mut self, player: Identity, reentry_ticks: u32) {
        self.ticks_left.insert(player, reentry_ticks);
    }

    pub fn ticks_left(&self, player: Identity) -> u32 {
        self.ticks_left.get(&player).copied().unwrap_or(0)
    }
}

impl SharedState for Leavers {
    fn tick(&mut self) {
        self.ticks_left.retain(|_, ticks| {
            *ticks = ticks.saturating_sub(1);
            *ticks > 0
        });
    }

    fn is_idle(&self) -> bool {
        self.ticks_left.is_empty()
    }
}
