//! Screens, HUD, art and sound.

pub mod creature;
pub mod netgraph;
pub mod screens;
pub mod theme;
