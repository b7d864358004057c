//! Screens, HUD, art and sound.

pub mod creature;
