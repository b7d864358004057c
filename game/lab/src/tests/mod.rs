//! The lab's tests, and the helpers that they share.

mod both_screens;
mod figures;
mod hard_links;
mod play;
mod proxy;
mod scenarios;

use std::time::Duration;

use gloam_link::LinkSpec;

fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

fn link(text: &str) -> LinkSpec {
    text.parse().unwrap()
}
