//! Inputs, clocks, prediction, snapshots and the link model. No socket, clock or game.

pub mod transport;
