//! Queue, rooms and ticks, as a state machine.
