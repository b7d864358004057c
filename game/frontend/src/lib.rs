//! Screens, HUD, art and sound.
