//! A client whose clock runs fast or slow.

use std::time::Duration;

use gloam_netcode::transport::{ClientAction, ClientApp, ClientEvent};

/// A clock that has run at a steady rate since some moment.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub true_start: Duration,
    pub local_start: Duration,
    pub rate: f64,
}

impl Clock {
    pub const TRUE: Self =
        Self { true_start: Duration::ZERO, local_start: Duration::ZERO, rate: 1.0 };

    pub fn local(&self, now: Duration) -> Duration {
        let elapsed_ns = (now - self.true_start).as_nanos() as f64 * self.rate;
        self.local_start + Duration::from_nanos(elapsed_ns as u64)
    }

    fn true_time(&self, local: Duration) -> Duration {
        let elapsed_ns = local.saturating_sub(self.local_start).as_nanos() as f64 / self.rate;
        self.true_start + Duration::from_nanos(elapsed_ns.ceil() as u64)
    }
}

/// A game that tells the time by its own clock.
pub(crate) struct Skewed<C> {
    pub app: C,
    pub clock: Clock,
}

impl<C: ClientApp> ClientApp for Skewed<C> {
    fn handle(&mut self, now: Duration, event: ClientEvent<'_>) {
        self.app.handle(self.clock.local(now), event);
    }

    fn update(&mut self, now: Duration) {
        self.app.update(self.clock.local(now));
    }

    fn poll(&mut self) -> Option<ClientAction> {
        self.app.poll()
    }

    fn next_wake(&self) -> Option<Duration> {
        self.app.next_wake().map(|wake| self.clock.true_time(wake))
    }
}
