//! Inputs, clocks, prediction, snapshots and the link model. No socket, clock or game.

pub mod link;
pub mod transport;
