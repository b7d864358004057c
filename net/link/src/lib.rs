//! A seeded model of a bad network link. It does no I/O: packets and the time go in, and packets
//! come out later, or twice, or never.

mod error;
mod netem;
mod packet_log;
mod path;
mod quantity;
mod spec;
#[cfg(test)]
mod tests;
mod text;
mod trace;

use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

pub use error::SpecError;
pub use packet_log::{PacketFate, PacketLog};
pub use path::{MAX_IN_FLIGHT_BYTES, Path, PathStats};
pub use quantity::parse_moment;
pub use spec::{LinkSpec, PRESETS, PathSpec, Periodic};
pub use text::SpecFiles;
pub use trace::{MAX_TRACE_BYTES, Trace, TraceError};

/// Both directions between one client and its server.
#[derive(Debug)]
pub struct Link {
    /// From the client to the server.
    pub up: Path,
    /// From the server to the client.
    pub down: Path,
    seed: Option<u64>,
}

impl Link {
    /// `default_seed` serves when the spec names no seed. Links that share a seed but differ in
    /// `index` lose different packets, and start at different places in a recording.
    pub fn new(spec: LinkSpec, default_seed: u64, index: u64) -> Self {
        let family = Pcg64Mcg::seed_from_u64(spec.seed.unwrap_or(default_seed)).next_u64();
        let mut seeds = Pcg64Mcg::seed_from_u64(family.wrapping_add(index));
        let [up_seed, down_seed, place] = [(); 3].map(|()| seeds.next_u64());
        // Both directions were recorded together, so they start at the same moment.
        let traces = [&spec.up.trace, &spec.down.trace].into_iter().flatten();
        let trace_start_ms = place % traces.map(Trace::length_ms).max().unwrap_or(1);
        // Steps of the golden ratio spread any number of links evenly, the first from the start.
        let replay_start_share = (index as f64 * std::f64::consts::GOLDEN_RATIO).fract();
        Self {
            up: Path::new(spec.up, up_seed, trace_start_ms, replay_start_share),
            down: Path::new(spec.down, down_seed, trace_start_ms, replay_start_share),
            seed: spec.seed,
        }
    }

    pub fn spec(&self) -> LinkSpec {
        LinkSpec { up: self.up.spec().clone(), down: self.down.spec().clone(), seed: self.seed }
    }

    /// Applies to packets sent from now on. The dice are not seeded again.
    pub fn set_spec(&mut self, spec: LinkSpec) {
        self.up.set_spec(spec.up);
        self.down.set_spec(spec.down);
    }

    /// When the next packet comes out, in either direction.
    pub fn next_arrival(&self) -> Option<Duration> {
        [self.up.next_arrival(), self.down.next_arrival()].into_iter().flatten().min()
    }
}
