//! A round of Extraction: the cave, what lives in it, the closing zone and the ways out.

mod depth;
mod guardian_rank;
mod layout;
mod message;
mod pathfinder;
mod player;
mod portal;
mod pursuit;
mod round;
mod round_context;
mod runner;
mod seat_set;
mod sight;
mod survey;
mod threat;
mod trail_target;
mod wilds;
mod zone;

pub use self::depth::Depth;
pub use self::guardian_rank::GuardianRank;
pub use self::message::{Action, Event, Inventory, Notice, Refusal};
pub use self::pathfinder::Pathfinder;
pub use self::portal::Compass;
pub use self::pursuit::Pursuit;
pub use self::round::{Round, Staging};
use self::round_context::RoundContext;
pub use self::runner::{Runner, Seen, Throw};
pub use self::sight::{Briefing, Mood, Sight, Thing, ThingKind};
pub use self::survey::{HoardGuardian, Landmark, LandmarkKind, Sighting, Survey};
pub use self::threat::Threat;
pub use self::trail_target::{HURT_PCT, TrailContext, TrailTarget, TrailTargetKind, TrailTargets};
pub use self::wilds::Temper;
pub use self::zone::{Phase, Zone};
pub use crate::flight::Flight;
pub use crate::thing::ThingId;

pub type Step = crate::timeline::StepOf<Seen>;
