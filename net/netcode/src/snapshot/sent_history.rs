//! The snapshots that the server has sent to one client, and still needs.
//!
//! A sent snapshot has two uses. It can become the baseline of a later delta, and a command that
//! names it as the newest that the client had is run against it.

use std::collections::VecDeque;
use std::sync::Arc;

use super::budget::DeferredUpdate;
use super::header::MAX_BASELINE_AGE_TICKS;
use super::velocity_code::VelocityCode;
use crate::input::Receipt;
use crate::prefetch::prefetch;
use crate::tick::Tick;
use crate::view::{Entity, View};

/// A full history keeps this many of the newest snapshots as baselines, and as many of the oldest
/// for the commands that a stalled link has yet to deliver. It drops the snapshots in between.
const KEPT_AT_EACH_END: usize = MAX_BASELINE_AGE_TICKS as usize;
/// The most dropped snapshots whose memory is kept for new snapshots.
const MAX_SPARES: usize = 16;
/// A long round trip means a long history, of which a tick reads only a few views.
const PREFETCHED_VIEWS: usize = 4;

#[derive(Default)]
pub(super) struct SentSnapshot {
    pub tick: Tick,
    /// The view exactly as the client will decode it.
    pub view: Arc<View>,
    /// The code for the deltas that have this snapshot as their baseline.
    pub velocity_code: VelocityCode,
    pub receipt: Receipt,
    /// The updates that did not fit in the datagram, in order of id.
    pub deferred: Vec<DeferredUpdate>,
    /// How many unacknowledged snapshots the client needs in order to decode this snapshot.
    pub chain_length: i32,
}

#[derive(Default)]
pub(super) struct SentHistory {
    /// Oldest first.
    snapshots: VecDeque<SentSnapshot>,
    /// Dropped snapshots, oldest first. A command in the input buffer may still share their views.
    spares: VecDeque<SentSnapshot>,
}

impl SentHistory {
    /// Lists the snapshots, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &SentSnapshot> {
        self.snapshots.iter()
    }

    /// Prefetches the oldest views, which commands are run against and which include the
    /// acknowledged baseline, and the spare that the next snapshot will overwrite.
    pub fn prefetch_views(&self) {
        let in_use = self.snapshots.iter().take(PREFETCHED_VIEWS).chain(self.spares.front());
        for snapshot in in_use.clone() {
            prefetch::<View>(&snapshot.view);
        }
        for snapshot in in_use {
            prefetch::<[Entity]>(&snapshot.view.entities);
        }
    }

    pub fn newest(&self) -> Option<&SentSnapshot> {
        self.snapshots.back()
    }

    pub fn find(&self, tick: Tick) -> Option<&SentSnapshot> {
        self.snapshots.iter().find(|snapshot| snapshot.tick == tick)
    }

    /// Returns a snapshot to overwrite, whose view is not shared. It is a spare if one is free.
    pub fn take_spare(&mut self) -> SentSnapshot {
        self.spares.pop_front_if(|spare| Arc::strong_count(&spare.view) == 1).unwrap_or_default()
    }

    pub fn push(&mut self, snapshot: SentSnapshot) {
        if self.snapshots.len() == 2 * KEPT_AT_EACH_END
            && let Some(dropped) = self.snapshots.remove(KEPT_AT_EACH_END)
        {
            self.keep_as_spare(dropped);
        }
        self.snapshots.push_back(snapshot);
    }

    /// Drops the oldest snapshots for as long as `is_obsolete` accepts their ticks.
    pub fn drop_oldest_while(&mut self, is_obsolete: impl Fn(Tick) -> bool) {
        while let Some(dropped) = self.snapshots.pop_front_if(|oldest| is_obsolete(oldest.tick)) {
            self.keep_as_spare(dropped);
        }
    }

    fn keep_as_spare(&mut self, snapshot: SentSnapshot) {
        if self.spares.len() < MAX_SPARES {
            self.spares.push_back(snapshot);
        }
    }
}
