//! The protocol between Gloamrun's client and server.
//!
//! A connection carries two kinds of traffic. Reliable messages travel on one stream: the client
//! starts with a [`hello`], and then sends [`Request`]s, and the server sends [`Reply`]s. Inputs
//! and snapshots travel in datagrams, which `gloam_netcode` encodes. For those, [`Controls`] packs
//! a player's input, and [`Synced`] converts what a player may see into plain numbers and back.
//!
//! The protocol is internal, and changes between releases: see [`VERSION`].

mod chat;
mod content;
mod controls;
mod entities;
mod fields;
#[cfg(test)]
mod goldens;
mod hand_over;
mod hello;
mod home_link;
mod message;
mod moderation;
mod modes;
mod observer;
mod party;
mod rate_limit;
mod record;
mod reply;
mod request;
mod synced;
mod travel;

pub use chat::*;
pub use content::{ContentHash, MAX_KEPT_CONTENTS, PackedContent, SentContent};
pub use controls::Controls;
pub use entities::POLAR;
pub use hand_over::*;
pub use hello::{Greeting, HelloError, VERSION, check_hello, hello};
pub use home_link::{HomeAnswer, HomeLink, HomeRequest};
pub use message::{Message, Unreadable};
pub use moderation::*;
pub use modes::*;
pub use observer::{ConnectionObserver, ModeSight, SentSnapshot, ServerObserver};
pub use party::*;
pub use rate_limit::{MAX_UNANSWERED_REQUESTS, MESSAGE_LIMIT, REQUEST_PACE, Rate, TokenBucket};
pub use record::{LEADERS, Leader, Record, Records};
pub use reply::*;
pub use request::Request;
pub use synced::Synced;
pub use travel::*;

#[cfg(test)]
fn seeded_cases() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
