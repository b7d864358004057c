//! Clients that break the rules, to show that a server and its other players are not harmed.

mod hostile_client;
mod non_reading_player;
#[cfg(test)]
mod tests;

pub use hostile_client::{HostileClient, Offence, junk_packet};
pub use non_reading_player::NonReadingPlayer;
