//! Queue, rooms and ticks, as a state machine.
//!
//! [`Server`] takes bytes, store replies and the time, and gives back bytes and store requests.
//! The dedicated server, solo play and the tests differ only in what carries those.

mod account;
mod config;
mod metronome;
mod outbox;
mod queue;
mod requests;
mod room;
mod server;
mod session;
pub mod storage;

pub use config::Config;
pub use server::{Server, Status};
