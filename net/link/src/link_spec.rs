//! The settings of a whole link.

use std::time::Duration;

use crate::path_spec::{PathSpec, duration_from_ms};

/// The settings of a link. They parse from and print as text such as `mobile,down.loss=20%`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LinkSpec {
    /// The settings for packets from the client to the server.
    pub up: PathSpec,
    /// The settings for packets from the server to the client.
    pub down: PathSpec,
    /// The seed of the link's random choices. With `None`, whoever makes the link chooses it.
    pub seed: Option<u64>,
}

impl LinkSpec {
    /// A link that delivers every packet at once.
    pub const PERFECT: Self = Self { up: PathSpec::PERFECT, down: PathSpec::PERFECT, seed: None };

    /// Returns a link that has the same settings in both directions.
    pub fn symmetric(path: PathSpec) -> Self {
        Self { up: path.clone(), down: path, seed: None }
    }

    /// Returns the round trip that the link adds, before jitter and queueing.
    pub fn rtt(&self) -> Duration {
        duration_from_ms((self.up.rtt_ms + self.down.rtt_ms) / 2.0)
    }
}
