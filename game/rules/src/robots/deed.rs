//! What players did in a match, for the feed and the scoreboard.

use serde::{Deserialize, Serialize};

use super::Team;
use crate::input::Seat;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deed {
    pub by: Seat,
    pub feat: Feat,
    /// The team of the player who did it. The match fills this in when it tells of the deed, if that
    /// player is still there.
    pub team: Option<Team>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Feat {
    Killed(Seat),
    /// Picked up the enemy's Reactor Core.
    Stole,
    /// Brought the enemy's Reactor Core home, with this many points in it.
    Captured(u16),
    /// Picked up a Power Core.
    Collected,
    /// Destroyed a robot.
    Wrecked,
}

impl Deed {
    pub fn names(self, seat: Seat) -> bool {
        self.by == seat || self.feat == Feat::Killed(seat)
    }

    /// Whether the deed appears in the feed. Other deeds only count on the scoreboard.
    pub fn is_news(self) -> bool {
        !matches!(self.feat, Feat::Collected | Feat::Wrecked)
    }
}

/// One player's line on the scoreboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeedCounts {
    pub cores: u16,
    pub captures: u16,
    pub robots: u16,
    pub kills: u16,
    pub deaths: u16,
}

impl DeedCounts {
    /// Counts a deed for the player in this seat, if the deed involves them.
    pub(super) fn count(&mut self, seat: Seat, deed: Deed) {
        let count = match deed.feat {
            Feat::Killed(victim) if victim == seat => &mut self.deaths,
            _ if deed.by != seat => return,
            Feat::Killed(_) => &mut self.kills,
            Feat::Captured(_) => &mut self.captures,
            Feat::Collected => &mut self.cores,
            Feat::Wrecked => &mut self.robots,
            Feat::Stole => return,
        };
        *count = count.saturating_add(1);
    }
}
