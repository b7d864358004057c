//! Codes a velocity, as a heading and a speed where that is exact.
//!
//! A game's entities move at only a few speeds, and both ends can see in the baseline which speeds
//! those are. So most velocities take little more than the eight bits of their heading.

use super::polar_cache::{MAX_SPEED, PolarCache, PolarForm};
use crate::bits::{Code, Malformed, Reader, Writer};
use crate::motion::Polar;
use crate::view::View;

const COMMON_SPEEDS: usize = 3;
const SPEED: Code = Code { order: 8 };
const COMPONENT: Code = Code { order: 8 };

// A velocity starts with a tag in unary. A tag below `COMMON_SPEEDS` is the rank of a common
// speed, and a heading follows it. The other tags are these.
/// One component is zero. The axis and the other component follow.
const TAG_ALONG_AN_AXIS: u32 = COMMON_SPEEDS as u32;
/// Both components are zero, and nothing follows.
const TAG_STILL: u32 = TAG_ALONG_AN_AXIS + 1;
/// A heading and a speed follow.
const TAG_OTHER_SPEED: u32 = TAG_STILL + 1;
/// The velocity has no exact polar form, so both components follow.
const TAG_COMPONENTS: u32 = TAG_OTHER_SPEED + 1;
const MAX_TAG: u32 = TAG_COMPONENTS;

/// The code for the velocities in a delta. It depends only on the delta's baseline, so each end
/// makes it once for a view and keeps it with that view. The default is the empty view's code.
#[derive(Clone, Copy, Default)]
pub(super) struct VelocityCode {
    /// The baseline's most common speeds, the most common first. Unused places hold zero.
    common_speeds: [u32; COMMON_SPEEDS],
}

/// How many entities move at one speed. The derived order ranks by count, and then by speed.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct SpeedCount {
    count: u32,
    speed: u32,
}

/// Makes the [`VelocityCode`] of a view, and keeps the memory for that between views.
#[derive(Default)]
pub(super) struct SpeedCounter {
    /// A view has only a handful of different speeds, so this list is searched linearly.
    counts: Vec<SpeedCount>,
}

impl SpeedCounter {
    /// Returns the code for the deltas that will have `view` as their baseline.
    pub fn code_for(&mut self, view: &View, cache: &mut PolarCache) -> VelocityCode {
        self.counts.clear();
        self.count(view.own.velocity, cache);
        for entity in &view.entities {
            self.count(entity.motion.velocity, cache);
        }

        let mut ranking = [SpeedCount::default(); COMMON_SPEEDS];
        for mut candidate in self.counts.iter().copied() {
            for ranked in &mut ranking {
                if candidate > *ranked {
                    std::mem::swap(&mut candidate, ranked);
                }
            }
        }
        VelocityCode { common_speeds: ranking.map(|ranked| ranked.speed) }
    }

    #[inline]
    fn count(&mut self, velocity: [i32; 2], cache: &mut PolarCache) {
        if velocity == [0; 2] {
            return;
        }
        let Some(PolarForm { speed, .. }) = cache.forms_of(velocity).slowest() else { return };
        match self.counts.iter_mut().find(|known| known.speed == speed) {
            Some(known) => known.count += 1,
            None => self.counts.push(SpeedCount { count: 1, speed }),
        }
    }
}

impl VelocityCode {
    pub fn write(&self, writer: &mut Writer, cache: &mut PolarCache, velocity: [i32; 2]) {
        if velocity == [0; 2] {
            writer.unary(TAG_STILL, MAX_TAG);
            return;
        }
        let forms = cache.forms_of(velocity);
        for (rank, speed) in (0..).zip(self.common_speeds) {
            if let Some(heading) = forms.heading_at(speed) {
                writer.unary(rank, MAX_TAG);
                writer.fixed(u8::BITS, heading.into());
                return;
            }
        }
        if let [component, 0] | [0, component] = velocity {
            let is_along_y = velocity[0] == 0;
            writer.unary(TAG_ALONG_AN_AXIS, MAX_TAG);
            writer.flag(is_along_y);
            writer.signed(COMPONENT, component);
        } else if let Some(PolarForm { heading, speed }) = forms.slowest() {
            writer.unary(TAG_OTHER_SPEED, MAX_TAG);
            writer.fixed(u8::BITS, heading.into());
            writer.unsigned(SPEED, speed);
        } else {
            writer.unary(TAG_COMPONENTS, MAX_TAG);
            writer.signed(COMPONENT, velocity[0]);
            writer.signed(COMPONENT, velocity[1]);
        }
    }

    pub fn read(&self, reader: &mut Reader, polar: Polar) -> Result<[i32; 2], Malformed> {
        Ok(match reader.unary(MAX_TAG)? {
            TAG_STILL => [0; 2],
            TAG_ALONG_AN_AXIS => {
                let is_along_y = reader.flag()?;
                let component = reader.signed(COMPONENT)?;
                if is_along_y { [0, component] } else { [component, 0] }
            }
            TAG_OTHER_SPEED => {
                let heading = reader.fixed(u8::BITS)? as u8;
                let speed = reader.at_most(SPEED, MAX_SPEED, "speed")?;
                (polar.vector)(heading, speed.cast_signed())
            }
            TAG_COMPONENTS => [reader.signed(COMPONENT)?, reader.signed(COMPONENT)?],
            rank => {
                let heading = reader.fixed(u8::BITS)? as u8;
                (polar.vector)(heading, self.common_speeds[rank as usize].cast_signed())
            }
        })
    }
}
