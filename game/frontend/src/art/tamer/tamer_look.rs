//! What an outfit looks like. It depends only on the roster, so it is the same on every screen.

use gloam_engine::Colour;
use gloam_protocol::RosterEntry;
use gloam_rules::taming::{
    Content, CosmeticLook, CosmeticSlot, HatShape, LanternShape, Outfit, Unlock,
};

use super::lanterns::Lantern;
use crate::art::palette::{hash_of, hsl};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TamerLook {
    pub cloak_hue_deg: u16,
    pub hat: HatShape,
    pub lantern: Lantern,
}

impl TamerLook {
    /// The look of a player who has chosen nothing.
    pub const PLAIN: Self = Self {
        cloak_hue_deg: 15,
        hat: HatShape::Hood,
        lantern: Lantern { shape: LanternShape::Cage, hue_deg: 40 },
    };

    pub fn of(outfit: &Outfit, content: &Content) -> Self {
        let worn = CosmeticSlot::ALL.into_iter().filter_map(|slot| outfit.look(slot, content));
        worn.fold(Self::PLAIN, Self::with)
    }

    /// The look of a player in a cave. A bot's name chooses its outfit, from everything but the
    /// reward for the ending.
    pub fn in_cave(player: &RosterEntry, content: &Content) -> Self {
        if !player.is_bot {
            return Self::of(&player.outfit, content);
        }
        let mut number = hash_of(&player.name) as usize;
        let mut look = Self::PLAIN;
        for slot in CosmeticSlot::ALL {
            let in_slot = content.cosmetics.iter().filter(|one| one.look.slot() == slot);
            let choices = in_slot.filter(|one| one.unlock != Unlock::Ending);
            let count = choices.clone().count().max(1);
            look = choices.skip(number % count).take(1).map(|one| one.look).fold(look, Self::with);
            number /= count;
        }
        look
    }

    /// This look, with one cosmetic put on.
    pub fn with(self, cosmetic: CosmeticLook) -> Self {
        match cosmetic {
            CosmeticLook::Colour { hue_deg } => Self { cloak_hue_deg: hue_deg, ..self },
            CosmeticLook::Hat(hat) => Self { hat, ..self },
            CosmeticLook::Lantern { shape, hue_deg } => {
                Self { lantern: Lantern { shape, hue_deg }, ..self }
            }
        }
    }

    pub fn cloak(self) -> Colour {
        // Greens and cyans glare at a saturation that suits reds.
        let greenness = (f32::from(self.cloak_hue_deg) - 140.0).to_radians().cos().max(0.0);
        hsl(self.cloak_hue_deg.into(), 0.72 - 0.3 * greenness, 0.57 - 0.06 * greenness)
    }
}
