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
    /// The tick of this player's return, while dead.
    pub respawn_tick: Option<u32>,
    /// Counts, wrapping, this player's bolts that did damage.
    pub hits_landed: u8,
    /// The number of this life's latest bolt to strike a player in plain sight.
    pub last_shot_to_strike: Option<u8>,
    /// By team.
    pub standings: [Standing; 2],
    pub winner: Option<Team>,
    /// What lies within the view's radius, in order of id. The player and their own bolts, which
    /// the client predicts, are left out.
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
    /// From a sight's own raider and its things.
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
        /// Whose name it bears. A disguised Shade bears another's, so two may have the same.
        seat: Seat,
        team: Team,
        kit: Kit,
        stance: Stance,
        carrying: bool,
        health_pct: u8,
        /// A multiple of 16.
        facing: Angle,
        /// Their link has stalled, so their body is a guess or is gliding back from one.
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
        /// Only for the enemy's bolts.
        inbound: Option<Inbound>,
    },
    /// `team` is the one that may collect it.
    PowerCore {
        team: Team,
        flashing: bool,
    },
    Scrap,
    /// The core of `team`, over its capture point or on the ground. A carried one is shown by its
    /// carrier.
    ReactorCore {
        team: Team,
    },
}

impl ThingKind {
    /// Whether a bolt of this team stops at it, as far as a client can tell.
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
