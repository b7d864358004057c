//! The client's side of each mode. A mode implements [`ClientMode`], and has a line in the list at
//! the end of `any_round.rs`.

mod any_round;
mod client_mode;
mod client_round;
pub mod extraction;
pub mod robots;

pub(crate) use self::any_round::supersedes;
pub use self::any_round::{AnyRound, AnyRoundFrame, ListedMode};
pub use self::client_mode::ClientMode;
pub use self::client_round::RoundFrame;
pub(crate) use self::client_round::{DynRound, FrameConsumer, RoundEntry};
