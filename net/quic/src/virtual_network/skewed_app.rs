//! Gives a simulated client its own clock, which may be offset from virtual time and drift from it.

use std::time::Duration;

use gloam_netcode::transport::{ClientAction, ClientApp, ClientEvent};

/// A client's clock. It showed `local_start` at the virtual time `true_start`.
#[derive(Clone, Copy)]
pub(super) struct LocalClock {
    pub true_start: Duration,
    pub local_start: Duration,
    /// How many seconds pass on this clock in one second of virtual time.
    pub rate: f64,
}

impl LocalClock {
    /// A clock that always shows the virtual time.
    pub const ACCURATE: Self =
        Self { true_start: Duration::ZERO, local_start: Duration::ZERO, rate: 1.0 };

    pub fn local_time(&self, true_time: Duration) -> Duration {
        let elapsed_ns = (true_time - self.true_start).as_nanos() as f64 * self.rate;
        self.local_start + Duration::from_nanos(elapsed_ns as u64)
    }

    /// Rounds up, so that a game is never woken before the time that it asked for.
    fn true_time(&self, local_time: Duration) -> Duration {
        let elapsed_ns = local_time.saturating_sub(self.local_start).as_nanos() as f64 / self.rate;
        self.true_start + Duration::from_nanos(elapsed_ns.ceil() as u64)
    }
}

/// Wraps a game, and converts every time that passes in or out by a [`LocalClock`].
pub(super) struct SkewedApp<C> {
    pub game: C,
    pub clock: LocalClock,
}

impl<C: ClientApp> ClientApp for SkewedApp<C> {
    fn handle(&mut self, now: Duration, event: ClientEvent<'_>) {
        self.game.handle(self.clock.local_time(now), event);
    }

    fn update(&mut self, now: Duration) {
        self.game.update(self.clock.local_time(now));
    }

    fn poll(&mut self) -> Option<ClientAction> {
        self.game.poll()
    }

    fn next_wake(&self) -> Option<Duration> {
        self.game.next_wake().map(|wake| self.clock.true_time(wake))
    }
}
