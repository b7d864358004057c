//! A whole client without a window.
//!
//! The game's window, the bot swarm and the tests all drive this one [`Client`].

mod client;
mod live;
mod requests;
mod run;

pub use client::{Client, Stage};
pub use live::SceneThing;
pub use run::{Run, Scene};
