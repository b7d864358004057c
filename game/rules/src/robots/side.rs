//! The small closed sets of the mode: teams, kits and robot groups.

use serde::{Deserialize, Serialize};

use crate::tuning::Tuning;

pub const ROBOTS_PER_GROUP: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Team {
    /// The team with the west base.
    #[default]
    Ember,
    /// The team with the east base.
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

    /// One line that tells the player what the kit's ability does.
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

    /// The cooldown between two uses of the ability.
    pub fn recharge_ticks(self, tuning: &Tuning) -> u16 {
        match self {
            Self::Striker => tuning.raider.heavy_recharge_ticks,
            Self::Leaper => tuning.raider.leap_recharge_ticks,
            Self::Phaser => tuning.raider.phase_recharge_ticks,
            Self::Shade => tuning.raider.cloak_recharge_ticks,
        }
    }
}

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
