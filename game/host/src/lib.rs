//! Runs the server for real: socket, database and admin channel.

pub mod admin;
pub mod store;
