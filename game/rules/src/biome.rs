//! The kinds of ground, which decide how a tile looks, how fast it is to cross and what lives on
//! it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Biome {
    Forest,
    Plains,
    Desert,
    Tundra,
    Volcano,
    Swamp,
    Metal,
    Stone,
    Mushroom,
    Astral,
    Shallows,
    Crystal,
}

impl Biome {
    pub const ALL: [Self; 12] = [
        Self::Forest,
        Self::Plains,
        Self::Desert,
        Self::Tundra,
        Self::Volcano,
        Self::Swamp,
        Self::Metal,
        Self::Stone,
        Self::Mushroom,
        Self::Astral,
        Self::Shallows,
        Self::Crystal,
    ];
}
