//! Finds the players who take up a place on the server without using it.

use std::collections::BTreeMap;
use std::time::Duration;

use gloam_netcode::transport::Identity;

/// How long before their removal a player is warned. It is capped at half of the idle limit.
const WARNING_LEAD: Duration = Duration::from_secs(60);
pub(crate) const IDLE_WARNING: &str =
    "Are you still there? Do something in camp, or you will give up your place on this server.";
pub(crate) const IDLE_FAREWELL: &str =
    "You were idle, so you gave up your place. Join again when you are back.";

pub(crate) enum IdleStep {
    Warn,
    Dismiss,
}

#[derive(Default)]
pub(crate) struct Idlers {
    players: BTreeMap<Identity, Activity>,
}

struct Activity {
    last_active_at: Duration,
    /// Whether the player has been warned since `last_active_at`.
    is_warned: bool,
}

impl Activity {
    fn at(now: Duration) -> Self {
        Self { last_active_at: now, is_warned: false }
    }
}

impl Idlers {
    pub fn note_activity(&mut self, now: Duration, player: Identity) {
        self.players.insert(player, Activity::at(now));
    }

    pub fn forget(&mut self, player: Identity) {
        self.players.remove(&player);
    }

    /// Returns the players who are to be warned or removed now. An exempt player, such as a
    /// moderator or someone in a room, counts as active. So does everyone if there is no `limit`.
    pub fn review(
        &mut self,
        now: Duration,
        limit: Option<Duration>,
        is_exempt: impl Fn(Identity) -> bool,
    ) -> Vec<(Identity, IdleStep)> {
        let mut steps = Vec::new();
        for (&player, activity) in &mut self.players {
            let Some(limit) = limit.filter(|_| !is_exempt(player)) else {
                *activity = Activity::at(now);
                continue;
            };
            let warn_after = limit - WARNING_LEAD.min(limit / 2);
            if activity.is_warned && now >= activity.last_active_at + limit {
                steps.push((player, IdleStep::Dismiss));
            } else if !activity.is_warned && now >= activity.last_active_at + warn_after {
                // Moving the last activity forward gives the player the full time between warning and
                // removal, even if the limit has just been lowered.
                activity.last_active_at = now - warn_after;
                activity.is_warned = true;
                steps.push((player, IdleStep::Warn));
            }
        }
        steps
    }
}
