//! What a tamer wears.

use serde::{Deserialize, Serialize};

use super::{Content, CosmeticLook, CosmeticSlot, Key};

/// The cosmetic in each slot, or `None` for the plain look.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outfit {
    pub colour: Option<Key>,
    pub hat: Option<Key>,
    pub lantern: Option<Key>,
}

impl Outfit {
    pub fn worn(&self, slot: CosmeticSlot) -> Option<&Key> {
        match slot {
            CosmeticSlot::Colour => self.colour.as_ref(),
            CosmeticSlot::Hat => self.hat.as_ref(),
            CosmeticSlot::Lantern => self.lantern.as_ref(),
        }
    }

    pub fn wear(&mut self, slot: CosmeticSlot, cosmetic: Option<Key>) {
        match slot {
            CosmeticSlot::Colour => self.colour = cosmetic,
            CosmeticSlot::Hat => self.hat = cosmetic,
            CosmeticSlot::Lantern => self.lantern = cosmetic,
        }
    }

    /// The look of what is worn in a slot. A cosmetic that this content lacks is not shown.
    pub fn look(&self, slot: CosmeticSlot, content: &Content) -> Option<CosmeticLook> {
        Some(content.cosmetic_of(self.worn(slot)?)?.look)
    }
}
