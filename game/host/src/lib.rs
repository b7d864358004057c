//! Runs the server for real: settings, socket, database, admin channel and metrics.

pub mod admin;
mod certificate;
mod embedded;
mod error;
mod guest_watch;
mod hosted_server;
mod http;
mod loop_queue;
mod metrics;
mod outreach;
mod process_metrics;
mod reload;
mod serve;
pub mod settings;
mod signals;
pub mod stderr;
mod workshop;

pub use embedded::EmbeddedHost;
pub use error::HostError;
pub use serve::Host;
pub use settings::Settings;
pub use signals::Signals;
