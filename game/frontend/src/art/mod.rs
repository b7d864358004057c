//! Pictures and sounds, all made by code.

pub mod atmosphere;
pub mod creature;
pub mod emblem;
pub mod palette;
pub mod place_rng;
pub mod sheet;
pub mod sketch;
pub mod sound;
pub mod tamer;
