//! The landmarks and other markers that one player's map shows on top of the ground.

use serde::{Deserialize, Serialize};

use super::{ThingId, Threat};
use crate::geometry::Vec2;
use crate::map::Map;
use crate::taming::Fighter;

/// The most landmarks that any valid tuning can create.
const MAX_LANDMARKS: usize = 57;
pub(super) const MAX_SIGHTINGS: usize = 96;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survey {
    /// A landmark keeps its index for the whole round.
    pub landmarks: Vec<Landmark>,
    /// What the last beacon revealed, as it was at that moment.
    pub sightings: Vec<Sighting>,
    /// The place that the player has marked. It is cleared when they arrive.
    pub mark: Option<Vec2>,
    /// The weakest guardian whose badge the player has yet to win, as an index into the content's
    /// guardians. A first run names none, since there is enough else to learn.
    pub next_guardian: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Landmark {
    pub kind: LandmarkKind,
    pub position: Vec2,
    /// Whether the landmark has nothing more to give this player. A guardian that has risen again
    /// may still stand before an empty hoard.
    pub is_spent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LandmarkKind {
    Spring,
    Beacon,
    /// Holds the hoard's guardian, or `None` while it is not there for this player.
    Hoard(Option<HoardGuardian>),
    Geode,
}

/// The monster that guards a hoard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HoardGuardian {
    pub id: ThingId,
    /// An index into the content's guardians.
    pub guardian: u8,
    pub level: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sighting {
    pub id: ThingId,
    pub position: Vec2,
    /// A monster's level, or `None` for a chest.
    pub level: Option<u8>,
}

impl LandmarkKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Spring => "Spring",
            Self::Beacon => "Beacon",
            Self::Hoard(_) => "Hoard",
            Self::Geode => "Geode",
        }
    }
}

impl Survey {
    /// Drops the entries that an honest server would never send, since any server or replay file
    /// can supply this value.
    pub fn checked(mut self, map: &Map) -> Self {
        let is_on_floor = |place: Vec2| map.is_walkable(place.tile());
        self.landmarks.retain(|landmark| is_on_floor(landmark.position));
        self.landmarks.truncate(MAX_LANDMARKS);
        self.sightings.retain(|sighting| is_on_floor(sighting.position));
        self.sightings.truncate(MAX_SIGHTINGS);
        self.mark.take_if(|mark| !is_on_floor(*mark));
        self
    }

    /// How dangerous a monster is to a team. Guardians are recognised by their id.
    pub fn threat(&self, id: ThingId, level: u8, team: &[Fighter]) -> Threat {
        self.hoard_guardian(id)
            .map_or(Threat::of(level, team), |_| Threat::of_guardian(level, team))
    }

    /// Whether the guardian of this player's next badge stands at a landmark.
    pub fn has_next_badge(&self, kind: LandmarkKind) -> bool {
        matches!(kind, LandmarkKind::Hoard(Some(standing)) if Some(standing.guardian) == self.next_guardian)
    }

    pub fn hoard_guardian(&self, id: ThingId) -> Option<HoardGuardian> {
        self.landmarks.iter().find_map(|landmark| match landmark.kind {
            LandmarkKind::Hoard(guardian) => guardian.filter(|guardian| guardian.id == id),
            _ => None,
        })
    }
}
