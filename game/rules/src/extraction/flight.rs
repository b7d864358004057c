//! The path of a thrown chain. A client runs this for its own throws, to show them at once.

use super::Throw;
use crate::geometry::Vec2;
use crate::map::Map;
use crate::taming::{ChainKind, Content};
use crate::units::px;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flight {
    origin: Vec2,
    velocity: Vec2,
    end: Vec2,
}

impl Flight {
    pub fn launch(throw: Throw, map: &Map, content: &Content) -> Self {
        let kind = throw.kind(content);
        let farthest = throw.origin + throw.aim.vector(px(kind.range_px.into()));
        Self {
            origin: throw.origin,
            velocity: throw.aim.vector(kind.speed_px_per_s.into()),
            end: map.flight_end(throw.origin, farthest),
        }
    }

    /// The age at which it meets a wall or the end of its range.
    pub fn duration_ticks(&self) -> u32 {
        (self.origin.distance(self.end) as u32).div_ceil(self.velocity.length().max(1) as u32)
    }

    /// A chain's age is 0 on the tick of its throw.
    pub fn position(&self, age_ticks: u32) -> Vec2 {
        if age_ticks < self.duration_ticks() {
            self.origin + self.velocity * age_ticks as i32
        } else {
            self.end
        }
    }

    pub fn velocity(&self) -> Vec2 {
        self.velocity
    }
}

impl Throw {
    /// An index that names no kind gives the basic chain.
    pub fn kind<'a>(&self, content: &'a Content) -> &'a ChainKind {
        content.chains.get(usize::from(self.chain_kind)).unwrap_or_else(|| content.basic_chain())
    }
}
