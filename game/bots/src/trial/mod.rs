//! Whole games between bots, straight on the rules, for judging their balance.

mod extraction;
mod robots;

pub use extraction::RoundTally;
pub use robots::MatchRecord;
