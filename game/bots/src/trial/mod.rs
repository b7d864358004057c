//! Whole games between bots, straight on the rules, for judging their balance.

mod extraction;

pub use extraction::RoundTally;
