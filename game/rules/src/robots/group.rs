//! The three groups of a team's robots.

use crate::tuning::Tuning;

pub const ROBOTS_PER_GROUP: usize = 3;

/// A group of three robots. The groups must be destroyed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    A,
    B,
    C,
}

impl Group {
    pub const ALL: [Self; 3] = [Self::A, Self::B, Self::C];

    pub fn index(self) -> usize {
        self as usize
    }

    pub fn letter(self) -> char {
        ['A', 'B', 'C'][self.index()]
    }

    pub fn health_points(self, tuning: &Tuning) -> u16 {
        let robot = &tuning.robot;
        [robot.a_health_points, robot.b_health_points, robot.c_health_points][self.index()]
    }

    pub fn power_cores(self, tuning: &Tuning) -> u8 {
        let robot = &tuning.robot;
        [robot.a_power_cores, robot.b_power_cores, robot.c_power_cores][self.index()]
    }

    /// Whether this group is shielded, which it is while the group before it has a living robot.
    /// `living` has the count for each group.
    pub fn is_shielded(self, living: [u8; 3]) -> bool {
        self.index().checked_sub(1).is_some_and(|before| living[before] > 0)
    }
}
