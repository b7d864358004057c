//! A server's life from its start to its exit, as a state machine with no I/O.
//!
//! Whoever runs a [`Lifecycle`] repeats one turn of three steps:
//!
//! 1. The transport delivers packets, updates the server and sends, through [`ServerApp`].
//! 2. Unless the server [is stopping](Lifecycle::is_stopping), an operator's commands are applied.
//! 3. [`Lifecycle::end_turn`] takes the signals, and says what to do next.
//!
//! ```text
//!           drain            no room is left
//! Serving ---------> Draining ---------------> Drained
//!   |  ^----------------+------ cancel ----------+  |  players are told, and results are saved
//!   |                                               v
//!   +-- stop, from any of the three --> LastTurn -> Closing -> Saving -> exit
//! ```

mod store_queue;
#[cfg(test)]
mod tests;

use std::net::IpAddr;
use std::time::Duration;

use gloam_netcode::transport::{PeerId, ServerAction, ServerApp, ServerEvent};
use gloam_rules::TICK_HZ;
use gloam_server::{Config, STOPPING, Server};

pub use self::store_queue::StoreQueue;
use crate::signals::SIGNAL_PERIOD;

/// How long a drained server keeps its connections, so that the last results and redirects arrive.
const DELIVERY_TIME: Duration = Duration::from_secs(2);
/// How long a stopping server repeats its close to clients that have missed it.
const CLOSE_LIMIT: Duration = Duration::from_millis(500);
/// How long the server waits for the database to take the last results. It waits once before it
/// closes its connections after a drain, and once after it has closed them.
pub const SAVE_LIMIT: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Serving,
    /// No round starts, and those in progress have until the drain's deadline to end.
    Draining,
    /// The last room has closed. Results are on their way to the database and to the players.
    Drained {
        since: Duration,
    },
    /// One more turn reads what has already arrived. A solo player's goodbye comes just before the
    /// stop signal, and must still end their run.
    LastTurn,
    /// Every client has been told that the server stops.
    Closing {
        deadline: Duration,
    },
    /// Only the database is still waited for.
    Saving {
        deadline: Duration,
    },
}

/// What the runner of a [`Lifecycle`] has observed by the end of a turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct TurnReport {
    /// Whether a drain has been asked for since the last turn, as by SIGTERM.
    pub drain_signal: bool,
    /// Whether a stop has been asked for, as by Ctrl-C.
    pub stop_signal: bool,
    /// How many connections the transport holds, including those that are closing.
    pub connections: usize,
    /// The share of recent time in which the loop was busy, from 0 to 1.
    pub busy_share: f32,
}

/// What the runner of a [`Lifecycle`] must do after a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum NextStep {
    /// Run another turn, and wait at most this long for work.
    Turn { max_wait: Duration },
    /// Close every connection with this reason, refuse new ones, and run another turn at once.
    CloseConnections { reason: &'static str },
    /// Close the store and exit.
    Exit(Result<(), StopError>),
}

/// Why a server did not stop cleanly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StopError {
    #[error("the database was removed or replaced while the server ran; the log says what to do")]
    DatabaseLost,
    #[error("the database did not take every result; no player was told that it had")]
    Unsaved,
}

/// Joins a [`Server`] to its store, and decides when it drains, stops and exits.
pub struct Lifecycle<S> {
    /// Use [`Self::drain`], [`Self::cancel_drain`] and [`Self::reload`] in place of the server's own.
    pub server: Server,
    pub store: S,
    phase: Phase,
    /// The configured limit on a drain's length, if there is one.
    drain_limit: Option<Duration>,
    /// The longest round that any config has set, since a round in progress outlives a reload.
    longest_round: Duration,
}

impl<S: StoreQueue> Lifecycle<S> {
    pub fn new(config: Config, drain_limit: Option<Duration>, store: S) -> Self {
        let longest_round = round_length(&config);
        let server = Server::new(config);
        let mut lifecycle =
            Self { server, store, phase: Phase::Serving, drain_limit, longest_round };
        lifecycle.apply_bans(Duration::ZERO);
        lifecycle
    }

    /// Whether the server is neither draining nor stopping.
    pub fn is_serving(&self) -> bool {
        self.phase == Phase::Serving
    }

    /// Whether the server is certain to exit. It then takes no more commands.
    pub fn is_stopping(&self) -> bool {
        matches!(self.phase, Phase::LastTurn | Phase::Closing { .. } | Phase::Saving { .. })
    }

    /// Applies new settings. A drain that has begun keeps its deadline.
    pub fn reload(&mut self, now: Duration, config: Config, drain_limit: Option<Duration>) {
        self.longest_round = self.longest_round.max(round_length(&config));
        self.drain_limit = drain_limit;
        self.server.reload(now, config);
    }

