//! Runs the server for real: settings, socket, database, admin channel and metrics.

pub mod admin;
mod game;
mod http;
mod metrics;
mod serve;
pub mod settings;
mod solo;
pub mod store;

pub use serve::{Host, HostError, Signals};
pub use settings::Settings;
pub use solo::SoloHost;
