//! Each team's standing, which every player may know, and the score changes between two standings.

use super::{Group, Team};
use crate::geometry::Vec2;

/// Where a team's own Reactor Core is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CoreState {
    /// The core is not shown, because the team has no points.
    #[default]
    Absent,
    Home,
    Charging,
    Carried,
    Dropped,
}

impl CoreState {
    pub const ALL: [Self; 5] =
        [Self::Absent, Self::Home, Self::Charging, Self::Carried, Self::Dropped];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub score: u16,
    /// A wrapping count of the Power Cores that this team has collected.
    pub collected: u16,
    /// A wrapping count of the points that this team has captured with the enemy's core.
    pub captured: u16,
    /// How many robots are alive in each group.
    pub robots_living: [u8; 3],
    /// The tick at which all the team's robots respawn. It is set once one has died.
    pub robots_reset_tick: Option<u32>,
    pub core: CoreState,
    /// The centre of the tile that the core is in. Only players who can see the core learn its
    /// exact position.
    pub core_position: Vec2,
    pub core_points: u16,
    /// The time until the core returns home, rounded up. It is 0 unless the core is carried or
    /// dropped.
    pub core_return_seconds: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Collected,
    Stolen,
    Captured,
    Returned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScoreChange {
    /// The team whose score changed.
    pub team: Team,
    /// The change, which is negative when points are stolen.
    pub points: i32,
    pub cause: Cause,
}

impl ScoreChange {
    /// The changes between the standings of two sights. It works across any number of lost
    /// snapshots.
    pub fn between(earlier: &[Standing; 2], later: &[Standing; 2]) -> Vec<Self> {
        let mut changes = Vec::new();
        for (team, (earlier, later)) in Team::BOTH.into_iter().zip(earlier.iter().zip(later)) {
            let collected = i32::from(later.collected.wrapping_sub(earlier.collected));
            let captured = i32::from(later.captured.wrapping_sub(earlier.captured));
            let rest = i32::from(later.score) - i32::from(earlier.score) - collected - captured;
            let by_core = if rest < 0 { Cause::Stolen } else { Cause::Returned };
            let causes =
                [(collected, Cause::Collected), (captured, Cause::Captured), (rest, by_core)];
            changes.extend(causes.map(|(points, cause)| Self { team, points, cause }));
        }
        changes.retain(|change| change.points != 0);
        changes
    }

    pub fn is_good_for(&self, viewer: Team) -> bool {
        (self.team == viewer) == (self.points > 0)
    }
}

impl Standing {
    pub fn is_shielded(&self, group: Group) -> bool {
        group.is_shielded(self.robots_living)
    }

    /// The group that can be attacked now.
    pub fn front_group(&self) -> Option<Group> {
        Group::ALL.into_iter().find(|group| self.robots_living[group.index()] > 0)
    }
}

/// A team's points, as the match keeps them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Score {
    pub points: u16,
    pub collected: u16,
    pub captured: u16,
}

impl Score {
    /// Adds collected Power Cores to the score. Points enter a match only through this.
    pub fn collect(&mut self, power_cores: u16) {
        self.points += power_cores;
        self.collected = self.collected.wrapping_add(power_cores);
    }
}
