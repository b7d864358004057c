//! The colours of the HUD and of what is drawn on the map.

use gloam_engine::Colour;

pub const INK: Colour = Colour::hex(0x0e0b1a);
pub const PARCHMENT: Colour = Colour::hex(0xf3e9d2);
pub const MUTED: Colour = Colour::hex(0xb0a8c4);
pub const AMBER: Colour = Colour::hex(0xffb84d);
pub const PORTAL: Colour = Colour::hex(0x5ef2d6);
pub const STORM: Colour = Colour::hex(0xa05cff);
pub const DANGER: Colour = Colour::hex(0xff4d5e);
pub const GOOD: Colour = Colour::hex(0x7be07b);
