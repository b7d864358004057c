//! The rules of the game, with no I/O and with all randomness drawn from seeds.
//!
//! All state is in integers, so the same inputs give the same bits on every platform. That is what
//! lets a client predict the server, and a test replay a round from its seed.

pub mod biome;
pub mod chance;
pub mod extraction;
pub mod flight;
pub mod geometry;
pub mod input;
pub mod map;
pub mod movement;
mod rewind;
pub mod robots;
#[cfg(test)]
mod stalls;
pub mod taming;
pub mod thing;
pub mod timeline;
pub mod toml_limits;
pub mod tuning;
pub mod units;
pub mod verdict;

pub use biome::Biome;
pub use chance::{SeededRng, seeded};
pub use flight::{Exposure, Flight, Inbound};
pub use geometry::{Angle, Tile, Vec2};
pub use input::{Input, MAX_SEATS, Seat};
pub use map::Map;
pub use movement::Body;
pub use thing::ThingId;
pub use tuning::{Tuning, TuningError};
pub use units::TICK_HZ;
