//! Finds those who hold a place on the server, and do nothing with it.

use std::collections::BTreeMap;
use std::time::Duration;

use gloam_netcode::transport::Identity;

const NOTICE: Duration = Duration::from_secs(60);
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
    /// When each connected player was last busy, and whether they have been warned since.
    players: BTreeMap<Identity, (Duration, bool)>,
}

impl Idlers {
    pub fn note_activity(&mut self, now: Duration, player: Identity) {
        self.players.insert(player, (now, false));
    }

    pub fn forget(&mut self, player: Identity) {
        self.players.remove(&player);
    }

    pub fn review(
        &mut self,
        now: Duration,
        limit: Option<Duration>,
        is_busy: impl Fn(Identity) -> bool,
    ) -> Vec<(Identity, IdleStep)> {
        let mut steps = Vec::new();
        for (&player, (since, is_warned)) in &mut self.players {
            match limit.filter(|_| !is_busy(player)) {
                None => (*since, *is_warned) = (now, false),
                Some(limit) if *is_warned && now >= *since + limit => {
                    steps.push((player, IdleStep::Dismiss))
                }
                Some(limit) => {
                    let quiet = limit - NOTICE.min(limit / 2);
                    if !*is_warned && now >= *since + quiet {
                        // The whole notice is given, also if the limit has just been lowered.
                        *since = now - quiet;
                        *is_warned = true;
                        steps.push((player, IdleStep::Warn));
                    }
                }
            }
        }
        steps
    }
}
