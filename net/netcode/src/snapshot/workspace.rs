//! The memory in which snapshots are encoded.

use super::budget::UpdateQueue;
use super::delta::EntityChanges;
use super::polar_cache::PolarCache;
use super::velocity_code::SpeedCounter;
use crate::bits::Writer;
use crate::motion::Polar;

/// The buffers and the cache that [`Authority::snapshot`](crate::Authority::snapshot) works in.
///
/// Keep one workspace and use it for many players, such as all those in a room. Encoding then
/// allocates nothing, and a velocity that several players see is converted to polar form only once.
/// A snapshot's bytes never depend on what the workspace was used for before.
pub struct SnapshotWorkspace {
    pub(super) bits: Writer,
    pub(super) polar_cache: PolarCache,
    pub(super) speed_counter: SpeedCounter,
    pub(super) changes: EntityChanges,
    pub(super) update_queue: UpdateQueue,
}

impl SnapshotWorkspace {
    /// `polar` must be the [`Game::POLAR`](crate::Game::POLAR) that the clients decode with.
    pub fn new(polar: Polar) -> Self {
        Self {
            bits: Writer::default(),
            polar_cache: PolarCache::new(polar),
            speed_counter: SpeedCounter::default(),
            changes: EntityChanges::default(),
            update_queue: UpdateQueue::default(),
        }
    }
}
