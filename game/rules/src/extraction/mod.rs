//! A round of Extraction: the cave, what lives in it, the closing zone and the ways out.

mod layout;
mod portal;
mod round;
mod runner;
mod sight;
mod stage;
#[cfg(test)]
mod tests;
mod zone;

pub use self::portal::Compass;
pub use self::round::{Event, Outcome, Round};
pub use self::runner::{Runner, Throw};
pub use self::sight::{Briefing, Mood, Sight, Thing, ThingId, ThingKind};
pub use self::stage::Stage;
pub use self::zone::{Phase, Zone};
