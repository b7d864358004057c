//! The SQL that reads and writes each table. Every function runs inside its caller's transaction.
//!
//! The statements are the same in SQLite and PostgreSQL, except those of [`fleet`] and [`lease`],
//! which only PostgreSQL runs. Where a function returns a `Result` inside a `Result`, the outer
//! error is a failure of the database, and the inner one is a refusal of the request.

pub(crate) mod audit_log;
pub(crate) mod characters;
pub(crate) mod fleet;
pub(crate) mod lease;
pub(crate) mod load;
pub(crate) mod marker;
pub(crate) mod moderation;
mod monsters;
pub(crate) mod records;
pub(crate) mod rows;
pub(crate) mod sanctions;
pub(crate) mod save;
pub(crate) mod schema;
pub(crate) mod visits;
