//! The look and the sound that a cave's character is given.

use gloam_engine::Colour;
use gloam_rules::taming::{CaveCharacter, Element};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atmosphere {
    Fog,
    Flood,
    Bloom(Element),
    Restless,
}

impl Atmosphere {
    /// Returns `None` for a plain cave. Of several effects, the one that shows most is chosen.
    pub fn of(character: &CaveCharacter) -> Option<Self> {
        if character.sight_pct < 100 {
            Some(Self::Fog)
        } else if character.flooded_pct > 0 {
            Some(Self::Flood)
        } else if let Some(bloom) = character.bloom {
            Some(Self::Bloom(bloom.element))
        } else {
            (character.guardian_roam_px > 0).then_some(Self::Restless)
        }
    }

    /// The colour of the character's name, and of what drifts through its air.
    pub fn rgb(self) -> u32 {
        match self {
            Self::Fog => 0xc4d0e0,
            Self::Flood => 0x7fd4f0,
            Self::Bloom(Element::Neutral) => 0xf0dcc0,
            Self::Bloom(Element::Fire) => 0xff864a,
            Self::Bloom(Element::Water) => 0x62b8ff,
            Self::Bloom(Element::Nature) => 0x8ce870,
            Self::Bloom(Element::Dark) => 0xb884ff,
            Self::Bloom(Element::Light) => 0xffe98f,
            Self::Restless => 0xff6a5a,
        }
    }

    pub fn colour(self) -> Colour {
        Colour::hex(self.rgb())
    }
}
