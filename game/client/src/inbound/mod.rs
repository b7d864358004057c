//! Draws the enemy's bolts and chains at the player's own time, so that a dodge on screen is a dodge
//! on the server. A projectile that could hit the player is an *inbound flight*.
//!
//! With lag compensation, the server tests a projectile against the position at which its shooter saw
//! the player, which is `rewind` ticks old. So at the player's own tick `t`, the projectile that can
//! hit them has the age `t + rewind - launch`. No snapshot shows it that far on yet. But a projectile
//! flies in a straight line and the client knows its own path, so the client can run the server's
//! test itself.
//!
//! | File | Its job |
//! | --- | --- |
//! | `inbound_flights.rs` | Tracks every inbound flight, and puts them into the scene |
//! | `reported_flight.rs` | Holds what the snapshots have said of one flight |
//! | `forecast.rs` | Predicts the server's verdict on that flight |
//! | `drawn_flight.rs` | Decides where the flight is drawn, so that it shows that verdict |
//!
//! A flight's *age* is its place on its line, counted in ticks of flying from its origin.

mod drawn_flight;
mod forecast;
mod inbound_flights;
mod inbound_rules;
mod reported_flight;

pub(crate) use self::inbound_flights::InboundFlights;
pub(crate) use self::inbound_rules::{InboundRules, Projectile};
