//! The earlier view that a delta is coded against.

use super::velocity_code::VelocityCode;
use crate::view::{Entity, View};

/// A view that both ends have. Both assume that everything in it has moved on in a straight line,
/// and a delta tells only where that assumption is wrong.
#[derive(Clone, Copy)]
pub(super) struct Baseline<'a> {
    pub view: &'a View,
    /// The code that was made for `view`.
    pub velocity_code: VelocityCode,
    /// How many ticks older `view` is than the view being coded. It is at least 1.
    pub age_ticks: i32,
}

impl Baseline<'_> {
    /// Returns the baseline of a full snapshot.
    pub fn empty() -> Self {
        let velocity_code = VelocityCode::default();
        Self { view: const { &View::EMPTY }, velocity_code, age_ticks: 1 }
    }

    /// Returns what the client will assume of an entity if the delta does not mention it.
    pub fn expected(&self, id: u32) -> Option<Entity> {
        self.view.entity(id).map(|entity| entity.after(self.age_ticks))
    }
}
