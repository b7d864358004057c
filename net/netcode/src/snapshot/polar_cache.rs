//! Finds the heading and speed that reproduce a velocity exactly, and remembers the answers.
//!
//! The search takes a square root and up to twelve conversions. An entity keeps its velocity for
//! many ticks and many players see it, so nearly every lookup finds the answer in the cache.

use crate::motion::Polar;

/// The highest speed that travels in polar form.
pub(super) const MAX_SPEED: u32 = 1 << 16;
/// The game rounds each component of a velocity toward zero, so the speed that produced a velocity
/// is the velocity's length or one of the next few whole numbers.
const CANDIDATE_SPEEDS: usize = 4;
/// How many of the candidates can be a velocity's own speed. The last candidate is used only when
/// it is one of the baseline's common speeds.
const OWN_SPEED_CANDIDATES: usize = 3;
/// The cache has 512 slots, which is about ten times the velocities in a busy room.
const SLOT_BITS: u32 = 9;

/// The ways to write one velocity as a heading and a speed.
#[derive(Clone, Copy, Default)]
pub(super) struct PolarForms {
    velocity: [i32; 2],
    /// The velocity's length, rounded down.
    length: u32,
    /// For each candidate speed from `length` up, the heading that gives exactly `velocity`.
    headings: [Option<u8>; CANDIDATE_SPEEDS],
}

pub(super) struct PolarForm {
    pub heading: u8,
    pub speed: u32,
}

impl PolarForms {
    /// Returns the heading that gives exactly this velocity at `speed`, if there is one.
    pub fn heading_at(&self, speed: u32) -> Option<u8> {
        *self.headings.get(speed.wrapping_sub(self.length) as usize)?
    }

    /// Returns the form with the lowest speed. A velocity of zero has none.
    pub fn slowest(&self) -> Option<PolarForm> {
        if self.length + OWN_SPEED_CANDIDATES as u32 > MAX_SPEED + 1 {
            return None;
        }
        (0..OWN_SPEED_CANDIDATES).find_map(|excess| {
            Some(PolarForm { heading: self.headings[excess]?, speed: self.length + excess as u32 })
        })
    }

    fn search(polar: Polar, velocity: [i32; 2]) -> Self {
        let [x, y] = velocity.map(|component| u64::from(component.unsigned_abs()));
        let length = (x * x + y * y).isqrt() as u32;
        let mut forms = Self { velocity, length, headings: [None; _] };
        if length == 0 {
            return forms;
        }
        // Rounding can turn a slow velocity by one step, so both neighbours are tried as well.
        let nearest = (polar.heading)(velocity);
        let candidates = [nearest, nearest.wrapping_add(1), nearest.wrapping_sub(1)];
        for (speed, found) in (length..=MAX_SPEED).zip(&mut forms.headings) {
            let is_exact = |&heading: &u8| (polar.vector)(heading, speed.cast_signed()) == velocity;
            *found = candidates.into_iter().find(is_exact);
        }
        forms
    }
}

/// A direct-mapped cache: each velocity has one slot, and replaces whatever that slot held.
pub(super) struct PolarCache {
    polar: Polar,
    /// Each slot starts with the forms of the zero velocity.
    slots: Box<[PolarForms; 1 << SLOT_BITS]>,
}

impl PolarCache {
    pub fn new(polar: Polar) -> Self {
        Self { polar, slots: Box::new([PolarForms::default(); _]) }
    }

    pub fn polar(&self) -> Polar {
        self.polar
    }

    #[inline]
    pub fn forms_of(&mut self, velocity: [i32; 2]) -> &PolarForms {
        // Fibonacci hashing: the high bits of the product depend on every bit of both components.
        let [x, y] = velocity.map(|component| u64::from(component.cast_unsigned()));
        let hash = (x << u32::BITS | y).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = &mut self.slots[(hash >> (u64::BITS - SLOT_BITS)) as usize];
        if slot.velocity != velocity {
            *slot = PolarForms::search(self.polar, velocity);
        }
        slot
    }
}
