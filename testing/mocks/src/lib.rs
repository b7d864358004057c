//! Stand-ins for the programs that the game talks to, for tests.
//!
//! This crate uses no other crate of the workspace, so any crate's tests can use it without waiting
//! for more to be built.

pub mod agones;
pub mod model;
mod non_reading_client;
#[cfg(unix)]
pub mod postgres;

pub use non_reading_client::NonReadingClient;