    /// Begins a drain, or brings its deadline nearer, and returns the time until that deadline.
    ///
    /// Without a `limit` the configured one applies, or else enough time for any round to end.
    pub fn drain(&mut self, now: Duration, limit: Option<Duration>) -> Duration {
        let limit = if self.store.is_lost() {
            // No round is worth waiting for, since no result can be saved.
            Duration::ZERO
        } else {
            limit.or(self.drain_limit).unwrap_or(self.longest_round + DELIVERY_TIME)
        };
        let time_left = self.server.drain(now, limit);
        if self.is_serving() {
            self.phase = Phase::Draining;
        }
        let rooms = self.server.status().rooms;
        tracing::info!(rooms, limit_s = time_left.as_secs(), "draining");
        time_left
    }

    /// Ends a drain so that play goes on. Returns false if there was no drain to cancel.
    pub fn cancel_drain(&mut self) -> bool {
        if !matches!(self.phase, Phase::Draining | Phase::Drained { .. }) {
            return false;
        }
        self.phase = Phase::Serving;
        self.server.cancel_drain()
    }

    /// Gives the server the store's bans and mutes, if they have changed.
    pub fn apply_bans(&mut self, now: Duration) {
        if let Some(sanctions) = self.store.take_bans() {
            self.server.set_sanctions(now, sanctions);
        }
    }

    /// Does what [`ServerApp::update`] does, but leaves the server's own update to `update_server`,
    /// so that the caller can time it.
    pub fn update_with(&mut self, now: Duration, update_server: impl FnOnce(&mut Server)) {
        while let Some(reply) = self.store.poll() {
            self.server.handle_store(now, reply);
        }
        update_server(&mut self.server);
        self.submit_store_requests();
    }

    /// Acts on the signals, moves to the next phase if it is due, and says what to do next.
    pub fn end_turn(&mut self, now: Duration, report: TurnReport) -> NextStep {
        if !self.is_stopping() {
            self.server.set_load(report.busy_share);
            self.apply_bans(now);
            if report.drain_signal {
                self.drain(now, None);
            }
        }
        // Each arm either returns, or moves to a later phase, which is then looked at in turn.
        loop {
            match self.phase {
                Phase::Serving | Phase::Draining | Phase::Drained { .. } if report.stop_signal => {
                    return self.begin_last_turn();
                }
                Phase::Draining if self.server.is_drained() => {
                    self.phase = Phase::Drained { since: now };
                }
                Phase::Drained { since } if self.has_delivered_results(now - since) => {
                    return self.begin_last_turn();
                }
                Phase::LastTurn => {
                    self.server.shut_down(now, STOPPING);
                    self.phase = Phase::Closing { deadline: now + CLOSE_LIMIT };
                    return NextStep::CloseConnections { reason: STOPPING };
                }
                Phase::Closing { deadline } if report.connections == 0 || now >= deadline => {
                    self.phase = Phase::Saving { deadline: now + SAVE_LIMIT };
                }
                Phase::Saving { .. } if self.store.is_lost() => {
                    return NextStep::Exit(Err(StopError::DatabaseLost));
                }
                Phase::Saving { .. } if !self.server.is_saving() => return NextStep::Exit(Ok(())),
                Phase::Saving { deadline } if now >= deadline => {
                    return NextStep::Exit(Err(StopError::Unsaved));
                }
                _ => return NextStep::Turn { max_wait: SIGNAL_PERIOD },
            }
        }
    }

    fn begin_last_turn(&mut self) -> NextStep {
        self.phase = Phase::LastTurn;
        NextStep::Turn { max_wait: Duration::ZERO }
    }

    /// Whether a server that has been drained for `waited` may close its connections.
    fn has_delivered_results(&self, waited: Duration) -> bool {
        let has_told_players = waited >= DELIVERY_TIME || !self.server.has_connections();
        let has_saved = self.store.is_lost() || !self.server.is_saving();
        waited >= SAVE_LIMIT || (has_told_players && has_saved)
    }

    fn submit_store_requests(&mut self) {
        while let Some(request) = self.server.poll_store() {
            self.store.submit(request);
        }
    }
}

impl<S: StoreQueue> ServerApp for Lifecycle<S> {
    fn handle(&mut self, now: Duration, peer: PeerId, event: ServerEvent<'_>) {
        self.server.handle(now, peer, event);
    }

    fn update(&mut self, now: Duration) {
        self.update_with(now, |server| server.update(now));
    }

    fn poll(&mut self) -> Option<(PeerId, ServerAction)> {
        let action = self.server.poll();
        if action.is_none() {
            // The transport polls after it reports a closed connection, which may have ended a run.
            self.submit_store_requests();
        }
        action
    }

    fn next_wake(&self) -> Option<Duration> {
        self.server.next_wake()
    }

    fn hears(&self, from: IpAddr) -> bool {
        self.server.hears(from)
    }
}

fn round_length(config: &Config) -> Duration {
    Duration::from_secs(config.tuning.round.length_ticks.div_ceil(TICK_HZ).into())
}
