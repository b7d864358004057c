//! What a mode must tell the client about its projectiles.

use gloam_netcode::{Tick, View};
use gloam_protocol::Synced;
use gloam_rules::thing::ThingOf;
use gloam_rules::{Flight, Inbound};

/// The path and the reach of a bolt or a chain, as if nobody were in its way.
#[derive(Clone, Copy)]
pub(crate) struct Projectile {
    pub flight: Flight,
    /// It hits a body that is within this distance of its line.
    pub hit_px: i32,
    /// It hurts every body within this distance of where it ends. Zero means no splash.
    pub splash_px: i32,
}

/// `Kind` is the mode's kind of thing.
pub(crate) trait InboundRules<Kind>: Synced<Thing = ThingOf<Kind>> {
    /// What the server says of a thing, if that thing is a projectile which could hit the player.
    fn inbound(kind: &Kind) -> Option<Inbound>;

    /// Works out a projectile's whole path from the thing as it was at its launch.
    fn projectile(&self, at_origin: &ThingOf<Kind>) -> Option<Projectile>;

    /// Whether `other` stops `projectile`, as far as a client can tell.
    fn blocks(other: &Kind, projectile: &Kind) -> bool;

    /// The round's clock in the snapshot of `tick`.
    fn elapsed_ticks(&self, view: &View, tick: Tick) -> u32;
}
