//! How a server stops: by a drain, which lets its rooms end, or at once.

use std::time::Duration;

use super::Server;
use crate::matchmaker::DRAINING;

/// Lets the last results and tickets reach their players before the goodbye.
pub const FAREWELL: Duration = Duration::from_secs(2);
/// How long a stopping server waits for the database to take the last results.
pub const SAVE_LIMIT: Duration = Duration::from_secs(15);

impl Server {
    /// Starts no more rounds, and gives those that are running `limit` to end. Then a run is void,
    /// and a match ends on its score. A second call can only bring that moment nearer. Gives the
    /// time that is left.
    pub fn drain(&mut self, now: Duration, limit: Duration) -> Duration {
        let deadline = now.saturating_add(limit);
        if let Some(earlier) =
            self.population.rooms.deadline().filter(|&earlier| earlier <= deadline)
        {
            return earlier.saturating_sub(now);
        }
        let onward =
            if self.fleet.has_siblings(now) { " Then you go on to another server." } else { "" };
        self.say(&format!(
            "{DRAINING} Those in progress have {} s to end.{onward}",
            limit.as_secs()
        ));
        self.population.rooms.set_deadline(Some(deadline));
        self.fleet.evacuate_camp(now, &self.population);
        // The players who were sent away must leave their queues before the others are dismissed.
        self.route(now);
        self.matchmaker.close();
        self.route(now);
        limit
    }

    /// Ends a drain, so that play goes on. Says whether there was one.
    pub fn cancel_drain(&mut self) -> bool {
        if !self.is_draining() {
            return false;
        }
        self.population.rooms.set_deadline(None);
        self.matchmaker.reopen();
        self.drained_at = None;
        self.say("The server is not stopping after all, and play goes on.");
        true
    }

    pub fn is_draining(&self) -> bool {
        self.population.is_draining()
    }

    pub fn drain_deadline(&self) -> Option<Duration> {
        self.population.rooms.deadline()
    }

    /// Whether a drain has left no room open. Results may still be [saving](Self::is_saving).
    pub fn is_drained(&self) -> bool {
        self.is_draining() && self.population.rooms.count() == 0
    }

    /// Whether a drain is over, and it is time to [shut down](Self::shut_down). Unless the store
    /// is lost for good, that waits for the last saves.
    pub fn has_finished_draining(&mut self, now: Duration, is_store_lost: bool) -> bool {
        if !self.is_drained() {
            return false;
        }
        let waited = now - *self.drained_at.get_or_insert(now);
        let has_told_everyone = waited >= FAREWELL || self.population.connections.is_idle();
        let has_saved = is_store_lost || !self.is_saving();
        waited >= SAVE_LIMIT || (has_told_everyone && has_saved)
    }

    /// Ends each match on its score, and closes every connection, whose clients dial again. Runs in
    /// progress are left unfinished, and so are void.
    pub fn shut_down(&mut self, now: Duration, reason: &str) {
        self.population.rooms.end_early();
        self.route(now);
        self.population.connections.shut_down(reason);
        self.population.accounts.shut_down();
        self.population.lobby.shut_down();
        self.matchmaker.shut_down();
        self.population.rooms.shut_down();
        self.fleet.shut_down();
        self.idlers = Default::default();
    }
}
