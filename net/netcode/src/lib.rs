//! Netcode for a game with an authoritative server: client prediction, delta-compressed snapshots,
//! interpolation, clock synchronisation and congestion control.
//!
//! The crate does no I/O, reads no clock and knows no game. The caller passes in datagrams and the
//! time, and takes datagrams out. `docs/netcode.md` explains the design.
//!
//! # How it is used
//!
//! 1. The game implements [`PlayerInput`] for its controls, and [`Game`] for the step function that
//!    the server runs and the client predicts.
//! 2. The server keeps an [`Authority`] for each player. On each tick it runs the player's
//!    [`Command`]s, describes what the player may know as a [`View`], and sends that as a snapshot.
//! 3. The client starts a [`Follower`] from its first snapshot, and wraps it in a [`Replica`]. It
//!    feeds the replica controls and snapshots, sends its datagrams, and draws what it returns.
//!
//! The [`transport`] module is the interface to whatever carries the datagrams.
//!
//! # Example
//!
//! A player holds a key that moves them one pixel in each tick, over a link that loses nothing.
//!
//! ```
//! use std::time::Duration;
//!
//! use gloam_netcode::transport::PathState;
//! use gloam_netcode::*;
//!
//! #[derive(Clone, Copy, Default, PartialEq)]
//! struct Keys {
//!     right: bool,
//! }
//!
//! impl PlayerInput for Keys {
//!     fn pack(self) -> PackedInput {
//!         [self.right.into(), 0, 0, 0, 0, 0]
//!     }
//!     fn unpack(packed: PackedInput) -> Self {
//!         Self { right: packed[0] != 0 }
//!     }
//!     fn followed_by(self, later: Self) -> Self {
//!         Self { right: self.right || later.right }
//!     }
//! }
//!
//! struct Corridor;
//!
//! impl Game for Corridor {
//!     const TICK_HZ: u32 = 20;
//!     const UNITS_PER_PX: i32 = 1;
//!     // Everything in this game moves along the x axis, so it has only one heading.
//!     const POLAR: Polar = Polar { vector: |_, speed| [speed, 0], heading: |_| 0 };
//!
//!     type Input = Keys;
//!     /// The player's x coordinate.
//!     type State = i32;
//!     type Effect = ();
//!
//!     fn step(&self, x: &mut i32, command: &Command<Keys>) -> Option<()> {
//!         *x += i32::from(command.input.right);
//!         None
//!     }
//!     fn state_in(&self, view: &View) -> i32 {
//!         view.own.position[0]
//!     }
//!     fn extrapolate(&self, entity: &Entity, stride: [i32; 2]) -> [i32; 2] {
//!         [entity.motion.position[0] + stride[0], 0]
//!     }
//!     fn position(x: &i32) -> [i32; 2] {
//!         [*x, 0]
//!     }
//!     fn interruptions(_: &i32) -> u8 {
//!         0
//!     }
//! }
//!
//! let start = Tick(0);
//! let path = PathState::default();
//! let mut authority = Authority::<Keys>::new(start, path, Corridor::TICK_HZ);
//! let mut workspace = SnapshotWorkspace::new(Corridor::POLAR);
//! let mut server_x = 0;
//! let mut client: Option<Replica<Corridor>> = None;
//!
//! for tick in 1..=40 {
//!     let now = Duration::from_millis(50) * tick;
//!
//!     // The server runs the player's commands, and sends a snapshot.
//!     for command in authority.advance().flatten() {
//!         Corridor.step(&mut server_x, &command);
//!     }
//!     let mut view = View::EMPTY;
//!     view.own.position = Corridor::position(&server_x);
//!     let snapshot = authority.snapshot(&view, &mut workspace);
//!
//!     // The client joins with its first snapshot, and checks its prediction against the rest.
//!     let Some(replica) = &mut client else {
//!         let follower = Follower::join(Corridor, start, now, snapshot)?;
//!         client = follower.map(|follower| Replica::new(follower, path, now));
//!         continue;
//!     };
//!     if let Some(stats) = replica.receive(now, snapshot)? {
//!         assert_eq!(stats.mismatch, None);
//!     }
//!     replica.set_controls(now, Keys { right: true });
//!     if let Some(datagram) = replica.poll_datagram() {
//!         authority.receive(&datagram, 0.0)?;
//!     }
//! }
//!
//! // The server has moved the player, and the client draws them further on than that.
//! let [drawn_x, _] = client.unwrap().own(Duration::from_secs(2)).position_px;
//! assert!(server_x > 30 && drawn_x > server_x as f32);
//! # Ok::<(), Malformed>(())
//! ```

#![warn(missing_docs)]

mod authority;
mod bits;
mod bounded_queue;
mod delay_estimator;
mod easing;
mod follower;
mod game;
mod input;
mod moment;
mod motion;
mod pacer;
mod pending_steps;
mod predictor;
mod prefetch;
mod rate_control;
mod replica;
mod snapshot;
mod snapshot_stats;
mod stamps;
mod steered_clock;
#[cfg(test)]
mod tests;
mod tick;
pub mod transport;
mod view;

pub use authority::Authority;
pub use bits::Malformed;
pub use bounded_queue::push_bounded;
pub use easing::Easing;
pub use follower::Follower;
pub use game::{Command, Game, PackedInput, PlayerInput};
pub use input::{InputProgress, MAX_LATE_TICKS};
pub use moment::{MAX_DEAD_RECKONING_TICKS, Moment, Placed};
pub use motion::{Motion, Polar};
pub use pending_steps::Mismatch;
pub use predictor::Own;
pub use prefetch::prefetch;
pub use replica::{FrameStatus, Replica, Switches};
pub use snapshot::{BitCounts, COUNTED_KINDS, FieldBits, SnapshotWorkspace};
pub use snapshot_stats::{JUMP_PX, SnapshotStats};
pub use stamps::{Stamp, Stamps};
pub use tick::Tick;
pub use view::{Entity, FIELDS, MAX_ENTITIES, VALUES, View};
