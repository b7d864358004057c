//! Robot Destruction: two teams raid each other's base for points, in real time.

mod arena;
mod deed;
mod disguise;
mod game;
mod group;
mod health;
mod kit;
mod member;
mod raider;
mod robot;
mod score;
mod sight;
mod team;

pub use self::arena::{Arena, ArenaError, ArenaFault, Base};
pub use self::deed::{Deed, DeedCounts, Feat};
pub use self::game::{Event, Match, Overview, Staging};
pub use self::group::{Group, ROBOTS_PER_GROUP};
pub use self::kit::Kit;
pub use self::raider::{Raider, Seen, Shot, Stance};
pub use self::score::{Cause, CoreState, ScoreChange, Standing};
pub use self::sight::{RobotState, Sight, Speech, Thing, ThingKind};
pub use self::team::Team;

pub type Step = crate::timeline::StepOf<Seen>;
