//! Everything that the transport must be told about Gloamrun.
//!
//! `gloam_quic` knows no game and stores nothing. This crate supplies the game's side:
//!
//! - [`GLOAMRUN`] holds the names by which the game is known on the wire.
//! - [`ServerAddress`] and [`HubAddress`] read the addresses and invites that people type or paste.
//! - [`player_key`], [`server_key`] and [`known_servers`] keep keys and trust in the data folder.
//! - [`ListenError`] and [`explain_certificate_problem`] add advice to the transport's errors.
//! - [`ConnectOptions`] puts these together to connect a player.

mod address_error;
mod advice;
mod application;
mod certificate_files;
mod connect_options;
mod host_port_text;
mod hub_address;
pub mod invite_file;
mod invite_secret;
mod key_file;
pub mod known_servers;
mod pasted_text;
pub mod player_key;
mod private_files;
mod server_address;
pub mod server_key;
mod server_key_backup;
#[cfg(test)]
mod tests;
mod trust_error;

pub use address_error::AddressError;
pub use advice::{ListenError, explain_certificate_problem};
pub use application::{DEFAULT_HUB_PORT, DEFAULT_PORT, GLOAMRUN};
pub use certificate_files::CertificateFiles;
pub use connect_options::ConnectOptions;
pub use host_port_text::parse_socket;
pub use hub_address::HubAddress;
pub use invite_secret::{InviteSecret, InviteSecretError};
pub use server_address::ServerAddress;
pub use server_key_backup::{ChangedKey, RestoredKey, ServerKeyBackup};
pub use trust_error::TrustError;
