//! Runs the server for real: settings, socket, admin channel and metrics.
//!
//! [`Host`] owns the socket and the threads. What it does from one turn of its loop to the next is
//! decided by [`lifecycle::Lifecycle`], which does no I/O and so also runs in simulations.
//! [`HubProcess`] runs a hub, and shares the code for config files and metrics.

pub mod admin;
mod announcer;
mod embedded_host;
mod error;
mod guest_watch;
mod host;
mod hosted_server;
mod http;
mod hub_process;
mod inviter;
pub mod lifecycle;
mod loop_health;
mod loop_queue;
mod map_worker;
mod metrics;
mod process_metrics;
mod reloader;
mod served_certificate;
pub mod settings;
mod signals;
mod solo_saves;
pub mod stderr;

pub use embedded_host::EmbeddedHost;
pub use error::HostError;
pub use host::Host;
pub use hub_process::{HubProcess, HubSettings};
pub use settings::Settings;
pub use signals::Signals;
pub use solo_saves::SoloSaves;
