//! How long a player has to choose in a fight of solo play.

use gloam_rules::taming::CombatTuning;
use gloam_rules::tuning::RoundTuning;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TurnTimer {
    #[default]
    Usual,
    Double,
    Quadruple,
    Off,
}

impl TurnTimer {
    pub const ALL: [Self; 4] = [Self::Usual, Self::Double, Self::Quadruple, Self::Off];

    pub fn ticks(self) -> u32 {
        let usual = CombatTuning::default().turn_ticks;
        match self {
            Self::Usual => usual,
            Self::Double => 2 * usual,
            Self::Quadruple => 4 * usual,
            // A turn that is as long as the round never runs out.
            Self::Off => RoundTuning::default().length_ticks,
        }
    }
}
