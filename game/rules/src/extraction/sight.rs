//! All that one player may know of a round.

use serde::{Deserialize, Serialize};

use super::{Compass, Depth, Runner, Zone};
use crate::flight::Inbound;
use crate::geometry::Vec2;
use crate::input::Seat;
use crate::taming::{CaveId, SpeciesId};

/// The facts that hold for a whole round, sent once as it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Briefing {
    pub seat: Seat,
    pub terrain_seed: u64,
    /// The cave's character, from which the client generates the same ground as the server.
    pub cave: Option<CaveId>,
    pub zone: Zone,
    pub depth: Depth,
}

/// What a player sees at one tick.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sight {
    pub elapsed_ticks: u32,
    pub runner: Runner,
    /// How full the danger meter is. At 1,000 the run is lost.
    pub danger_permille: u16,
    pub zone_radius_px: i32,
    /// How many players are still in the round, this player included.
    pub players_left: u8,
    /// Every open portal, oldest first. Each is at the centre of a tile.
    pub portals: Vec<Vec2>,
    /// Everything within the view's radius except the player, plus the player's party at any
    /// distance. Sorted by id.
    pub things: Vec<Thing>,
}

impl Sight {
    pub fn is_inside_zone(&self, zone: &Zone) -> bool {
        zone.contains(self.zone_radius_px, self.runner.body.position)
    }

    /// Points to the nearest portal, or returns `None` until one opens.
    pub fn compass(&self, zone: &Zone) -> Option<Compass> {
        Compass::read(self.runner.body.position, &self.portals, zone, self.zone_radius_px)
    }
}

pub type Thing = crate::thing::ThingOf<ThingKind>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ThingKind {
    /// Another player, who is `busy` while in a fight or a duel.
    Player {
        seat: Seat,
        busy: bool,
        /// The mean level of the player's team.
        level: u8,
        /// The health of the player's whole team. Only members of their party are told this.
        friend_health_pct: Option<u8>,
        /// The player's link has stalled, so their position is extrapolated, or is being corrected
        /// after that.
        is_stalled: bool,
        /// The catches in the player's satchel, counted up to [`ThingKind::MAX_SATCHEL_COUNT`].
        satchel_count: u8,
        /// Whether rivals still leave the player alone.
        is_newcomer: bool,
    },
    Monster {
        species: SpeciesId,
        level: u8,
        mood: Mood,
        has_rare_colouring: bool,
        /// The low bits of the tick at which its chase or lunge began, or 0 if it is not moving.
        set_off_tick: u8,
    },
    Chest,
    /// A chain in flight. `kind` is an index into the content's chains.
    Chain {
        thrower: Seat,
        kind: u8,
        /// Set only if the chain could start a duel with the viewer.
        inbound: Option<Inbound>,
    },
}

impl ThingKind {
    /// A snapshot has three bits for a satchel. Only the spoils of duels can make one larger.
    pub const MAX_SATCHEL_COUNT: u8 = 7;
}

/// What a monster is seen to be doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mood {
    Resting,
    /// Hidden, and seen only through the sensing upgrade.
    Lurking,
    Chasing,
    Lunging,
    Fighting,
}

impl Mood {
    pub fn is_moving(self) -> bool {
        matches!(self, Self::Chasing | Self::Lunging)
    }
}
