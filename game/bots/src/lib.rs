//! Bots, which turn a player's view into inputs and actions.
//!
//! A bot knows only what a client is sent, so the same bot can fill a server's room or play over a
//! laggy link.

mod camp;
mod explorer;
mod filler;
mod navigator;
mod ping_target;
mod raider;
mod roamer;
mod trail_follower;

pub use camp::camp_action;
pub use explorer::{Bot, Observation, Personality, party_leader};
pub use filler::Filler;
pub use navigator::{Navigator, is_straight_path_clear, swerve};
pub use raider::{Dodging, RaidBot, RaidObservation, Task};
pub use roamer::Roamer;
pub use trail_follower::TrailFollower;
