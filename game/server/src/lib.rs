//! Queue, rooms and ticks, as a state machine.

pub mod storage;
