//! The colours of the HUD and of what is drawn on the map.

use gloam_engine::Colour;
use gloam_rules::taming::ChainKind;

pub const INK: Colour = Colour::hex(0x0e0b1a);
pub const PARCHMENT: Colour = Colour::hex(0xf3e9d2);
pub const MUTED: Colour = Colour::hex(0xb0a8c4);
pub const AMBER: Colour = Colour::hex(0xffb84d);
pub const PORTAL: Colour = Colour::hex(0x5ef2d6);
pub const STORM: Colour = Colour::hex(0xa05cff);
pub const DANGER: Colour = Colour::hex(0xff4d5e);
pub const GOOD: Colour = Colour::hex(0x7be07b);
pub const LEATHER: Colour = Colour::hex(0x8a5c3c);
pub const STEEL: Colour = Colour::hex(0xb8c0d0);

/// A number with which a name chooses colours and shapes. It is the same on every machine.
pub fn hash_of(name: &str) -> u32 {
    name.bytes().fold(0, |hash: u32, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x9e37_79b1).rotate_left(13)
    })
}

/// The colour with this hue, and with a saturation and a lightness from 0 to 1.
pub fn hsl(hue_deg: f32, saturation: f32, lightness: f32) -> Colour {
    let chroma = saturation * lightness.min(1.0 - lightness);
    let [red, green, blue] = [0.0, 8.0, 4.0].map(|phase: f32| {
        let sector = (phase + hue_deg / 30.0).rem_euclid(12.0);
        lightness - chroma * (sector - 3.0).min(9.0 - sector).clamp(-1.0, 1.0)
    });
    Colour([red, green, blue, 1.0])
}

/// The colour of a chain. Tiers 1 to 5 look like twine, copper, iron, silver and starmetal.
pub fn chain_rgb(kind: &ChainKind) -> u32 {
    match (kind.special, kind.tier) {
        (Some(_), _) => 0xff8ad8,
        (_, ..=1) => 0xe0cc98,
        (_, 2) => 0xf09058,
        (_, 3) => 0x94a4bc,
        (_, 4) => 0xf0f6ff,
        _ => 0xa8a0ff,
    }
}
