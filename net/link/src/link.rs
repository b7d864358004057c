//! An emulated link, which is one path in each direction.

use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::link_spec::LinkSpec;
use crate::path::Path;
use crate::trace::Trace;

/// Both directions between one client and its server.
#[derive(Debug)]
pub struct Link {
    /// The path from the client to the server.
    pub up: Path,
    /// The path from the server to the client.
    pub down: Path,
    seed: Option<u64>,
}

impl Link {
    /// Makes a link with no packets in flight. `default_seed` is used if the spec has no seed.
    ///
    /// Give each client of a test its own `index`. Links with the same seed and different indices
    /// lose different packets, and start at different places in a trace or a packet log.
    pub fn new(spec: LinkSpec, default_seed: u64, index: u64) -> Self {
        // The seed is scrambled first, or seed 1 with index 1 would equal seed 2 with index 0.
        let scrambled_seed = Pcg64Mcg::seed_from_u64(spec.seed.unwrap_or(default_seed)).next_u64();
        let mut rng = Pcg64Mcg::seed_from_u64(scrambled_seed.wrapping_add(index));
        let up_seed = rng.next_u64();
        let down_seed = rng.next_u64();

        // The traces of both directions were recorded together, so they start at the same moment.
        let traces = [&spec.up.trace, &spec.down.trace].into_iter().flatten();
        let longest_trace_ms = traces.map(Trace::length_ms).max().unwrap_or(1);
        let trace_start_ms = rng.next_u64() % longest_trace_ms;
        // Multiples of the golden ratio spread any number of links evenly over a packet log, and
        // put link 0 at its start.
        let log_start_fraction = (index as f64 * std::f64::consts::GOLDEN_RATIO).fract();
        Self {
            up: Path::new(spec.up, up_seed, trace_start_ms, log_start_fraction),
            down: Path::new(spec.down, down_seed, trace_start_ms, log_start_fraction),
            seed: spec.seed,
        }
    }

    /// Returns the link's current settings.
    pub fn spec(&self) -> LinkSpec {
        LinkSpec { up: self.up.spec().clone(), down: self.down.spec().clone(), seed: self.seed }
    }

    /// Changes the settings for the packets that are sent from now on. The spec's seed is ignored.
    pub fn set_spec(&mut self, spec: LinkSpec) {
        self.up.set_spec(spec.up);
        self.down.set_spec(spec.down);
    }

    /// Returns when the next packet arrives in either direction, or `None` if none is in flight.
    pub fn next_arrival(&self) -> Option<Duration> {
        [self.up.next_arrival(), self.down.next_arrival()].into_iter().flatten().min()
    }
}
