//! Runs the server for real: socket, database and admin channel.

pub mod admin;
mod serve;
mod solo;
pub mod store;

pub use serve::{Host, HostError};
pub use solo::SoloHost;
