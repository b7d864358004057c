//! Inputs, clocks, prediction, snapshots and the link model. No socket, clock or game.
//!
//! A server keeps an [`Authority`] for each player, and that player's client keeps a [`Replica`].
//! They trade datagrams, and see the game through the [`Game`] trait.

mod authority;
mod bits;
mod clock;
mod course;
mod delay;
mod easing;
mod game;
mod input;
mod interpolation;
pub mod link;
mod pacer;
mod prediction;
mod reading;
mod replica;
mod snapshot;
#[cfg(test)]
mod tests;
mod tick;
pub mod transport;
mod view;

pub use authority::Authority;
pub use bits::Malformed;
pub use course::Rounding;
pub use game::{Game, Input, PackedInput};
pub use interpolation::{Moment, Placed};
pub use prediction::Mismatch;
pub use reading::{FRAMES_PER_S, Reading};
pub use replica::{Own, Replica, Switches};
pub use snapshot::BitCounts;
pub use tick::Tick;
pub use view::{Entity, FIELDS, MAX_ENTITIES, Motion, VALUES, View};
