//! Kits: the classes that a raider can play, each with one ability.

use serde::{Deserialize, Serialize};

use crate::tuning::Tuning;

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
