//! The small closed sets of the mode: teams, kits and robot groups.

use serde::{Deserialize, Serialize};

use crate::tuning::Tuning;

pub const ROBOTS_PER_GROUP: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Team {
    /// Has the west base.
    #[default]
    Ember,
    /// Has the east base.
    Frost,
}

impl Team {
    pub const BOTH: [Self; 2] = [Self::Ember, Self::Frost];

    pub fn other(self) -> Self {
        match self {
            Self::Ember => Self::Frost,
            Self::Frost => Self::Ember,
        }
    }

    pub fn index(self) -> usize {
        self as usize
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Ember => "Ember",
            Self::Frost => "Frost",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kit {
    #[default]
    Striker,
    Leaper,
    Phaser,
    Shade,
}

impl Kit {
    pub const ALL: [Self; 4] = [Self::Striker, Self::Leaper, Self::Phaser, Self::Shade];

    pub fn name(self) -> &'static str {
        match self {
            Self::Striker => "Striker",
            Self::Leaper => "Leaper",
            Self::Phaser => "Phaser",
            Self::Shade => "Shade",
        }
    }

    /// The ability, in a line for the player.
    pub fn description(self) -> &'static str {
        match self {
            Self::Striker => "Fires a heavy bolt that bursts.",
            Self::Leaper => "Leaps chasms and enemies, but cannot carry a core.",
            Self::Phaser => "Cannot be hurt, or fire, for a few seconds.",
            Self::Shade => "Vanishes. Press again to pass for an enemy.",
        }
    }

    /// Whether a raider with this kit can ever take the enemy's Reactor Core.
    pub fn can_steal(self) -> bool {
        self != Self::Leaper
    }

    /// From one use of the ability to the next.
    pub fn recharge_ticks(self, tuning: &Tuning) -> u16 {
        match self {
            Self::Striker => tuning.raider.heavy_recharge_ticks,
            Self::Leaper => tuning.raider.leap_recharge_ticks,
            Self::Phaser => tuning.raider.phase_recharge_ticks,
            Self::Shade => tuning.raider.cloak_recharge_ticks,
        }
    }
}

/// In the order in which they must be destroyed.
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

    /// Whether the group before this one still has a robot, given how many live in each.
    pub fn is_shielded(self, living: [u8; 3]) -> bool {
        self.index().checked_sub(1).is_some_and(|before| living[before] > 0)
    }
}
