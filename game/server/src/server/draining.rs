//! How a server stops: by a drain, which lets its rooms end, or at once.

use std::time::Duration;

use super::Server;
use crate::matchmaker::DRAINING;

impl Server {
    /// Starts a drain: no more rooms open, and the running ones have `limit` to end. After that,
    /// each run is void and each match ends on its score. A second call can only shorten the limit.
    /// Returns the time that is left.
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

    /// Cancels a drain, so that play goes on. Returns whether the server was draining.
    pub fn cancel_drain(&mut self) -> bool {
        if !self.is_draining() {
            return false;
        }
        self.population.rooms.set_deadline(None);
        self.matchmaker.reopen();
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

    /// Whether any client is connected, whether or not it has logged in.
    pub fn has_connections(&self) -> bool {
        !self.population.connections.is_idle()
    }

    /// Ends each match on its score, and closes every connection in a way that makes its client
    /// connect again. Runs in progress are left unfinished, which makes them void.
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
