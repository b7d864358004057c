//! Inputs, clocks, prediction, snapshots and interpolation. No socket, clock or game.
//!
//! A server keeps an [`Authority`] for each player, and that player's client keeps a [`Replica`].
//! They trade datagrams, and see the game through the [`Game`] trait.

mod authority;
mod bits;
mod bounded;
mod clock;
mod delay_estimator;
mod easing;
mod follower;
mod game;
mod input;
mod interpolation;
mod motion;
mod pacer;
mod pending_steps;
mod predictor;
mod rate_control;
mod replica;
mod snapshot;
mod snapshot_stats;
mod stamps;
#[cfg(test)]
mod tests;
mod tick;
pub mod transport;
mod view;

pub use authority::Authority;
pub use bits::Malformed;
pub use bounded::push_bounded;
pub use easing::Easing;
pub use follower::Follower;
pub use game::{Command, Game, PackedInput, PlayerInput};
pub use input::MAX_LATE_TICKS;
pub use interpolation::{MAX_DEAD_RECKONING_TICKS, Moment, Placed};
pub use motion::{Motion, Polar};
pub use pending_steps::Mismatch;
pub use predictor::Own;
pub use replica::{FrameStatus, Replica, Switches};
pub use snapshot::{BitCounts, COUNTED_KINDS, FieldBits, SnapshotWorkspace};
pub use snapshot_stats::{JUMP_PX, SnapshotStats};
pub use stamps::{Stamp, Stamps};
pub use tick::Tick;
pub use view::{Entity, FIELDS, MAX_ENTITIES, VALUES, View};
