//! Codes a view as its difference from a baseline. An unchanged value costs no bits, and neither
//! does an entity that kept its velocity and its fields.
//!
//! A delta has four sections:
//!
//! 1. The viewer's own motion, unless it went on in a straight line.
//! 2. The values that changed. (A view's *values* are the numbers that belong to no entity, and an
//!    entity's own numbers are its *fields*.) Each is a 1 bit, the count of unchanged values skipped,
//!    and its difference. A 0 bit ends the list. An entity's fields are coded in the same way.
//! 3. The baseline's entities that changed or left the view. After their count, each has the count
//!    of unchanged entities before it, and then its change.
//! 4. The new entities. After their count, each has its id and position relative to the previous
//!    new entity, its velocity and its fields.
//!
//! A changed motion is coded as a *turn*: the new velocity, and how many ticks ago it began. An
//! entity that turned once since the baseline is exactly where its two velocities put it, so its
//! position is not sent. Any other motion also sends the remaining error, so nothing is ever lost.

mod codes;
mod reader;
mod writer;

pub(super) use reader::DeltaReader;
pub(super) use writer::{DeltaWriter, EntityChanges};
