//! Robot Destruction: two teams raid each other's base for points, in real time.

mod arena;
mod deed;
mod disguise;
mod game;
mod health;
mod member;
mod raider;
mod robot;
mod score;
mod side;
mod sight;

pub use self::arena::{Arena, ArenaError, ArenaFault, Base};
pub use self::deed::{Deed, DeedCounts, Feat};
pub use self::game::{Event, Match, Overview, Staging};
pub use self::raider::{Raider, Seen, Shot, Stance};
pub use self::score::{Cause, CoreState, ScoreChange, Standing};
pub use self::side::{Group, Kit, ROBOTS_PER_GROUP, Team};
pub use self::sight::{RobotState, Sight, Speech, Thing, ThingKind};

pub type Step = crate::timeline::StepOf<Seen>;
