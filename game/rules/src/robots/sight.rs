//! All that one player may know of a match.

use super::{Group, Kit, Raider, Seen, Stance, Standing, Team};
use crate::flight::{Exposure, Inbound};
use crate::geometry::Angle;
use crate::input::Seat;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sight {
    pub elapsed_ticks: u32,
    pub raider: Raider,
    pub health_points: u16,
    /// The tick at which this player respawns. It is set only while they are dead.
    pub respawn_tick: Option<u32>,
    /// A wrapping count of this player's bolts that did damage.
    pub hits_landed: u8,
    /// The number of this player's latest bolt that struck a visible player, since their last
    /// spawn.
    pub last_shot_to_strike: Option<u8>,
    /// Indexed by team.
    pub standings: [Standing; 2],
    pub winner: Option<Team>,
    /// Everything within the view's radius, sorted by id. The player and their own bolts are left
    /// out, since the client predicts them.
    pub things: Vec<Thing>,
}

impl Sight {
    pub fn ours(&self) -> &Standing {
        &self.standings[self.raider.team.index()]
    }

    pub fn theirs(&self) -> &Standing {
        &self.standings[self.raider.team.other().index()]
    }
}

impl Seen {
    /// Reads it from the raider and the things in a player's sight.
    pub fn new(raider: &Raider, things: impl IntoIterator<Item = Thing>) -> Self {
        let blocks = |thing: &Thing| {
            matches!(thing.kind, ThingKind::Raider { team, stance, .. }
                if team != raider.team && stance.is_solid())
        };
        Self::among(raider, things.into_iter().filter(blocks).map(|enemy| enemy.position))
    }
}

pub type Thing = crate::thing::ThingOf<ThingKind>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThingKind {
    /// A living player. Only a teammate's stance is ever cloaked or disguised.
    Raider {
        /// The seat whose name is shown. A disguised Shade shows another player's, so two raiders
        /// may have the same seat.
        seat: Seat,
        team: Team,
        kit: Kit,
        stance: Stance,
        carrying: bool,
        health_pct: u8,
        /// The aim, rounded to a multiple of 16.
        facing: Angle,
        /// The player's link has stalled, so their position is extrapolated, or is being corrected
        /// after that.
        is_stalled: bool,
    },
    Robot {
        team: Team,
        group: Group,
        state: RobotState,
        shielded: bool,
        health_pct: u8,
        speech: Option<Speech>,
    },
    Bolt {
        team: Team,
        heavy: bool,
        /// Set only for the enemy's bolts.
        inbound: Option<Inbound>,
    },
    /// `team` is the one that may collect it.
    PowerCore {
        team: Team,
        flashing: bool,
    },
    Scrap,
    /// The core of `team`, over its capture point or on the ground. A carried core is not listed,
    /// and its carrier has `carrying` set instead.
    ReactorCore {
        team: Team,
    },
}

impl ThingKind {
    /// Whether a bolt of this team stops at this thing, as far as a client can tell.
    pub fn stops_bolts_of(&self, shooter: Team) -> bool {
        match *self {
            Self::Raider { team, stance, .. } => {
                team != shooter && stance.exposure() == Exposure::Open
            }
            Self::Robot { team, state, .. } => team != shooter && state != RobotState::Dying,
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RobotState {
    Patrolling,
    Fleeing,
    /// Destroyed, and about to vanish.
    Dying,
}

impl RobotState {
    pub const ALL: [Self; 3] = [Self::Patrolling, Self::Fleeing, Self::Dying];
}

/// Why a robot is speaking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speech {
    Idle,
    /// A player has crossed its path.
    Greeting,
    Attacked,
    Death,
}

impl Speech {
    pub const ALL: [Self; 4] = [Self::Idle, Self::Greeting, Self::Attacked, Self::Death];
}
