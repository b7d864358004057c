//! Corners: the up to three positions that the sides of a fight take.

use super::Who;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Corner {
    /// The player who began a wild fight, or the thrower in a duel.
    First,
    /// The wild monsters, or the rival.
    Second,
    /// A friend who has joined the player in the first corner.
    Third,
}

impl Corner {
    /// The two corners that every fight has.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];
    pub const ALL: [Self; 3] = [Self::First, Self::Second, Self::Third];

    pub fn index(self) -> usize {
        self as usize
    }

    pub(super) fn opposes(self, other: Self) -> bool {
        (self == Self::Second) != (other == Self::Second)
    }

    /// Whether this corner is the viewer, the viewer's foe or the viewer's ally.
    pub fn seen_from(self, viewer: Self) -> Who {
        match self {
            _ if self == viewer => Who::You,
            _ if self.opposes(viewer) => Who::Foe,
            _ => Who::Ally,
        }
    }
}

/// Converts from the first corner's point of view.
impl From<Who> for Corner {
    fn from(who: Who) -> Self {
        match who {
            Who::You => Self::First,
            Who::Foe => Self::Second,
            Who::Ally => Self::Third,
        }
    }
}
