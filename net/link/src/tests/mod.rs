//! Tests of the whole crate.

mod helpers;
mod netem;
mod packets;
mod text;
