//! Turns a player's view into inputs and choices.
//!
//! A bot knows only what a client is sent, so the same one fills a server's room and plays over a
//! laggy link.

mod camp;
mod explorer;
mod raider;
mod roamer;
mod route;
mod summons;
mod trail;

pub use camp::camp_action;
pub use explorer::{Bot, Percept, party_leader};
pub use raider::{Dodging, RaidBot, RaidPercept, Task};
pub use roamer::Roamer;
pub use route::{Navigator, is_open_road, swerve};
pub use trail::TrailFollower;
