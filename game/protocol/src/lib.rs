//! Messages, and what each player may see.
//!
//! The wire protocol is internal and changes between releases: see [`VERSION`].

mod chat;
mod codec;
mod content;
mod controls;
mod fields;
#[cfg(test)]
mod goldens;
mod hand_over;
mod hello;
mod message;
mod moderation;
mod modes;
mod party;
mod rate;
mod record;
mod synced;

pub use chat::*;
pub use codec::{Message, Unreadable};
pub use content::{ContentHash, MAX_KEPT_CONTENTS, PackedContent, SentContent};
pub use controls::Controls;
pub use hand_over::*;
pub use hello::{Greeting, HelloError, VERSION, check_hello, hello};
pub use message::*;
pub use moderation::*;
pub use modes::*;
pub use party::*;
pub use rate::{MAX_UNANSWERED_REQUESTS, MESSAGE_LIMIT, REQUEST_PACE, Rate, TokenBucket};
pub use record::{LEADERS, Leader, Record, Records};
pub use synced::{POLAR, Synced};

#[cfg(test)]
fn seeded_cases() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
