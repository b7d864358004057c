//! Colours with premultiplied alpha.

use bytemuck::{Pod, Zeroable};

/// Gamma-encoded red, green and blue, premultiplied by alpha. A colour with zero alpha is blended
/// additively.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Colour(pub [f32; 4]);

impl Colour {
    pub const CLEAR: Self = Self([0.0; 4]);
    pub const BLACK: Self = Self::hex(0x000000);
    pub const WHITE: Self = Self::hex(0xffffff);

    /// An opaque colour written as `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, 1.0])
    }

    pub const fn faded(self, opacity: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red * opacity, green * opacity, blue * opacity, alpha * opacity])
    }

    /// Scales the brightness, and keeps the opacity.
    pub const fn shaded(self, brightness: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red * brightness, green * brightness, blue * brightness, alpha])
    }

    /// The same colour, added to what lies below instead of covering it.
    pub const fn additive(self) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, 0.0])
    }

    pub fn mix(self, other: Self, share: f32) -> Self {
        Self(std::array::from_fn(|i| self.0[i] + (other.0[i] - self.0[i]) * share))
    }
}
